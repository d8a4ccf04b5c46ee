//! Statics, constants, functions and vtables, which become blocks when their addresses are first used.

use crate::blocks::{Block, Kind};
use crate::marks::{self, FOREIGN, PLAIN, POINTER_SIZE, Shadow, UNINITIALISED};
use crate::records::{Datum, Storage};
use crate::table::Table;
use crate::tags::Tag;
use crate::{Global, outside, threads};

static KNOWN: Global<Table<Tag>> = Global::new(Table::new());

/// The provenance of pointers into the global that starts at `base`.
#[unsafe(no_mangle)]
extern "C" fn __limonite_global(datum: &'static Datum, base: usize) -> Shadow {
    match KNOWN.as_mut().get((base, datum.identity)) {
        Some(root) => root.shadow(),
        None if datum.storage == Storage::Foreign => FOREIGN as Shadow,
        None => add(datum, base),
    }
}

#[cold]
fn add(datum: &'static Datum, base: usize) -> Shadow {
    let kind = if datum.storage == Storage::Function { Kind::Function } else { Kind::Global };
    let mut block = Block::unmarked(base, datum.size, datum.align, kind);
    KNOWN.as_mut().insert((base, datum.identity), block.root);
    block.is_read_only = !matches!(datum.storage, Storage::Mutable | Storage::Exported);
    if let Some(implementation) = datum.implementation.get() {
        block.extra().implementation = Some(implementation);
    }
    if datum.storage == Storage::Exported {
        outside::share_block(block); // so its bytes may no longer be those that it began with
    } else {
        describe(block, datum);
    }
    block.root.shadow()
}

fn describe(mut block: Block, datum: &Datum) {
    let (gaps, pointers) =
        (datum.gaps.get().map_or(&[][..], |gaps| gaps.items()), datum.pointers.items());
    if block.is_read_only && gaps.is_empty() && pointers.is_empty() {
        return;
    }
    block.add_marks();
    if block.marks.is_null() {
        return;
    }
    marks::fill(block.marks, block.size, PLAIN);
    for &[start, end] in gaps {
        marks::fill(block.marks_at(block.base + start), end - start, UNINITIALISED);
    }
    for pointer in pointers {
        let at = block.base + pointer.offset;
        let address = unsafe { (at as *const usize).read_unaligned() };
        let shadow = __limonite_global(pointer.target, address.wrapping_sub(pointer.addend));
        if block.marks.is_null() {
            outside::share(shadow); // it has been found to be reachable from an exported static
        } else {
            block.has_pointers = true;
            marks::spread(block.marks_at(at), POINTER_SIZE, shadow);
        }
    }
}

/// As `__limonite_global`, for this thread's copy.
#[unsafe(no_mangle)]
extern "C" fn __limonite_thread_local(datum: &'static Datum, base: usize) -> Shadow {
    let statics = &mut threads::current().statics;
    if let Some(root) =
        statics.iter().find(|root| root.block.base == base && root.block.size == datum.size)
    {
        return root.shadow();
    } else if datum.storage == Storage::Foreign {
        return FOREIGN as Shadow;
    }
    let block = Block::unmarked(base, datum.size, datum.align, Kind::ThreadLocal);
    statics.push(block.root);
    describe(block, datum);
    block.root.shadow()
}

/// The provenance of an entry of a vtable.
#[unsafe(no_mangle)]
extern "C" fn __limonite_entry(vtable: Shadow, address: usize) -> Shadow {
    let block = Tag::of(vtable).block;
    if block.holds(address, POINTER_SIZE) {
        marks::provenance(block.marks_at(address))
    } else {
        FOREIGN as Shadow
    }
}

/// Copies those of a constant that is used by value.
#[unsafe(no_mangle)]
extern "C" fn __limonite_constant_marks(
    tag: Shadow,
    address: usize,
    size: usize,
    target: *mut marks::Mark,
) {
    match Tag::of(tag).block.marks_at(address) {
        source if source.is_null() => marks::fill(target, size, PLAIN),
        source => marks::copy(target, source, size),
    }
}
