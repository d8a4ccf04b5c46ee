//! Values at their types: which are valid, what a typed copy forgets, and the borrows in them.
//!
//! Invariant: a value outside the program's memory has been decoded, so its padding is
//! uninitialised and its numbers have no provenance.

use core::mem::MaybeUninit;

use crate::access::{Pointer, uninitialised};
use crate::aliasing::references::{self, Wide};
use crate::blocks::Block;
use crate::marks::{self, FOREIGN, Mark, PLAIN, POINTER_SIZE, Pair, Shadow, UNINITIALISED};
use crate::records::{Part, Rule, SETTINGS, Scalars, Shape, Variants};
use crate::undefined;

/// The most bytes that one or two machine values stand for.
const LARGEST_HELD: usize = 64;
const CHAR_LIMIT: usize = 0x11_0000;
const SURROGATES: core::ops::Range<usize> = 0xD800..0xE000;

/// The bytes of a value. Null marks are `FOREIGN`.
#[derive(Clone, Copy)]
struct Bytes {
    data: usize,
    marks: *mut Mark,
    block: Block, // for reports
}

impl Bytes {
    fn private(data: usize, marks: *mut Mark) -> Bytes {
        Bytes { data, marks, block: Block::nowhere() }
    }

    #[inline(always)]
    fn after(self, offset: usize) -> Bytes {
        let marks = if self.marks.is_null() { self.marks } else { self.marks.wrapping_add(offset) };
        Bytes { data: self.data + offset, marks, block: self.block }
    }

    /// Its low 64 bits.
    #[inline(always)]
    fn number(self, size: usize) -> usize {
        unsafe {
            match size {
                1 => *(self.data as *const u8) as usize,
                2 => (self.data as *const u16).read_unaligned() as usize,
                4 => (self.data as *const u32).read_unaligned() as usize,
                _ => (self.data as *const usize).read_unaligned(),
            }
        }
    }

    #[inline(always)]
    fn pointer(self) -> Pointer {
        Pointer::new(marks::provenance(self.marks), self.number(POINTER_SIZE))
    }

    #[inline(always)]
    fn wide(self, part: &Part) -> Wide {
        Wide {
            pointer: self.after(part.offset).pointer(),
            metadata: self.after(part.second).pointer(),
        }
    }

    #[inline(always)]
    fn require_initialised(self, size: usize) {
        if !marks::is_initialised(self.marks, size) {
            uninitialised(self.block);
        }
    }
}

/// The shape of the variant whose tag is `tag`.
#[inline(always)]
fn variant(part: &Part, tag: Bytes) -> &'static Shape {
    tag.require_initialised(part.size);
    let (variants, bits) = (part.detail.follow::<Variants>(), tag.number(part.size));
    let tagged = variants.tagged.items();
    let is_wide_and_large = part.size > 8 && tag.after(8).number(8).wrapping_add(1) > 1;
    let shape = match tagged.binary_search_by_key(&bits, |variant| variant.tag) {
        Ok(index) if !is_wide_and_large || variants.untagged.get().is_none() => {
            &tagged[index].shape
        }
        _ => &variants.untagged,
    };
    shape.get().unwrap_or_else(|| invalid(part, tag, 0))
}

#[cold]
fn invalid(part: &Part, value: Bytes, bits: usize) -> ! {
    let name = part.name.as_str();
    let fault = match part.rule {
        Rule::Enum => undefined!("a value of `{name}` has the tag of no variant"),
        Rule::Never => undefined!("a value of `{name}` is made, but that type has none"),
        _ => undefined!("{bits:#x} is not a value of `{name}`"),
    };
    fault.about(value.block).raise()
}

/// Checks a value, and writes its marks to `target`, which is uninitialised so far.
fn decode(shape: &Shape, source: Bytes, target: *mut Mark) {
    for part in shape.parts.items() {
        let (field, marks) = (source.after(part.offset), target.wrapping_add(part.offset));
        match part.rule {
            Rule::Number => {
                field.require_initialised(part.size);
                marks::fill(marks, part.size, PLAIN);
            }
            Rule::Pointer => match marks::provenance(field.marks) {
                shadow if shadow == UNINITIALISED as Shadow => uninitialised(source.block),
                shadow => marks::spread(marks, POINTER_SIZE, shadow),
            },
            Rule::Anything if field.marks.is_null() => marks::fill(marks, part.size, FOREIGN),
            Rule::Anything => marks::copy(marks, field.marks, part.size),
            Rule::Enum => decode(
                variant(part, field),
                source.after(part.first),
                target.wrapping_add(part.first),
            ),
            Rule::Array => {
                let element = part.detail.follow::<Shape>();
                for offset in (0..part.first).map(|index| index * element.size) {
                    decode(element, field.after(offset), marks.wrapping_add(offset));
                }
            }
            Rule::Never => invalid(part, field, 0),
            _ if SETTINGS.validation == 0 => {}
            Rule::Reference => references::validate(part.detail.follow(), source.wide(part)),
            Rule::Vtable => _ = references::implementation(part.detail.follow(), field.pointer()),
            Rule::Range | Rule::NonZero | Rule::Char => check_bits(part, field),
        }
    }
}

#[inline(always)]
fn check_bits(part: &Part, value: Bytes) {
    let bits = value.number(part.size);
    let is_valid = match part.rule {
        Rule::NonZero => bits != 0 || (part.size > 8 && value.after(8).number(8) != 0),
        Rule::Char => bits < CHAR_LIMIT && !SURROGATES.contains(&bits),
        _ if part.first <= part.second => part.first <= bits && bits <= part.second,
        _ => part.first <= bits || bits <= part.second,
    };
    if !is_valid {
        invalid(part, value, bits);
    }
}

/// Gives each reference and `Box` in a value a new tag.
fn renew(shape: &Shape, value: Bytes, protects: bool) {
    if shape.has_borrows == 0 {
        return;
    }
    for part in shape.parts.items() {
        let field = value.after(part.offset);
        match part.rule {
            Rule::Reference if part.first < references::KINDS => {
                let how = part.first + references::KINDS * protects as usize;
                let new = references::borrow(part.detail.follow(), how, value.wide(part));
                marks::spread(field.marks, POINTER_SIZE, new);
            }
            Rule::Enum => renew(variant(part, field), value.after(part.first), protects),
            Rule::Array => {
                let element = part.detail.follow::<Shape>();
                (0..part.first)
                    .for_each(|at| renew(element, field.after(at * element.size), protects));
            }
            _ => {}
        }
    }
}

/// The marks of a value that is held in machine values.
struct Held(MaybeUninit<[Mark; LARGEST_HELD]>);

impl Held {
    const fn new() -> Held {
        Held(MaybeUninit::uninit())
    }

    #[inline(always)]
    fn cleared(&mut self, size: usize) -> *mut Mark {
        let marks = self.0.as_mut_ptr().cast();
        marks::fill(marks, if size <= 16 { 16 } else { LARGEST_HELD }, UNINITIALISED);
        marks
    }

    #[inline(always)]
    fn spread(&mut self, shape: &Shape, first: Shadow, second: Shadow) -> *mut Mark {
        let (marks, scalars) = (self.cleared(shape.size), &shape.scalars);
        marks::spread(marks, scalars.first_size, first);
        if scalars.second_size != 0 {
            marks::spread(marks.wrapping_add(scalars.second_offset), scalars.second_size, second);
        }
        marks
    }
}

#[inline(always)]
fn summarise(scalars: &Scalars, marks: *const Mark) -> Pair {
    let second = match scalars.second_size {
        0 => PLAIN as Shadow,
        size => marks::summary(marks.wrapping_add(scalars.second_offset), size),
    };
    Pair(marks::summary(marks, scalars.first_size), second)
}

#[inline(always)]
fn decode_held(shape: &Shape, source: Bytes) -> Pair {
    let mut held = Held::new();
    let marks = held.cleared(shape.size);
    decode(shape, source, marks);
    summarise(&shape.scalars, marks)
}

fn decode_memory(shape: &Shape, source: Bytes, target: *mut Mark) {
    if SETTINGS.validation != 0 {
        marks::fill(target, shape.size, UNINITIALISED);
        decode(shape, source, target);
    } else if source.marks.is_null() {
        marks::fill(target, shape.size, FOREIGN);
    } else {
        marks::copy(target, source.marks, shape.size);
    }
}

#[inline(always)]
fn read(pointer: Pointer, skip: usize, align: usize, size: usize) -> Bytes {
    let reached = pointer.reach(skip, size, align, false);
    Bytes { data: pointer.address + skip, marks: reached.marks, block: reached.block }
}

// Accesses to the program's memory. Checked code moves the bytes themselves, afterwards.

/// Of a thin raw pointer, which `part` says may not be null, if there is one.
#[unsafe(no_mangle)]
extern "C" fn __limonite_read_pointer(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    shape: &Shape,
) -> Shadow {
    let source = read(Pointer::new(tag, at), skip, align, POINTER_SIZE);
    let found = source.pointer();
    if found.shadow == UNINITIALISED as Shadow || found.address == 0 {
        return decode_held(shape, source).0;
    }
    found.shadow
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_read_held(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    shape: &Shape,
) -> Pair {
    decode_held(shape, read(Pointer::new(tag, at), skip, align, shape.size))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_read_memory(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    shape: &Shape,
    target: *mut Mark,
) {
    decode_memory(shape, read(Pointer::new(tag, at), skip, align, shape.size), target);
}

/// `shape` has only the tag of an enum, and what makes a variant impossible.
#[unsafe(no_mangle)]
extern "C" fn __limonite_read_tag(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    shape: &Shape,
) {
    let part = &shape.parts.items()[0];
    let source = read(Pointer::new(tag, at), skip + part.offset, align, part.size);
    if !variant(part, source).parts.items().is_empty() {
        let name = part.name.as_str();
        let fault = undefined!("a value of `{name}` is of a variant that cannot exist");
        fault.about(source.block).raise();
    }
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_write_scalar(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    size: usize,
    value: Shadow,
) {
    Pointer::new(tag, at).reach(skip, size, align, true).write(0, size, value);
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_write_pair(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    shape: &Shape,
    first: Shadow,
    second: Shadow,
) {
    let reached = Pointer::new(tag, at).reach(skip, shape.size, align, true);
    let Scalars { first_size, second_offset, second_size } = shape.scalars;
    if first_size + second_size < shape.size {
        reached.write(0, shape.size, UNINITIALISED as Shadow);
    }
    reached.write(0, first_size, first);
    reached.write(second_offset, second_size, second);
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_write_memory(
    tag: Shadow,
    at: usize,
    skip: usize,
    align: usize,
    size: usize,
    source: *const Mark,
) {
    let has_pointers = marks::view(source, size).iter().fold(0, |all, mark| all | mark) >= 16;
    Pointer::new(tag, at).reach(skip, size, align, true).write_marks(source, size, has_pointers);
}

// Values in temporaries. `data` is a copy of one that is held in machine values.

/// Of a thin raw pointer, which at most may not be null.
#[unsafe(no_mangle)]
extern "C" fn __limonite_decode_address(shape: &Shape, shadow: Shadow, address: usize) -> Shadow {
    if address != 0 && marks::is_whole_pointer(shadow) {
        return shadow;
    }
    __limonite_decode_held(shape, &raw const address as usize, shadow, PLAIN as Shadow).0
}

#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn __limonite_decode_held(
    shape: &Shape,
    data: usize,
    first: Shadow,
    second: Shadow,
) -> Pair {
    decode_held(shape, Bytes::private(data, Held::new().spread(shape, first, second)))
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_decode_memory(
    shape: &Shape,
    data: usize,
    source: *mut Mark,
    target: *mut Mark,
) {
    decode_memory(shape, Bytes::private(data, source), target);
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_renew_held(
    shape: &Shape,
    data: usize,
    first: Shadow,
    second: Shadow,
    protects: usize,
) -> Pair {
    let mut held = Held::new();
    let marks = held.spread(shape, first, second);
    renew(shape, Bytes::private(data, marks), protects != 0);
    summarise(&shape.scalars, marks)
}

#[unsafe(no_mangle)]
extern "C" fn __limonite_renew_memory(
    shape: &Shape,
    data: usize,
    marks: *mut Mark,
    protects: usize,
) {
    renew(shape, Bytes::private(data, marks), protects != 0);
}
