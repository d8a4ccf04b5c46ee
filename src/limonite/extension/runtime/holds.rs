//! What a call keeps alive, so that its arguments can borrow from it.
//!
//! Invariant: a kept value never moves, and all are dropped, the latest first, even if one panics.

use crate::loans::Loan;
use std::cell::{Cell, UnsafeCell};
use std::ptr::null_mut;

pub struct Holds {
    latest: Cell<*mut Link>,
    /// Most calls borrow one object at most, and then allocate nothing.
    loan: UnsafeCell<Option<Loan>>,
}

struct Link {
    earlier: *mut Link,
    release: unsafe fn(*mut Link),
}

#[repr(C)]
struct Kept<T> {
    link: Link,
    value: T,
}

unsafe fn release<T>(link: *mut Link) {
    drop(Box::from_raw(link.cast::<Kept<T>>()));
}

impl Holds {
    pub fn new() -> Holds {
        Holds { latest: Cell::new(null_mut()), loan: UnsafeCell::new(None) }
    }

    pub unsafe fn keep<T>(&self, value: T) -> &mut T {
        let link = Link { earlier: self.latest.get(), release: release::<T> };
        let kept = Box::into_raw(Box::new(Kept { link, value }));
        self.latest.set(kept.cast());
        &mut (*kept).value
    }

    /// Borrows a kept value again, and for no longer than it is kept.
    pub unsafe fn lend<T: ?Sized>(&self, kept: *mut T) -> &mut T {
        &mut *kept
    }

    pub(crate) unsafe fn keep_loan(&self, loan: Loan) {
        match &mut *self.loan.get() {
            free @ None => *free = Some(loan),
            Some(_) => _ = self.keep(loan),
        }
    }

    /// For a result that goes on borrowing after the call.
    pub(crate) unsafe fn take(&self) -> Holds {
        let loan = UnsafeCell::new((*self.loan.get()).take());
        Holds { latest: Cell::new(self.latest.replace(null_mut())), loan }
    }

    #[inline(never)]
    unsafe fn release_all(&self) {
        let rest = Holds::new(); // whose own `drop` carries on after a panic
        rest.latest.swap(&self.latest);
        while let Some(link) = rest.latest.get().as_ref() {
            let release = link.release;
            release(rest.latest.replace(link.earlier));
        }
    }
}

impl Drop for Holds {
    fn drop(&mut self) {
        if !self.latest.get().is_null() {
            unsafe { self.release_all() }
        }
    }
}
