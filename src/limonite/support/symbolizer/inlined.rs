//! The calls that were inlined at an address, from the entries of a DWARF 4 unit.

use super::reader::Reader;
use crate::vec::Vec;

// The numbers of tags and attributes, from section 7.5.4 of the standard.
const INLINED_SUBROUTINE: usize = 0x1d;
const SUBPROGRAM: usize = 0x2e;
const STMT_LIST: usize = 0x10;
const LOW_PC: usize = 0x11;
const HIGH_PC: usize = 0x12;
const ABSTRACT_ORIGIN: usize = 0x31;
const RANGES: usize = 0x55;
const CALL_COLUMN: usize = 0x57;
const CALL_FILE: usize = 0x58;
const CALL_LINE: usize = 0x59;
const LINKAGE_NAME: usize = 0x6e;

/// The sections `.debug_info`, `.debug_abbrev`, `.debug_str` and `.debug_ranges`.
pub struct Sections<'a> {
    pub entries: &'a [u8],
    pub abbreviations: &'a [u8],
    pub strings: &'a [u8],
    pub ranges: &'a [u8],
}

/// `file` is a number in the unit's line table.
pub struct Call<'a> {
    pub callee: &'a [u8],
    pub file: usize,
    pub line: usize,
    pub column: usize,
}

/// What is wanted of an entry. The tag 0 ends a list of children.
#[derive(Default)]
struct Entry {
    tag: usize,
    line_table: Option<usize>,
    start: usize,
    length: usize,
    ranges: Option<usize>,
    origin: usize,
    name: Option<usize>,
    file: usize,
    line: usize,
    column: usize,
}

struct Unit<'a> {
    /// All of it, since its entries refer to each other by offsets from its start.
    whole: &'a [u8],
    /// By code, from 1, as far as they have been read: a tag, a flag and a list of attributes.
    abbreviations: Vec<Reader<'a>>,
}

/// Adds the calls to `calls`, the outermost first. `line_table` is the offset of the unit's.
pub fn find<'a>(
    sections: &Sections<'a>,
    line_table: usize,
    address: usize,
    calls: &mut Vec<Call<'a>>,
) -> Option<()> {
    let mut rest = Reader(sections.entries);
    loop {
        let whole = rest.0;
        let length = rest.number(4)?;
        let mut entries = Reader(rest.bytes(length)?);
        if entries.number(2)? == 4 {
            let mut unit = Unit { whole, abbreviations: Vec::new() };
            unit.abbreviations.push(Reader::at(sections.abbreviations, entries.number(4)?)?);
            entries.bytes(1)?; // the size of an address
            if let Some(root) = unit.entry(&mut entries)
                && root.line_table == Some(line_table)
            {
                return unit.search(sections, entries, root.start, address, calls);
            }
        }
    }
}

impl<'a> Unit<'a> {
    fn search(
        &mut self,
        sections: &Sections<'a>,
        mut entries: Reader<'a>,
        base: usize,
        address: usize,
        calls: &mut Vec<Call<'a>>,
    ) -> Option<()> {
        let mut is_within = false;
        loop {
            let entry = self.entry(&mut entries)?;
            if entry.tag == SUBPROGRAM {
                if is_within {
                    return Some(());
                }
                // A function that the linker dropped starts at 0.
                is_within = entry.start != 0 && entry.covers(sections, base, address)?;
            } else if entry.tag == INLINED_SUBROUTINE
                && is_within
                && entry.covers(sections, base, address)?
            {
                let name = self.entry(&mut Reader::at(self.whole, entry.origin)?)?.name?;
                let callee = Reader::at(sections.strings, name)?.text()?;
                let Entry { file, line, column, .. } = entry;
                calls.push(Call { callee, file, line, column });
            }
        }
    }

    #[inline(never)]
    fn entry(&mut self, from: &mut Reader<'a>) -> Option<Entry> {
        let mut entry = Entry::default();
        let code = from.varint(false)?;
        if code == 0 {
            return Some(entry);
        }
        let mut abbreviation = self.abbreviation(code)?;
        entry.tag = abbreviation.varint(false)?;
        abbreviation.bytes(1)?;
        loop {
            let (attribute, form) = (abbreviation.varint(false)?, abbreviation.varint(false)?);
            if attribute == 0 {
                return Some(entry);
            }
            let value = value(from, form)?;
            match attribute {
                STMT_LIST => entry.line_table = Some(value),
                LOW_PC => entry.start = value,
                HIGH_PC => entry.length = value,
                RANGES => entry.ranges = Some(value),
                ABSTRACT_ORIGIN => entry.origin = value,
                LINKAGE_NAME => entry.name = Some(value),
                CALL_FILE => entry.file = value,
                CALL_LINE => entry.line = value,
                CALL_COLUMN => entry.column = value,
                _ => {}
            }
        }
    }

    /// From its tag on. LLVM and GCC number them in order; with any other order there is none.
    fn abbreviation(&mut self, code: usize) -> Option<Reader<'a>> {
        while self.abbreviations.len() < code {
            let mut next = *self.abbreviations.last()?;
            if next.varint(false)? == 0 {
                return None;
            }
            next.varint(false)?;
            next.bytes(1)?;
            while next.varint(false)? | next.varint(false)? != 0 {}
            self.abbreviations.push(next);
        }
        let mut found = *self.abbreviations.get(code - 1)?;
        if found.varint(false)? == code { Some(found) } else { None }
    }
}

impl Entry {
    /// Its ranges count from `base`, until one of them gives another.
    fn covers(&self, sections: &Sections<'_>, mut base: usize, address: usize) -> Option<bool> {
        let Some(offset) = self.ranges else {
            return Some(address.wrapping_sub(self.start) < self.length);
        };
        let mut list = Reader::at(sections.ranges, offset)?;
        loop {
            let (start, end) = (list.number(8)?, list.number(8)?);
            let relative = address.wrapping_sub(base);
            if start == usize::MAX {
                base = end;
            } else if start <= relative && relative < end {
                return Some(true);
            } else if start == 0 && end == 0 {
                return Some(false);
            }
        }
    }
}

/// Reads an attribute of that form. What is no number is passed over.
fn value(from: &mut Reader<'_>, form: usize) -> Option<usize> {
    let length = match form {
        0x0b | 0x0c | 0x11 => return from.number(1), // data1, flag, ref1
        0x05 | 0x12 => return from.number(2),        // data2, ref2
        0x06 | 0x13 => return from.number(4),        // data4, ref4
        0x0e | 0x10 | 0x17 => return from.number(4), // strp, ref_addr, sec_offset
        0x01 | 0x07 | 0x14 | 0x20 => return from.number(8), // addr, data8, ref8, ref_sig8
        0x0d | 0x0f | 0x15 => return from.varint(false),    // sdata, udata, ref_udata
        0x08 => return from.text().map(|_| 0),              // string
        0x19 => 0,                                          // flag_present
        0x0a => from.number(1)?,                            // block1
        0x03 => from.number(2)?,                            // block2
        0x04 => from.number(4)?,                            // block4
        0x09 | 0x18 => from.varint(false)?,                 // block, exprloc
        _ => return None,
    };
    from.bytes(length)?;
    Some(0)
}
