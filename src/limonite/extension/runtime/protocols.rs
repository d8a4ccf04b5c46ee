//! The standard traits that no single function of theirs turns into a Python method.
//!
//! Invariant: the safe functions need no GIL.

use crate::ffi::*;
use crate::object::*;
use std::fmt::{Debug, Display};
use std::hash::{DefaultHasher, Hash, Hasher};

pub fn debug(value: &dyn Debug) -> String {
    format!("{value:?}")
}

pub fn display(value: &dyn Display) -> String {
    format!("{value}")
}

pub fn hash<T: Hash>(value: &T) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as i64
}

/// What a comparison answers if the other object is of another class.
pub unsafe fn unless_alike(left: Object, right: Object) -> Option<Owned> {
    if (*left).class == (*right).class {
        return None;
    }
    Some(Owned::share(&raw mut _Py_NotImplementedStruct))
}
