//! The demangler's interface, as the standard library's backtrace code uses it.
//!
//! std is built without a symbolizer, so no name ever arrives here, and none is recognised.

#![no_std]

use core::fmt;

/// A symbol name that has been recognised as Rust's.
pub struct Demangle<'a> {
    name: &'a str,
}

#[derive(Clone, Debug)]
pub struct TryDemangleError;

pub fn try_demangle(_symbol: &str) -> Result<Demangle<'_>, TryDemangleError> {
    Err(TryDemangleError)
}

impl<'a> Demangle<'a> {
    pub fn as_str(&self) -> &'a str {
        self.name
    }
}

impl fmt::Display for Demangle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Demangle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
