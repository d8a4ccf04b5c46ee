//! Line tables, as section 6.2 of the DWARF 4 standard defines them. Other versions are skipped.

use super::Place;
use super::reader::Reader;
use crate::vec::Vec;

const EXTENDED: usize = 0;
const COPY: usize = 1;
const ADVANCE_PC: usize = 2;
const ADVANCE_LINE: usize = 3;
const SET_FILE: usize = 4;
const SET_COLUMN: usize = 5;
const CONST_ADD_PC: usize = 8;
const FIXED_ADVANCE_PC: usize = 9;
// These two follow `EXTENDED`.
const END_SEQUENCE: usize = 1;
const SET_ADDRESS: usize = 2;

pub struct Table<'a> {
    /// In its section.
    pub offset: usize,
    line_base: isize,
    line_range: usize,
    /// Of each standard opcode, from 1. The special opcodes come after those.
    operand_counts: &'a [u8],
    /// The folders, and then the files.
    names: Reader<'a>,
    program: Reader<'a>,
}

#[derive(Clone, Copy)]
pub struct Row {
    address: usize,
    pub file: usize,
    pub line: usize,
    pub column: usize,
}

const FIRST_ROW: Row = Row { address: 0, file: 1, line: 1, column: 0 };

pub fn find(section: &[u8], address: usize) -> Option<(Table<'_>, Row)> {
    let mut rest = Reader(section);
    loop {
        let offset = section.len() - rest.0.len();
        let length = rest.number(4)?;
        if let Some(mut table) = Table::read(offset, Reader(rest.bytes(length)?))
            && let Some(row) = table.row_at(address)
        {
            return Some((table, row));
        }
    }
}

impl<'a> Table<'a> {
    fn read(offset: usize, mut program: Reader<'a>) -> Option<Self> {
        if program.number(2)? != 4 {
            return None;
        }
        let length = program.number(4)?;
        let mut header = Reader(program.bytes(length)?);
        header.bytes(3)?; // two sizes of instructions, which are 1 on x86, and a flag
        let line_base = header.number(1)? as i8 as isize;
        let line_range = header.number(1)?.max(1);
        let standard_count = header.number(1)?.checked_sub(1)?;
        let operand_counts = header.bytes(standard_count)?;
        Some(Table { offset, line_base, line_range, operand_counts, names: header, program })
    }

    /// Line 0 is that of code which the optimiser has merged from several.
    #[inline(never)]
    pub fn place(&self, file: usize, line: usize, column: usize) -> Option<Place> {
        let file = if line == 0 { None } else { self.file_name(file) }?;
        Some(Place { file, line: line as u32, column: column as u32 })
    }

    fn row_at(&mut self, address: usize) -> Option<Row> {
        let (mut row, mut previous) = (FIRST_ROW, None::<Row>);
        let mut is_dropped = false; // by the linker, which then leaves the function at 0
        loop {
            let ends_sequence = self.next_row(&mut row)?;
            if previous.is_none() {
                is_dropped = row.address == 0;
            }
            if let Some(found) = previous
                && !is_dropped
                && found.address <= address
                && address < row.address
            {
                return Some(found);
            }
            previous = Some(row);
            if ends_sequence {
                (row, previous) = (FIRST_ROW, None);
            }
        }
    }

    /// Runs the program until it makes a row, and says whether that row ends a sequence.
    fn next_row(&mut self, row: &mut Row) -> Option<bool> {
        let first_special = self.operand_counts.len() + 1;
        let program = &mut self.program;
        loop {
            match program.number(1)? {
                opcode if opcode >= first_special => {
                    let special = opcode - first_special;
                    let lines = self.line_base + (special % self.line_range) as isize;
                    row.address += special / self.line_range;
                    row.line = row.line.wrapping_add_signed(lines);
                    return Some(false);
                }
                EXTENDED => {
                    let length = program.varint(false)?;
                    let mut operation = Reader(program.bytes(length)?);
                    match operation.number(1)? {
                        END_SEQUENCE => return Some(true),
                        SET_ADDRESS => row.address = operation.number(8)?,
                        _ => {}
                    }
                }
                COPY => return Some(false),
                ADVANCE_PC => row.address += program.varint(false)?,
                ADVANCE_LINE => row.line = row.line.wrapping_add(program.varint(true)?),
                SET_FILE => row.file = program.varint(false)?,
                SET_COLUMN => row.column = program.varint(false)?,
                CONST_ADD_PC => row.address += (255 - first_special) / self.line_range,
                FIXED_ADVANCE_PC => row.address += program.number(2)?,
                opcode => {
                    for _ in 0..self.operand_counts[opcode - 1] as usize {
                        program.varint(false)?;
                    }
                }
            }
        }
    }

    /// Files and folders count from 1. Folder 0 is the compiler's own, and is left unsaid.
    fn file_name(&self, file: usize) -> Option<Vec<u8>> {
        let (mut folders, mut files) = (self.names, self.names);
        while !files.text()?.is_empty() {}
        for _ in 1..file {
            files.text()?;
            for _ in 0..3_usize {
                files.varint(false)?;
            }
        }
        let name = files.text()?;
        let mut path = Vec::new();
        for _ in 0..files.varint(false)? {
            path.clear();
            path.extend_from_slice(folders.text()?);
            path.push(b'/');
        }
        path.extend_from_slice(name);
        Some(path)
    }
}
