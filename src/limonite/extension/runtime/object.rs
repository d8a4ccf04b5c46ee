//! References to Python's objects.
//!
//! Invariant: an `Object` is borrowed, and an `Owned` counts as one reference.

use crate::failures::propagate;
use crate::ffi::*;
use std::cell::Cell;
use std::ffi::CStr;
use std::ptr::null_mut;

/// Sets an exception, worded as by `PyErr_Format`, and unwinds with it.
macro_rules! raise {
    ($class:ident, $format:expr $(, $argument:expr)* $(,)?) => {{
        crate::ffi::PyErr_Format(crate::ffi::$class, $format.as_ptr() $(, $argument)*);
        crate::failures::propagate()
    }};
}

#[repr(C)]
pub struct Header {
    pub(crate) references: isize,
    pub(crate) class: Object,
}

pub type Object = *mut Header;

#[repr(transparent)]
pub struct Owned(pub(crate) Object);

impl Owned {
    /// An `Err`, or the end of an iteration. No other `Owned` that the glue sees is null.
    pub const NOTHING: Owned = Owned(null_mut());

    /// Takes what a function of Python's gave: a new reference, or null for an exception.
    pub(crate) unsafe fn new(object: Object) -> Owned {
        if object.is_null() {
            propagate()
        }
        Owned(object)
    }

    pub unsafe fn share(object: Object) -> Owned {
        Py_IncRef(object);
        Owned(object)
    }

    pub fn get(&self) -> Object {
        self.0
    }

    pub(crate) fn give_away(self) -> Object {
        let object = self.0;
        std::mem::forget(self);
        object
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { Py_DecRef(self.0) }
    }
}

/// A static that the GIL guards.
pub struct Global<T>(pub(crate) Cell<T>);

unsafe impl<T> Sync for Global<T> {}

impl<T> Global<*mut T> {
    pub const fn unset() -> Self {
        Global(Cell::new(null_mut()))
    }
}

pub unsafe fn none() -> Owned {
    Owned::share(&raw mut _Py_NoneStruct)
}

pub fn is_none(object: Object) -> bool {
    object == &raw mut _Py_NoneStruct
}

/// Whether its class has any of these `Py_TPFLAGS_`.
pub(crate) unsafe fn is_kind_of(object: Object, flags: u64) -> bool {
    PyType_GetFlags((*object).class) & flags != 0
}

pub(crate) unsafe fn check(status: i32) {
    if status < 0 {
        propagate()
    }
}

#[cold]
pub(crate) unsafe fn expected(what: &CStr, found: Object) -> ! {
    let name = Owned::new(PyType_GetName((*found).class));
    raise!(PyExc_TypeError, c"expected %s, not %U", what.as_ptr(), name.0)
}

/// Room for two pointers, at first null, that all modules find under `key`. The dictionary is the
/// interpreter's or the thread's, which Python code cannot see. A key changes with its contents.
pub(crate) unsafe fn common_memory(dict: Object, key: &CStr) -> Object {
    let found = PyDict_GetItemString(dict, key.as_ptr());
    if !found.is_null() {
        return found;
    }
    let made = Owned::new(PyByteArray_FromStringAndSize([0; 16].as_ptr(), 16));
    check(PyDict_SetItemString(dict, key.as_ptr(), made.0));
    made.0
}
