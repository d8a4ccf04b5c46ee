//! The demangler that the standard library's backtraces use.
//!
//! It reads the names that `codegen/symbols.py` writes: `_ZN`, segments that each follow their
//! length, and `E`. The last segment is a hash, and `$uXX$` is a character by its number.

#![no_std]

use core::fmt::{self, Write};

/// A symbol name that has been recognised as Rust's.
pub struct Demangle<'a> {
    name: &'a str,
}

#[derive(Clone, Debug)]
pub struct TryDemangleError;

pub fn try_demangle(name: &str) -> Result<Demangle<'_>, TryDemangleError> {
    let [b'_', b'Z', b'N', segments @ ..] = name.as_bytes() else {
        return Err(TryDemangleError);
    };
    let mut rest = segments;
    while next_segment(&mut rest).is_some() {}
    match rest {
        [b'E'] | [b'E', b'.', ..] if name.is_ascii() => Ok(Demangle { name }),
        _ => Err(TryDemangleError),
    }
}

fn next_segment<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, after) = leading_number(rest, 10)?;
    let (segment, after) = after.split_at_checked(length as usize)?;
    *rest = after;
    Some(segment)
}

fn leading_number(mut text: &[u8], radix: u32) -> Option<(u32, &[u8])> {
    let mut number = None;
    while let [first, rest @ ..] = text {
        let Some(digit) = (*first as char).to_digit(radix) else { break };
        number = Some(number.unwrap_or(0_u32).checked_mul(radix)?.checked_add(digit)?);
        text = rest;
    }
    Some((number?, text))
}

fn write_segment(segment: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut text = if let [b'_', b'$', ..] = segment { &segment[1..] } else { segment };
    while let [first, rest @ ..] = text {
        let (character, after) = escaped(text).unwrap_or((*first as char, rest));
        f.write_char(character)?;
        text = after;
    }
    Ok(())
}

fn escaped(text: &[u8]) -> Option<(char, &[u8])> {
    let [b'$', b'u', digits @ ..] = text else { return None };
    let (number, [b'$', after @ ..]) = leading_number(digits, 16)? else { return None };
    Some((char::from_u32(number)?, after))
}

impl<'a> Demangle<'a> {
    pub fn as_str(&self) -> &'a str {
        self.name
    }
}

/// The alternate form leaves the hash out.
impl fmt::Display for Demangle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut separator) = (&self.name.as_bytes()[3..], "");
        while let Some(segment) = next_segment(&mut rest) {
            let is_hash = rest[0] == b'E' && segment.len() == 17 && segment[0] == b'h';
            if !(is_hash && f.alternate()) {
                f.write_str(separator)?;
                write_segment(segment, f)?;
            }
            separator = "::";
        }
        Ok(())
    }
}

impl fmt::Debug for Demangle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
