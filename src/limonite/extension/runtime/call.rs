//! One call from Python: matching its arguments to parameters, and catching what unwinds.
//!
//! Invariant: a function's body sees exactly one argument for each of its parameters.

use crate::classes::Class;
use crate::failures::{report, throw, NO_NUMBER};
use crate::ffi::*;
use crate::holds::Holds;
use crate::module::helper;
use crate::object::*;
use crate::scalars::{from_str, from_u64, text_of};
use std::cell::Cell;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::null_mut;

/// `surface.functions` leaves out a function with more.
const MOST_PARAMETERS: usize = 64;

pub struct Function {
    pub number: usize,
    pub name: &'static std::ffi::CStr,
    pub doc: &'static std::ffi::CStr,
    pub parameters: &'static [&'static str],
    /// The others are `None` unless they are given.
    pub required: usize,
    /// For a method, whose `self` is not among the parameters.
    pub class: Option<&'static Class>,
    /// It passes this very `Function` to `run`.
    pub entry: Entry,
    pub body: unsafe fn(&Call, &Holds) -> Owned,
}

pub struct Call {
    pub receiver: Object,
    arguments: Cell<*const Object>,
    reading: Cell<usize>,
    /// What to raise once the body has returned `Owned::NOTHING`. Without it, an iteration ends.
    pub(crate) error: Cell<Object>,
}

impl Call {
    /// Until the next `argument` or `end_arguments`, an exception is about this parameter.
    pub unsafe fn argument(&self, parameter: usize) -> Object {
        self.reading.set(parameter);
        *self.arguments.get().add(parameter)
    }

    pub fn end_arguments(&self) {
        self.reading.set(NO_NUMBER);
    }

    /// For an `Err` that a function returned. These are too common to unwind for.
    #[cold]
    pub unsafe fn fail(&self, function: usize, message: &str, value: Owned) -> Owned {
        let (function, message) = (from_u64(function as u64), from_str(message));
        self.error.set(helper(c"rust_error", &[function.0, message.0, value.0]).give_away());
        Owned::NOTHING
    }

    #[cold]
    unsafe fn raise(&self) {
        let error = Owned(self.error.get());
        if error.0.is_null() {
            PyErr_SetNone(PyExc_StopIteration)
        } else {
            PyErr_SetObject((*error.0).class, error.0)
        }
    }
}

/// The values of the keywords in `names` follow the `count` other arguments.
#[inline(never)]
pub unsafe fn run(
    receiver: Object,
    arguments: *const Object,
    count: usize,
    names: Object,
    function: &Function,
) -> Object {
    let (arguments, reading) = (Cell::new(arguments), Cell::new(NO_NUMBER));
    let call = Call { receiver, arguments, reading, error: Cell::new(null_mut()) };
    let body = || {
        let holds = Holds::new();
        if count == function.parameters.len() && names.is_null() {
            (function.body)(&call, &holds)
        } else {
            run_rearranged(&call, &holds, count, names, function)
        }
    };
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(result) => {
            if result.0.is_null() {
                call.raise()
            }
            result.give_away()
        }
        Err(payload) => {
            Py_DecRef(call.error.get());
            report(payload, function.number, call.reading.get());
            null_mut()
        }
    }
}

#[inline(never)]
unsafe fn run_rearranged(
    call: &Call,
    holds: &Holds,
    count: usize,
    names: Object,
    function: &Function,
) -> Owned {
    let mut arranged = [null_mut(); MOST_PARAMETERS];
    if !arrange(call.arguments.get(), count, names, function, &mut arranged) {
        let names = if names.is_null() { none() } else { Owned::share(names) };
        let (number, count) = (from_u64(function.number as u64), from_u64(count as u64));
        throw(helper(c"misfit", &[number.0, count.0, names.0]))
    }
    call.arguments.set(arranged.as_ptr());
    (function.body)(call, holds)
}

/// Gives whether the arguments fit.
unsafe fn arrange(
    given: *const Object,
    count: usize,
    names: Object,
    function: &Function,
    arranged: &mut [Object; MOST_PARAMETERS],
) -> bool {
    let named = if names.is_null() { 0 } else { PyTuple_Size(names) };
    let mut used = 0;
    for (position, parameter) in function.parameters.iter().enumerate() {
        let mut keyword = 0;
        while keyword < named && text_of(PyTuple_GetItem(names, keyword)) != *parameter {
            keyword += 1;
        }
        arranged[position] = match (position < count, keyword < named) {
            (true, false) => *given.add(position),
            (false, true) => *given.add(count + keyword),
            (false, false) if position >= function.required => {
                arranged[position] = &raw mut _Py_NoneStruct;
                continue;
            }
            _ => return false,
        };
        used += 1;
    }
    used == count + named
}
