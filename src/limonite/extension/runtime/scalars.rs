//! Numbers, truth values, characters, strings and paths, both ways.
//!
//! Invariant: a value that does not fit raises; only a float is ever rounded.

use crate::failures::propagate;
use crate::ffi::*;
use crate::holds::Holds;
use crate::module::helper;
use crate::object::*;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::slice::from_raw_parts;

/// None if it needs more than 64 bits.
#[inline]
unsafe fn small(object: Object) -> Option<i64> {
    let mut overflow = 0;
    let value = PyLong_AsLongLongAndOverflow(object, &mut overflow);
    if value == -1 && !PyErr_Occurred().is_null() {
        propagate()
    }
    if overflow == 0 {
        Some(value)
    } else {
        None
    }
}

#[cold]
unsafe fn out_of_range(name: &CStr, object: Object) -> ! {
    let shown = helper(c"abridged", &[object]);
    raise!(PyExc_OverflowError, c"%U is out of range for `%s`", shown.0, name.as_ptr())
}

/// Its low 128 bits, if all its others are zeros, or with `is_signed` copies of the sign.
#[inline(never)]
unsafe fn wide(object: Object, is_signed: bool, name: &CStr) -> u128 {
    let (number, half) = (Owned::new(PyNumber_Index(object)), from_i64(64));
    let upper = Owned::new(PyNumber_Rshift(number.0, half.0));
    let rest = Owned::new(PyNumber_Rshift(upper.0, half.0));
    let high = PyLong_AsUnsignedLongLongMask(upper.0);
    if small(rest.0) != Some(if is_signed { high as i64 >> 63 } else { 0 }) {
        out_of_range(name, object)
    }
    (high as u128) << 64 | PyLong_AsUnsignedLongLongMask(number.0) as u128
}

macro_rules! narrow_integers {
    ($($function:ident $kind:ident $name:literal,)*) => {$(
        pub unsafe fn $function(_: &Holds, object: Object) -> $kind {
            match small(object) {
                Some(value) if value as $kind as i64 == value => value as $kind,
                _ => out_of_range($name, object),
            }
        }
    )*};
}

narrow_integers! {
    to_i8 i8 c"i8", to_i16 i16 c"i16", to_i32 i32 c"i32", to_i64 i64 c"i64",
    to_isize isize c"isize", to_u8 u8 c"u8", to_u16 u16 c"u16", to_u32 u32 c"u32",
}

unsafe fn unsigned_word(object: Object, name: &CStr) -> u64 {
    match small(object) {
        Some(value) if value >= 0 => value as u64,
        _ => match wide(object, false, name) {
            value if value >> 64 == 0 => value as u64,
            _ => out_of_range(name, object),
        },
    }
}

pub unsafe fn to_u64(_: &Holds, object: Object) -> u64 {
    unsigned_word(object, c"u64")
}

pub unsafe fn to_usize(_: &Holds, object: Object) -> usize {
    unsigned_word(object, c"usize") as usize
}

pub unsafe fn to_i128(_: &Holds, object: Object) -> i128 {
    wide(object, true, c"i128") as i128
}

pub unsafe fn to_u128(_: &Holds, object: Object) -> u128 {
    wide(object, false, c"u128")
}

pub unsafe fn from_i64(value: i64) -> Owned {
    Owned::new(PyLong_FromLongLong(value))
}

pub unsafe fn from_u64(value: u64) -> Owned {
    Owned::new(PyLong_FromUnsignedLongLong(value))
}

unsafe fn from_halves(high: Owned, low: u64) -> Owned {
    let shifted = Owned::new(PyNumber_Lshift(high.0, from_i64(64).0));
    Owned::new(PyNumber_Or(shifted.0, from_u64(low).0))
}

pub unsafe fn from_i128(value: i128) -> Owned {
    from_halves(from_i64((value >> 64) as i64), value as u64)
}

pub unsafe fn from_u128(value: u128) -> Owned {
    from_halves(from_u64((value >> 64) as u64), value as u64)
}

pub unsafe fn to_f64(_: &Holds, object: Object) -> f64 {
    let value = PyFloat_AsDouble(object);
    if value == -1.0 && !PyErr_Occurred().is_null() {
        propagate()
    }
    value
}

pub unsafe fn to_f32(holds: &Holds, object: Object) -> f32 {
    let value = to_f64(holds, object);
    if value.is_finite() && !(value as f32).is_finite() {
        out_of_range(c"f32", object)
    }
    value as f32
}

pub unsafe fn from_f64(value: f64) -> Owned {
    Owned::new(PyFloat_FromDouble(value))
}

pub unsafe fn to_bool(_: &Holds, object: Object) -> bool {
    if object == &raw mut _Py_TrueStruct || object == &raw mut _Py_FalseStruct {
        return object == &raw mut _Py_TrueStruct;
    }
    helper(c"as_bool", &[object]).0 == &raw mut _Py_TrueStruct
}

pub unsafe fn from_bool(value: bool) -> Owned {
    Owned::share(if value { &raw mut _Py_TrueStruct } else { &raw mut _Py_FalseStruct })
}

pub unsafe fn to_char(_: &Holds, object: Object) -> char {
    text_of(object); // which refuses a surrogate
    match PyUnicode_GetLength(object) {
        1 => char::from_u32_unchecked(PyUnicode_ReadChar(object, 0)),
        length => raise!(PyExc_ValueError, c"expected one character, not %zu", length),
    }
}

pub unsafe fn from_char(value: char) -> Owned {
    Owned::new(PyUnicode_FromOrdinal(value as u32))
}

/// Valid while the object lives.
pub(crate) unsafe fn text_of<'a>(object: Object) -> &'a str {
    if !is_kind_of(object, Py_TPFLAGS_UNICODE_SUBCLASS) {
        expected(c"str", object)
    }
    let mut length = 0;
    let start = PyUnicode_AsUTF8AndSize(object, &mut length);
    if start.is_null() {
        propagate()
    }
    std::str::from_utf8_unchecked(from_raw_parts(start, length))
}

pub unsafe fn to_str(holds: &Holds, object: Object) -> &str {
    text_of(holds.keep(Owned::share(object)).0)
}

pub unsafe fn to_string(_: &Holds, object: Object) -> String {
    String::from(text_of(object))
}

pub unsafe fn from_str(value: &str) -> Owned {
    Owned::new(PyUnicode_FromStringAndSize(value.as_ptr(), value.len()))
}

pub unsafe fn from_bytes(value: &[u8]) -> Owned {
    Owned::new(PyBytes_FromStringAndSize(value.as_ptr(), value.len()))
}

pub unsafe fn to_path(_: &Holds, object: Object) -> PathBuf {
    let mut bytes = null_mut();
    if PyUnicode_FSConverter(object, &mut bytes) == 0 {
        propagate()
    }
    let (bytes, mut start, mut length) = (Owned(bytes), null(), 0);
    check(PyBytes_AsStringAndSize(bytes.0, &mut start, &mut length));
    Path::new(OsStr::from_bytes(from_raw_parts(start, length))).to_path_buf()
}

pub unsafe fn from_path(value: &Path) -> Owned {
    let bytes = value.as_os_str().as_bytes();
    let text = Owned::new(PyUnicode_DecodeFSDefaultAndSize(bytes.as_ptr(), bytes.len()));
    helper(c"as_path", &[text.0])
}
