//! Exceptions on their way through Rust, and panics on their way into Python.
//!
//! Invariant: nothing unwinds into Python. Each way in catches, and `report` cannot fail.

use crate::ffi::*;
use crate::module::try_helper;
use crate::object::*;
use crate::threads::{Attached, Shared};
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, Location};
use std::ptr::{null, null_mut};

pub(crate) type Payload = Box<dyn Any + Send>;

/// In place of the number of a function or of a parameter.
pub(crate) const NO_NUMBER: usize = usize::MAX;

/// None once it is back in Python.
struct Raised(Option<Shared>);

/// Rust code swallowed it, as `thread::scope` does. It is printed, as a panic would have been.
impl Drop for Raised {
    fn drop(&mut self) {
        if let Some(Shared(error)) = &self.0 {
            unsafe {
                let _attached = Attached::new();
                restore(*error);
                PyErr_WriteUnraisable(null_mut());
            }
        }
    }
}

struct OutOfMemory;

thread_local! {
    /// The place of the latest panic, and the address of its message, which identifies it.
    static LATEST: Cell<(*const Location<'static>, *const u8)> = const { Cell::new((null(), null())) };
}

/// Unwinds with the exception that is set.
#[cold]
pub(crate) unsafe fn propagate() -> ! {
    let (mut class, mut error, mut trace) = (null_mut(), null_mut(), null_mut());
    PyErr_Fetch(&mut class, &mut error, &mut trace);
    PyErr_NormalizeException(&mut class, &mut error, &mut trace);
    if !trace.is_null() {
        PyException_SetTraceback(error, trace);
    }
    Py_DecRef(class);
    Py_DecRef(trace);
    panic::resume_unwind(Box::new(Raised(Some(Shared(error)))))
}

unsafe fn restore(error: Object) {
    Py_IncRef((*error).class);
    Py_IncRef(error);
    PyErr_Restore((*error).class, error, PyException_GetTraceback(error));
}

/// Unwinds with an exception that a helper made.
pub(crate) unsafe fn throw(error: Owned) -> ! {
    PyErr_SetObject((*error.0).class, error.0);
    propagate()
}

/// Gives whether `work` succeeded. If not, an exception is set.
pub(crate) unsafe fn attempt(work: &mut dyn FnMut()) -> bool {
    let Some(payload) = caught(work) else { return true };
    report(payload, NO_NUMBER, NO_NUMBER);
    false
}

#[inline(never)]
fn caught(work: &mut dyn FnMut()) -> Option<Payload> {
    panic::catch_unwind(AssertUnwindSafe(work)).err()
}

/// Sets the exception for what was caught in a function, while it read that parameter.
#[cold]
pub(crate) unsafe fn report(mut payload: Payload, function: usize, parameter: usize) {
    let function = Owned(PyLong_FromLongLong(function as i64));
    if let Some(Raised(error)) = payload.downcast_mut() {
        let Some(Shared(error)) = &error.take() else { return };
        if parameter != NO_NUMBER {
            let parameter = Owned(PyLong_FromLongLong(parameter as i64));
            try_helper(c"blame", &[*error, function.0, parameter.0]);
        }
        restore(*error);
    } else if payload.is::<OutOfMemory>() {
        PyErr_NoMemory();
    } else {
        let error = panic_error(&*payload, function.0);
        let mut left = Some(payload); // the user's own value, whose `Drop` may panic too
        std::mem::forget(caught(&mut || left = None));
        if !error.0.is_null() {
            PyErr_SetObject((*error.0).class, error.0);
        }
    }
}

unsafe fn panic_error(payload: &dyn Any, function: Object) -> Owned {
    let text = |text: &str| Owned(PyUnicode_FromStringAndSize(text.as_ptr(), text.len()));
    let message = message_of(payload);
    let shown = text(message);
    let (location, its_message) = LATEST.replace((null(), null()));
    if location.is_null() || its_message != message.as_ptr() {
        return try_helper(c"panic", &[function, shown.0]); // it began on another thread
    }
    let file = text((*location).file());
    let line = Owned(PyLong_FromLongLong((*location).line() as i64));
    try_helper(c"panic", &[function, shown.0, file.0, line.0])
}

#[inline(never)]
fn message_of(payload: &dyn Any) -> &str {
    match (payload.downcast_ref::<&str>(), payload.downcast_ref::<String>()) {
        (Some(text), _) => text,
        (_, Some(text)) => text,
        _ => "a panic whose payload is not text",
    }
}

/// Each module has a standard library of its own, so these concern no other.
pub(crate) fn install_hooks() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let location = panic.location().map_or(null(), |at| (&raw const *at).cast());
        LATEST.set((location, message_of(panic.payload()).as_ptr()));
        if !is_pythons_thread() || !panic.can_unwind() {
            print(panic)
        }
    }));
    std::alloc::set_alloc_error_hook(|_| {
        if is_pythons_thread() {
            panic::resume_unwind(Box::new(OutOfMemory))
        }
        panic!("memory allocation failed")
    });
}

/// Needs no GIL.
pub(crate) fn is_pythons_thread() -> bool {
    unsafe { !PyGILState_GetThisThreadState().is_null() }
}
