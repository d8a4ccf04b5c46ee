//! Decoding the escapes in a literal's text, for `proc_macro::Literal`'s `*_value` methods.

#![no_std]

use core::num::NonZero;
use core::ops::Range;
use core::str::Chars;

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EscapeError {
    ZeroChars,
    MoreThanOneChar,
    InvalidEscape,
    NonAsciiCharInByte,
    NulInCStr,
}

impl EscapeError {
    pub fn is_fatal(&self) -> bool {
        true
    }
}

/// A C string holds both characters and bytes above 127.
pub enum MixedUnit {
    Char(NonZero<char>),
    HighByte(NonZero<u8>),
}

enum Unit {
    Char(char),
    HighByte(u8),
}

type Decoded<T> = Result<T, EscapeError>;

impl Unit {
    fn character(self) -> Decoded<char> {
        match self {
            Unit::Char(character) => Ok(character),
            Unit::HighByte(_) => Err(EscapeError::InvalidEscape),
        }
    }

    fn byte(self) -> Decoded<u8> {
        match self {
            Unit::Char(character) if character.is_ascii() => Ok(character as u8),
            Unit::Char(_) => Err(EscapeError::NonAsciiCharInByte),
            Unit::HighByte(byte) => Ok(byte),
        }
    }

    fn mixed(self) -> Decoded<MixedUnit> {
        let unit = match self {
            Unit::Char(character) => NonZero::new(character).map(MixedUnit::Char),
            Unit::HighByte(byte) => NonZero::new(byte).map(MixedUnit::HighByte),
        };
        unit.ok_or(EscapeError::NulInCStr)
    }
}

/// What follows a backslash.
fn escape(rest: &mut Chars<'_>) -> Option<Unit> {
    let character = match rest.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        same @ ('\\' | '\'' | '"') => same,
        'x' => {
            let byte = (rest.next()?.to_digit(16)? * 16 + rest.next()?.to_digit(16)?) as u8;
            return Some(if byte.is_ascii() {
                Unit::Char(byte as char)
            } else {
                Unit::HighByte(byte)
            });
        }
        'u' => {
            let (digits, after) = rest.as_str().strip_prefix('{')?.split_once('}')?;
            *rest = after.chars();
            let mut code = 0_u32;
            for digit in digits.chars().filter(|digit| *digit != '_') {
                code = code.checked_mul(16)? + digit.to_digit(16)?;
            }
            char::from_u32(code)?
        }
        _ => return None,
    };
    Some(Unit::Char(character))
}

fn each_unit(text: &str, mut take: impl FnMut(Range<usize>, Decoded<Unit>)) {
    let mut rest = text.chars();
    loop {
        let start = text.len() - rest.as_str().len();
        let unit = match rest.next() {
            None => return,
            Some('\\') if rest.as_str().starts_with('\n') => {
                rest = rest.as_str().trim_ascii_start().chars();
                continue;
            }
            Some('\\') => escape(&mut rest).ok_or(EscapeError::InvalidEscape),
            Some(character) => Ok(Unit::Char(character)),
        };
        take(start..text.len() - rest.as_str().len(), unit);
    }
}

fn only_unit(text: &str) -> Decoded<Unit> {
    let mut found = Err(EscapeError::ZeroChars);
    each_unit(text, |place, unit| {
        found = if place.start == 0 { unit } else { Err(EscapeError::MoreThanOneChar) };
    });
    found
}

pub fn unescape_char(text: &str) -> Decoded<char> {
    only_unit(text)?.character()
}

pub fn unescape_byte(text: &str) -> Decoded<u8> {
    only_unit(text)?.byte()
}

pub fn unescape_str(text: &str, mut take: impl FnMut(Range<usize>, Decoded<char>)) {
    each_unit(text, |place, unit| take(place, unit.and_then(Unit::character)));
}

pub fn unescape_byte_str(text: &str, mut take: impl FnMut(Range<usize>, Decoded<u8>)) {
    each_unit(text, |place, unit| take(place, unit.and_then(Unit::byte)));
}

pub fn unescape_c_str(text: &str, mut take: impl FnMut(Range<usize>, Decoded<MixedUnit>)) {
    each_unit(text, |place, unit| take(place, unit.and_then(Unit::mixed)));
}
