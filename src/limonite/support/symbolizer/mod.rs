//! From an address to a function's name and line, for the standard library's backtraces.
//!
//! This is compiled as a module of std, in place of one that needs a whole DWARF library. It maps
//! the program's own file for each address. An inlined call is a symbol of its own, as with rustc.

use super::{BytesOrWideString, ResolveWhat, SymbolName};
use crate::vec::Vec;
use core::ffi::{CStr, c_char, c_int, c_void};

mod elf;
mod inlined;
mod lines;
mod reader;

pub struct Symbol<'a> {
    name: &'a [u8],
    place: Option<Place>,
}

struct Place {
    file: Vec<u8>,
    line: u32,
    column: u32,
}

impl Symbol<'_> {
    pub fn name(&self) -> Option<SymbolName<'_>> {
        Some(SymbolName::new(self.name))
    }

    pub fn addr(&self) -> Option<*mut c_void> {
        None
    }

    pub fn filename_raw(&self) -> Option<BytesOrWideString<'_>> {
        Some(BytesOrWideString::Bytes(&self.place.as_ref()?.file))
    }

    pub fn lineno(&self) -> Option<u32> {
        Some(self.place.as_ref()?.line)
    }

    pub fn colno(&self) -> Option<u32> {
        Some(self.place.as_ref()?.column)
    }
}

pub unsafe fn resolve(what: ResolveWhat<'_>, report: &mut dyn FnMut(&super::Symbol)) {
    let Some((path, address)) = object_at(what.address_or_ip()) else { return };
    let Some(file) = elf::File::open(path) else { return };
    let Some(name) = file.function_at(address) else { return };
    let mut report = |name: &[u8], place| {
        // SAFETY: `report` cannot keep the symbol, which it only borrows.
        let name: &'static [u8] = unsafe { &*(name as *const [u8]) };
        report(&super::Symbol { inner: Symbol { name, place } });
    };
    let section = |name: &[u8]| file.section(name).unwrap_or(&[]);
    let Some((table, row)) = lines::find(section(b".debug_line"), address) else {
        return report(name, None);
    };
    let sections = inlined::Sections {
        entries: section(b".debug_info"),
        abbreviations: section(b".debug_abbrev"),
        strings: section(b".debug_str"),
        ranges: section(b".debug_ranges"),
    };
    let mut calls = Vec::new();
    inlined::find(&sections, table.offset, address, &mut calls);
    let mut place = table.place(row.file, row.line, row.column);
    while let Some(call) = calls.pop() {
        report(call.callee, place);
        place = table.place(call.file, call.line, call.column);
    }
    report(name, place);
}

pub unsafe fn clear_symbol_cache() {}

/// The start of glibc's `struct link_map`.
#[repr(C)]
struct LoadedObject {
    bias: usize,
    path: *const c_char,
}

const RTLD_DL_LINKMAP: c_int = 2;

unsafe extern "C" {
    fn dladdr1(
        address: *const c_void,
        info: *mut [usize; 4],
        object: *mut *const LoadedObject,
        flags: c_int,
    ) -> c_int;
}

/// The file that `address` was loaded from, and what the address is called in that file.
fn object_at(address: *mut c_void) -> Option<(&'static CStr, usize)> {
    let mut object = core::ptr::null();
    // SAFETY: on success, `object` is the loader's record of code that is running.
    unsafe {
        if dladdr1(address, &mut [0; 4], &mut object, RTLD_DL_LINKMAP) == 0 {
            return None;
        }
        let path = CStr::from_ptr((*object).path);
        let path = if path.is_empty() { c"/proc/self/exe" } else { path };
        Some((path, address.addr() - (*object).bias))
    }
}
