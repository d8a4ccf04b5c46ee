//! The constant data that the compiler writes for the run-time; see `codegen/sanitize/records.py`.
//!
//! Invariant: a record is never copied, since its links count from where they are.

use core::ffi::CStr;
use core::marker::PhantomData;
use core::slice;

/// The distance to another record of the same symbol, or 0 for none.
#[repr(transparent)]
pub struct Link<T, Word = i64>(Word, PhantomData<T>);

impl<T: 'static, Word: Copy + Into<i64>> Link<T, Word> {
    #[inline(always)]
    pub fn get(&self) -> Option<&'static T> {
        (self.0.into() != 0).then(|| self.follow())
    }

    #[inline(always)]
    pub fn follow<Other>(&self) -> &'static Other {
        unsafe { &*((self as *const Self as i64 + self.0.into()) as *const Other) }
    }
}

/// Records that follow their number.
#[repr(C)]
pub struct List<T>(usize, [T; 0]);

impl<T> List<T> {
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        unsafe { slice::from_raw_parts((self as *const Self as usize + 8) as *const T, self.0) }
    }
}

/// UTF-8, up to a zero.
#[repr(C)]
pub struct Text([u8; 0]);

impl Text {
    pub fn as_str(&self) -> &'static str {
        unsafe { CStr::from_ptr(self as *const Self as usize as _) }.to_str().unwrap_or("")
    }
}

impl<Word: Copy + Into<i64>> Link<Text, Word> {
    pub fn as_str(&self) -> &'static str {
        self.get().map_or("", Text::as_str)
    }
}

#[repr(C)]
pub struct Place {
    pub file: Link<Text, i32>,
    pub line: u32,
    pub column: u32,
}

/// A line of the user's source, and the columns to mark.
#[repr(C)]
pub struct Excerpt {
    pub place: Place,
    pub text: Link<Text, i32>,
    pub indent: u32,
    pub width: u32,
}

#[repr(C)]
pub struct SiteRecord {
    pub place: Place,
    pub excerpt: Link<Excerpt, i32>,
}

/// A `SiteRecord` or none, in half the space of a reference: it counts from `SETTINGS`, which is
/// in the same file.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Site(i32);

impl Site {
    pub const NONE: Site = Site(0);

    #[inline(always)]
    pub fn of(record: &'static SiteRecord) -> Site {
        Site((record as *const SiteRecord as usize).wrapping_sub(Site::origin()) as i32)
    }

    #[inline(always)]
    fn origin() -> usize {
        &raw const SETTINGS as usize
    }

    pub fn get(self) -> Option<&'static SiteRecord> {
        let address = Site::origin().wrapping_add_signed(self.0 as isize);
        (self != Site::NONE).then(|| unsafe { &*(address as *const SiteRecord) })
    }

    pub fn or(self, other: Site) -> Site {
        if self == Site::NONE { other } else { self }
    }
}

/// Two signatures that may stand for each other have one digest.
#[repr(C)]
pub struct Signature {
    pub digest: u32,
    pub text: Link<Text, i32>,
}

#[repr(C)]
pub struct Function {
    pub signature: u32,
    pub slots: u32,
    pub is_users: u32,
    pub name: Link<Text, i32>,
    pub header: Link<SiteRecord, i32>,
}

#[repr(u64)]
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)] // only the compiler makes these
pub enum Rule {
    Number,
    Pointer,
    Anything,
    Range, // from `first` to `second`, perhaps wrapping
    NonZero,
    Char,
    Reference, // of the kind `first`, to a `Pointee`; its metadata is at the offset `second`
    Vtable,    // for an `Object`
    Enum,      // the tag, which chooses among the `Variants` of what starts at `first`
    Array,     // of `first` values of a `Shape`
    Never,
}

/// One thing that a value of some type must be.
#[repr(C)]
pub struct Part {
    pub rule: Rule,
    pub offset: usize,
    pub size: usize,
    pub first: usize,
    pub second: usize,
    pub detail: Link<()>,
    pub name: Link<Text>,
}

/// The sizes of the one or two machine values that hold a value outside memory.
#[repr(C)]
pub struct Scalars {
    pub first_size: usize,
    pub second_offset: usize,
    pub second_size: usize,
}

/// What a type asks of its bytes. Those of no part are padding.
#[repr(C)]
pub struct Shape {
    pub size: usize,
    pub scalars: Scalars,
    pub has_borrows: usize,
    pub parts: List<Part>,
}

#[repr(C)]
pub struct Variant {
    pub tag: usize,
    pub shape: Link<Shape>,
}

#[repr(C)]
pub struct Variants {
    pub untagged: Link<Shape>,
    pub tagged: List<Variant>, // in order of their tags
}

/// The type of a trait object.
#[repr(C)]
pub struct Object {
    pub name: Link<Text>,
    pub principal: u64, // a digest of its trait, or 0 if it has none
}

/// `count` elements that are cells, or that have the cells `inner`.
#[repr(C)]
pub struct CellRun {
    pub offset: usize,
    pub stride: usize,
    pub count: usize,
    pub inner: Link<Cells>,
}

/// The parts of a type that are inside an `UnsafeCell`.
#[repr(C)]
pub struct Cells {
    pub digest: u64,
    pub runs: List<CellRun>,
}

#[repr(u64)]
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)] // only the compiler makes these
pub enum Extent {
    Fixed,
    Elements, // of `size` bytes each
    Object,   // `tail` is an `Object`
    Struct,   // `tail` is a `Pointee`, which follows `size` bytes
}

/// What a reference points to.
#[repr(C)]
pub struct Pointee {
    pub extent: Extent,
    pub size: usize,
    pub align: usize,
    pub packing: usize,
    pub tail: Link<Pointee>,
    pub cells: Link<Cells>, // if it has hidden ones, without those of its tail
    pub is_cell: usize,
    pub has_hidden_cells: usize, // whether the vtable knows of more
    pub is_freeze: usize,
    pub is_exclusive: usize,
    pub is_uninhabited: usize,
    pub name: Link<Text>,
}

#[repr(u64)]
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)] // only the compiler makes these
pub enum Storage {
    Constant,
    Mutable,
    Exported, // unchecked code may reach it by name
    Function,
    Vtable,
    Foreign,
}

#[repr(C)]
pub struct Relocation {
    pub offset: usize,
    pub addend: usize,
    pub target: &'static Datum,
}

/// What only a vtable has.
#[repr(C)]
pub struct Implementation {
    pub cells: Link<Cells>,
    pub object: Object,
}

/// A static, constant, function or vtable.
#[repr(C)]
pub struct Datum {
    pub storage: Storage,
    pub size: usize,
    pub align: usize,
    pub identity: usize, // tells apart those that have one address
    pub implementation: Link<Implementation>,
    pub gaps: Link<List<[usize; 2]>>, // the starts and ends of what is uninitialised
    pub pointers: List<Relocation>,
}

#[repr(u64)]
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code)] // only the compiler makes these
pub enum Model {
    None,
    Stacked,
    Tree,
}

/// In the tables, for a borrow that keeps its parent's tag and for an access that is refused.
pub const NOTHING: u8 = 255;

/// By whether the access writes, then by whether the borrow is protected, then by its state.
pub type Transitions = [[[u8; 16]; 2]; 2];

#[repr(C)]
pub struct Settings {
    pub model: Model,
    pub validation: usize,
    pub alignment: usize,
    pub races: usize,
    pub leaks: usize,
    pub strict_provenance: usize,
    pub seed: u64,
    pub turn_length: u64, // the mean, in calls and turns of loops; 0 for no end
    pub later_turn_length: u64,
    pub fixed_schedule: usize,
    pub processors: usize,
    /// By kind of pointer, whether it is exclusive and whether it is protected: the permissions
    /// of a new borrow outside cells, and inside.
    pub grants: [[[[u8; 2]; 2]; 2]; 6],
    pub local: Transitions,
    pub foreign: Transitions,
}

unsafe extern "C" {
    #[link_name = "__limonite_settings"]
    pub safe static SETTINGS: Settings;
}
