//! Giving up the GIL, taking it back, and Python's callables in Rust's hands.
//!
//! Invariant: a `Shared` may be on any thread, and takes the GIL for whatever it does.

use crate::collections::tuple;
use crate::failures::is_pythons_thread;
use crate::ffi::*;
use crate::object::*;
use crate::stack::watch_stack;
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

/// While this lives, other Python threads run.
pub struct Released(*mut c_void);

impl Released {
    pub unsafe fn new() -> Released {
        watch_stack();
        Released(PyEval_SaveThread())
    }
}

impl Drop for Released {
    fn drop(&mut self) {
        unsafe { PyEval_RestoreThread(self.0) }
    }
}

/// A value whose `Drop` may wait, perhaps for a thread that needs the GIL.
pub struct DroppedApart<T>(ManuallyDrop<T>);

impl<T> DroppedApart<T> {
    pub unsafe fn new(value: T) -> DroppedApart<T> {
        DroppedApart(ManuallyDrop::new(value))
    }

    pub fn get(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> Drop for DroppedApart<T> {
    fn drop(&mut self) {
        unsafe {
            let _released = Released::new();
            ManuallyDrop::drop(&mut self.0)
        }
    }
}

/// While this lives, the thread holds the GIL.
pub struct Attached(c_int);

impl Attached {
    pub unsafe fn new() -> Attached {
        if Py_IsInitialized() == 0 && !is_pythons_thread() {
            wait_for_the_end()
        }
        Attached(PyGILState_Ensure())
    }
}

impl Drop for Attached {
    fn drop(&mut self) {
        unsafe { PyGILState_Release(self.0) }
    }
}

pub struct Shared(pub(crate) Object);

unsafe impl Send for Shared {}
unsafe impl Sync for Shared {}
impl std::panic::UnwindSafe for Shared {}
impl std::panic::RefUnwindSafe for Shared {}

impl Shared {
    pub unsafe fn callable(object: Object) -> Shared {
        if PyCallable_Check(object) == 0 {
            expected(c"a callable", object)
        }
        Py_IncRef(object);
        Shared(object)
    }

    pub unsafe fn call(&self, arguments: &[Object]) -> Owned {
        Owned::new(PyObject_Call(self.0, tuple(arguments).0, null_mut()))
    }
}

impl Clone for Shared {
    fn clone(&self) -> Shared {
        unsafe {
            let _attached = Attached::new();
            Py_IncRef(self.0);
        }
        Shared(self.0)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        unsafe {
            if Py_IsInitialized() != 0 {
                let _attached = Attached::new();
                Py_DecRef(self.0);
            }
        }
    }
}
