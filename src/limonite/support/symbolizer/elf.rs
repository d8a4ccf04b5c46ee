//! The sections and function names of a 64-bit ELF file.

use super::reader::Reader;
use core::ffi::{CStr, c_void};

// Offsets and sizes, from the System V ABI.
const SECTION_HEADERS: usize = 0x28;
const SECTION_COUNT: usize = 0x3c;
const SECTION_NAMES: usize = 0x3e;
const SECTION_HEADER_SIZE: usize = 0x40;
const SECTION_CONTENTS: usize = 0x18;
const SYMBOL_SIZE: usize = 24;
const FUNCTION: usize = 2;

pub struct File {
    start: *mut c_void,
    size: usize,
}

impl File {
    pub fn open(path: &CStr) -> Option<File> {
        // SAFETY: each call's result is checked, directly or by the failure of `mmap64`.
        unsafe {
            let fd = libc::open64(path.as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC);
            if fd < 0 {
                return None;
            }
            let size = libc::lseek64(fd, 0, libc::SEEK_END) as usize;
            let anywhere = core::ptr::null_mut();
            let start = libc::mmap64(anywhere, size, libc::PROT_READ, libc::MAP_PRIVATE, fd, 0);
            libc::close(fd);
            if start == libc::MAP_FAILED { None } else { Some(File { start, size }) }
        }
    }

    fn at(&self, offset: usize) -> Option<Reader<'_>> {
        // SAFETY: the mapping lasts as long as `self`.
        Reader::at(unsafe { core::slice::from_raw_parts(self.start.cast(), self.size) }, offset)
    }

    /// The offset of its name, and its contents.
    fn section_numbered(&self, index: usize) -> Option<(usize, &[u8])> {
        let header = self.at(SECTION_HEADERS)?.number(8)? + index * SECTION_HEADER_SIZE;
        let mut extent = self.at(header + SECTION_CONTENTS)?;
        let contents = self.at(extent.number(8)?)?.bytes(extent.number(8)?)?;
        Some((self.at(header)?.number(4)?, contents))
    }

    pub fn section(&self, wanted: &[u8]) -> Option<&[u8]> {
        let (_, names) = self.section_numbered(self.at(SECTION_NAMES)?.number(2)?)?;
        for index in 0..self.at(SECTION_COUNT)?.number(2)? {
            if let Some((name, contents)) = self.section_numbered(index)
                && Reader::at(names, name)?.text()? == wanted
            {
                return Some(contents);
            }
        }
        None
    }

    pub fn function_at(&self, address: usize) -> Option<&[u8]> {
        let (symbols, names) = match self.section(b".symtab") {
            Some(symbols) => (symbols, self.section(b".strtab")?),
            None => (self.section(b".dynsym")?, self.section(b".dynstr")?),
        };
        let mut symbols = Reader(symbols);
        loop {
            let mut symbol = Reader(symbols.bytes(SYMBOL_SIZE)?);
            let (name, kind) = (symbol.number(4)?, symbol.number(4)? & 0xf);
            let (start, size) = (symbol.number(8)?, symbol.number(8)?);
            if kind == FUNCTION && address.wrapping_sub(start) < size {
                return Reader::at(names, name)?.text();
            }
        }
    }
}

impl Drop for File {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the mapping any more.
        unsafe { libc::munmap(self.start, self.size) };
    }
}
