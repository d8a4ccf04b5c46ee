//! References and boxes: how much they point to, whether they are valid, and their new borrows.

use super::Request;
use super::cells::{self, CellMap};
use crate::access::Pointer;
use crate::marks::{FOREIGN, Mark, PLAIN, Shadow, WILDCARD};
use crate::records::{Cells, Extent, Implementation, Model, NOTHING, Object, Pointee, SETTINGS};
use crate::table::Table;
use crate::tags::Tag;
use crate::{Global, outside, undefined};

// In the order of the interpreter's `PointerKind`.
const MUTABLE: usize = 0;
const BOX: usize = 2;
const SHARED: usize = 3;
const RAW_MUT: usize = 4;
const RAW_CONST: usize = 5;
pub const KINDS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Protector {
    None,
    Weak,
    Strong,
}

/// A pointer with its length or vtable, if it has one.
#[derive(Clone, Copy)]
pub struct Wide {
    pub pointer: Pointer,
    pub metadata: Pointer,
}

#[derive(Clone, Copy)]
struct Measure {
    size: usize,
    align: usize,
    cell_limit: usize,
}

/// What the vtable is for, or `None` if it came through unchecked code.
pub fn implementation(object: &Object, vtable: Pointer) -> Option<&'static Implementation> {
    if matches!(vtable.shadow as Mark, FOREIGN | WILDCARD) && vtable.address != 0 {
        return None;
    }
    let found = known_implementation(vtable).unwrap_or_else(|| {
        undefined!("the metadata of a trait object does not point to a vtable").raise()
    });
    let mut block = Tag::of(vtable.shadow).block;
    let principal = object.principal;
    if principal != 0
        && principal != found.object.principal
        && !block.extra().supertraits.contains(&principal)
    {
        undefined!("a `{}` has the vtable of {}", object.name.as_str(), found.object.name.as_str())
            .raise();
    }
    Some(found)
}

fn known_implementation(vtable: Pointer) -> Option<&'static Implementation> {
    let block = Tag::of(vtable.shadow).block;
    block.extra.as_ref().filter(|_| block.base == vtable.address)?.implementation
}

#[inline(always)]
fn measure(pointee: &Pointee, metadata: Pointer) -> Measure {
    let size = match pointee.extent {
        Extent::Fixed => pointee.size,
        Extent::Elements => pointee.size.saturating_mul(metadata.address),
        _ => return measure_tail(pointee, metadata),
    };
    if size > isize::MAX as usize {
        too_large(pointee);
    }
    Measure { size, align: pointee.align, cell_limit: size }
}

#[cold]
fn too_large(pointee: &Pointee) -> ! {
    undefined!("a value of `{}` is larger than `isize::MAX` bytes", pointee.name.as_str()).raise()
}

/// The offset of a struct's tail, and the alignment that it asks of the struct.
fn place_tail(pointee: &Pointee, tail: Measure) -> (usize, usize) {
    let align = tail.align.min(pointee.packing);
    (pointee.size.next_multiple_of(align), align)
}

fn measure_tail(pointee: &Pointee, metadata: Pointer) -> Measure {
    if pointee.extent == Extent::Object {
        implementation(pointee.tail.follow(), metadata);
        let [_, size, align] = unsafe { *(metadata.address as *const [usize; 3]) };
        return Measure { size, align, cell_limit: size };
    }
    let tail = measure(pointee.tail.follow(), metadata);
    let (offset, tail_align) = place_tail(pointee, tail);
    let align = pointee.align.max(tail_align);
    let size = (offset + tail.size).next_multiple_of(align);
    if size > isize::MAX as usize {
        too_large(pointee);
    }
    let cell_limit = if pointee.is_cell != 0 { size } else { offset + tail.cell_limit };
    Measure { size, align, cell_limit }
}

static JOINED: Global<Table<Option<&'static Cells>>> = Global::new(Table::new());

fn hidden_cells(
    pointee: &Pointee,
    vtable: Pointer,
    hidden: &Implementation,
) -> Option<&'static Cells> {
    if pointee.has_hidden_cells == 0 {
        return pointee.cells.get();
    } else if pointee.extent == Extent::Object {
        return hidden.cells.get();
    }
    let key = (pointee as *const _ as usize, hidden as *const _ as usize);
    JOINED.as_mut().get(key).unwrap_or_else(|| {
        let tail = pointee.tail.follow();
        let (offset, _) = place_tail(pointee, measure(tail, vtable));
        let found = cells::joined(pointee.cells.get(), offset, hidden_cells(tail, vtable, hidden));
        JOINED.as_mut().insert(key, found);
        found
    })
}

#[inline(always)]
fn check(pointee: &Pointee, pointer: Pointer, measure: Measure) {
    if pointer.address == 0 {
        undefined!("a reference to `{}` is null", pointee.name.as_str()).raise();
    }
    if measure.size != 0 {
        pointer.locate(measure.size as isize, "a referent");
    }
    pointer.require_aligned(measure.align);
    if pointee.is_uninhabited != 0 {
        undefined!("a reference points to `{}`, which has no values", pointee.name.as_str())
            .raise();
    }
}

pub fn validate(pointee: &Pointee, wide: Wide) {
    check(pointee, wide.pointer, measure(pointee, wide.metadata));
}

/// What the usual borrow must know of its pointer and `Pointee`. Checked code gives it as a number,
/// since the records of many types would not stay in the processor's cache.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Traits(usize);

impl Traits {
    #[inline(always)]
    fn new(pointee: &Pointee, how: usize) -> Traits {
        Traits(how | pointee.is_exclusive << 4 | pointee.is_freeze << 5 | (pointee.align - 1) << 8)
    }

    #[inline(always)]
    fn how(self) -> usize {
        self.0 & 15
    }

    #[inline(always)]
    fn is_aligned(self, address: usize) -> bool {
        address & self.0 >> 8 == 0
    }

    #[inline(always)]
    fn counts_as_freeze(self, kind: usize) -> bool {
        let minds_cells = kind == SHARED || kind == RAW_CONST || SETTINGS.model == Model::Tree;
        self.0 >> 5 & 1 != 0 || !minds_cells
    }

    /// It may be false even so.
    #[inline(always)]
    fn is_all_cell(self) -> bool {
        self.0 >> 6 & 1 != 0
    }

    /// The permissions of a new borrow outside cells, and inside.
    #[inline(always)]
    fn grant(self, kind: usize, protector: Protector) -> [u8; 2] {
        let grants = unsafe { SETTINGS.grants.get_unchecked(kind) };
        grants[self.0 >> 4 & 1][(protector != Protector::None) as usize]
    }
}

/// Validates too, unless the pointer is raw. Gives the new borrow's shadow.
/// `how` is the kind of pointer, plus `KINDS` for an argument.
#[inline(always)]
pub fn borrow(pointee: &Pointee, how: usize, wide: Wide) -> Shadow {
    let Wide { pointer: Pointer { shadow, address }, metadata } = wide;
    if pointee.is_uninhabited != 0 || !matches!(pointee.extent, Extent::Fixed | Extent::Elements) {
        return __limonite_borrow(pointee, how, shadow, address, metadata.shadow, metadata.address);
    }
    let count = if pointee.extent == Extent::Fixed { 1 } else { metadata.address };
    let traits = Traits::new(pointee, how);
    __limonite_borrow_elements(pointee, traits, shadow, address, pointee.size, count)
}

/// As `borrow`, for a slice, or a sized type that has values.
#[unsafe(no_mangle)]
extern "C" fn __limonite_borrow_elements(
    pointee: &Pointee,
    traits: Traits,
    shadow: Shadow,
    address: usize,
    stride: usize,
    count: usize,
) -> Shadow {
    const SHARED_ARGUMENT: usize = SHARED + KINDS;
    const MUTABLE_ARGUMENT: usize = MUTABLE + KINDS;
    // The commonest have their own copies, in which most choices are made already.
    let (size, how) = (stride.saturating_mul(count), traits.how());
    let made = match how {
        SHARED_ARGUMENT => borrow_quickly(SHARED_ARGUMENT, traits, shadow, address, size),
        MUTABLE_ARGUMENT => borrow_quickly(MUTABLE_ARGUMENT, traits, shadow, address, size),
        SHARED => borrow_quickly(SHARED, traits, shadow, address, size),
        MUTABLE => borrow_quickly(MUTABLE, traits, shadow, address, size),
        _ => borrow_quickly(how, traits, shadow, address, size),
    };
    made.unwrap_or_else(|| __limonite_borrow(pointee, how, shadow, address, PLAIN as Shadow, count))
}

/// `None` if anything is unusual, or wrong.
#[inline(always)]
fn borrow_quickly(
    how: usize,
    traits: Traits,
    shadow: Shadow,
    address: usize,
    size: usize,
) -> Option<Shadow> {
    let (kind, protector) = unpacked(how);
    let (parent, block) = (Tag::of(shadow), Tag::of(shadow).block);
    if !traits.is_aligned(address) {
        return None;
    } else if size == 0 {
        // Such as a reference to an allocator, which is made from no memory.
        return (shadow <= FOREIGN as Shadow && address != 0).then_some(shadow);
    } else if !block.holds(address, size) {
        return None;
    }
    let permission = match traits.grant(kind, protector) {
        [NOTHING, _] => return Some(shadow),
        both if traits.counts_as_freeze(kind) && (!block.is_read_only || kind == SHARED) => both,
        _ if SETTINGS.model == Model::Tree || block.is_read_only => return None,
        [_, in_cells] if traits.is_all_cell() => [in_cells, in_cells],
        _ => return None,
    };
    Some(super::borrow_plainly(parent, (address, address + size), permission, protector))
}

/// The kind of pointer and its protector.
#[inline(always)]
fn unpacked(how: usize) -> (usize, Protector) {
    let kind = if how < KINDS { how } else { how - KINDS };
    match kind {
        _ if how < KINDS => (kind, Protector::None),
        BOX => (kind, Protector::Weak),
        _ => (kind, Protector::Strong),
    }
}

/// As `borrow`, with no short cuts.
#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn __limonite_borrow(
    pointee: &Pointee,
    how: usize,
    tag: Shadow,
    address: usize,
    metadata_tag: Shadow,
    metadata: usize,
) -> Shadow {
    let (pointer, metadata) = (Pointer::new(tag, address), Pointer::new(metadata_tag, metadata));
    let (kind, protector) = unpacked(how);
    let traits = Traits::new(pointee, how);
    let [permission, in_cells] = traits.grant(kind, protector);
    let validates = kind < RAW_MUT && SETTINGS.validation != 0;
    if permission == NOTHING && !validates {
        return pointer.shadow;
    }
    let measure = measure(pointee, metadata);
    let mut block = Tag::of(pointer.shadow).block;
    let is_plainly_good = block.holds(pointer.address, measure.size)
        && block.usable != 0
        && (pointer.address & (measure.align - 1)) | pointee.is_uninhabited == 0;
    if !is_plainly_good {
        if validates {
            check(pointee, pointer, measure);
        }
        match (measure.size != 0).then(|| pointer.locate(measure.size as isize, "a borrow")) {
            Some(Some(found)) => block = found,
            _ => return pointer.shadow,
        }
    }
    if permission == NOTHING {
        return pointer.shadow;
    }
    let is_freeze = traits.counts_as_freeze(kind);
    let mut cells = CellMap::NONE;
    if !is_freeze {
        cells = CellMap { cells: pointee.cells.get(), limit: measure.cell_limit };
        if pointee.has_hidden_cells != 0 {
            let Some(hidden) = known_implementation(metadata) else {
                outside::share_block(block);
                return FOREIGN as Shadow;
            };
            cells.cells = hidden_cells(pointee, metadata, hidden);
        }
    }
    let (low, high) = (pointer.address, pointer.address + measure.size);
    let request = Request { block, low, high, cells, permission, in_cells, is_freeze, protector };
    super::borrow(&request, pointer.shadow)
}

/// Before checked code reads the metadata itself. With `is_accessed`, the pointer must be aligned.
#[unsafe(no_mangle)]
extern "C" fn __limonite_measure(
    pointee: &Pointee,
    is_accessed: usize,
    tag: Shadow,
    address: usize,
    metadata_tag: Shadow,
    metadata: usize,
) {
    let align = measure(pointee, Pointer::new(metadata_tag, metadata)).align;
    Pointer::new(tag, address).require_aligned(if is_accessed != 0 { align } else { 1 });
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_vtable(object: &Object, tag: Shadow, address: usize) {
    implementation(object, Pointer::new(tag, address));
}

/// An upcast has given this vtable, which may be the subtrait's own.
#[unsafe(no_mangle)]
extern "C" fn __limonite_upcast(object: &Object, tag: Shadow) {
    let mut block = Tag::of(tag).block;
    if let Some(extra) =
        block.extra.as_mut().filter(|it| !it.supertraits.contains(&object.principal))
    {
        extra.supertraits.push(object.principal);
    }
}
