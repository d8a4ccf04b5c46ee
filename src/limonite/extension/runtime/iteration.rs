//! A Rust iterator that a function returned, as a Python one.
//!
//! Invariant: what the function's arguments borrowed stays borrowed until the iterator ends or dies.

use crate::call::Call;
use crate::classes::{allocate, fill, Class};
use crate::holds::Holds;
use crate::loans::borrow;
use crate::object::*;

/// Gives the next item, or `Owned::NOTHING`.
type Step<'h> = Box<dyn FnMut(&Call) -> Owned + 'h>;

/// None once it has ended. The step is dropped before what it borrows from.
pub type Iteration = Option<(Step<'static>, Holds)>;

pub unsafe fn iterate(
    class: &'static Class,
    holds: &Holds,
    is_send: bool,
    step: Step<'_>,
) -> Owned {
    let object = allocate(class, is_send);
    fill::<Iteration>(object.0, Some((std::mem::transmute(step), holds.take())));
    object
}

pub unsafe fn advance(class: &Class, call: &Call, holds: &Holds) -> Owned {
    let iteration = &mut *borrow(holds, class, call.receiver, true).cast::<Iteration>();
    if let Some((step, _)) = iteration {
        let item = step(call);
        if !item.0.is_null() || !call.error.get().is_null() {
            return item;
        }
        *iteration = None;
    }
    Owned::NOTHING
}
