//! The aliasing models: which pointer may be used when. `interp/program/` has their plain forms.
//!
//! Nothing tells the run-time when a pointer is given up, so most borrows in its state are dead.
//! They must cost nothing: a byte therefore records only who used it last and when, and what that
//! means for a borrow is worked out if the borrow is used again.
//!
//! Invariant: accesses are already in bounds. A `FOREIGN` pointer is not checked, and ends nothing.

pub mod cells;
pub mod endings;
mod guesses;
pub mod references;
pub mod stacked;
mod tree;

use crate::blocks::{Block, Kind};
use crate::marks::{FOREIGN, Shadow, WILDCARD};
use crate::range_map::Bounds;
use crate::records::{Model, SETTINGS, Site};
use crate::report::Fault;
use crate::tags::Tag;
use crate::undefined;
use cells::CellMap;
use references::Protector;
pub use tree::GUESS;

/// With more exposed borrows than this, a block is no longer checked through integers.
const MOST_EXPOSED: usize = 32;
/// A larger referent that is partly cells is borrowed without the access, which would take long.
const LARGEST_WITH_CELLS: usize = 512;

/// Of a byte.
#[derive(Clone, Copy)]
pub struct State {
    /// It and its ancestors are the borrows that may go on writing.
    pub top: Tag,
    /// Tree Borrows: who wrote last, and the serial number of the newest tag at the time.
    pub writer: Tag,
    pub time: u64,
    pub site: Site,
}

impl State {
    pub const fn untouched(root: Tag) -> State {
        State { top: root, writer: root, time: 0, site: Site::NONE }
    }
}

impl PartialEq for State {
    #[inline(always)]
    fn eq(&self, other: &State) -> bool {
        self.top == other.top && self.writer == other.writer && self.time == other.time
    }
}

/// A borrow that is about to be made.
pub struct Request {
    pub block: Block,
    pub low: usize,
    pub high: usize,
    pub cells: CellMap,
    pub permission: u8,
    pub in_cells: u8,
    pub is_freeze: bool,
    pub protector: Protector,
}

impl Request {
    #[inline(always)]
    fn is_an_access(&self) -> bool {
        self.cells.is_none() || self.high - self.low <= LARGEST_WITH_CELLS
    }

    /// Whether the parent is just such a borrow already.
    #[inline(always)]
    fn repeats(&self, parent: Tag) -> bool {
        (parent.low, parent.high, parent.permission) == (self.low, self.high, self.permission)
            && parent.cells() == self.cells
    }
}

#[inline(always)]
pub fn begin(block: Block) {
    let mut root = block.root;
    match SETTINGS.model {
        Model::Tree => tree::begin(root),
        _ if block.kind == Kind::Stack => root.permission = stacked::UNIQUE,
        _ => root.permission = stacked::SHARED_WRITE,
    }
}

/// `Tag::NONE` for a pointer from an integer, and `None` for one that is not to be checked.
#[inline(always)]
fn checked_tag(block: Block, shadow: Shadow) -> Option<Tag> {
    if shadow > WILDCARD as Shadow {
        return Some(Tag::of(shadow));
    }
    let is_lenient = is_overexposed(block) || block.is_shared || block.is_read_only;
    (shadow == WILDCARD as Shadow && !is_lenient).then_some(Tag::NONE)
}

#[inline(always)]
pub fn access(block: Block, shadow: Shadow, low: usize, high: usize, writing: bool) {
    match (SETTINGS.model, checked_tag(block, shadow)) {
        (Model::Stacked, Some(tag)) if writing => stacked::write(block, tag, low, high),
        (Model::Stacked, Some(tag)) => stacked::read(block, tag, low, high),
        (Model::Tree, Some(tag)) if writing => tree::write(block, tag, low, high),
        (Model::Tree, Some(tag)) => tree::read(block, tag, low, high),
        _ => {}
    }
}

#[inline(always)]
fn borrow(request: &Request, parent: Shadow) -> Shadow {
    if request.block.is_read_only {
        if SETTINGS.model == Model::Tree {
            return parent; // only a write could be refused, and memory refuses those
        } else if request.permission == stacked::UNIQUE {
            stacked::refuse_constant(request);
        }
    }
    let made = match (SETTINGS.model, checked_tag(request.block, parent)) {
        (Model::Stacked, Some(tag)) => stacked::borrow(request, tag),
        (_, Some(tag)) => tree::borrow(request, tag),
        _ => Tag::NONE,
    };
    if made == Tag::NONE { parent } else { made.shadow() }
}

/// Of some bytes with no cells to mind, through a pointer that has a tag. Most borrows are such, so
/// each permission has its own copy of the model's rule, without all that cannot apply.
#[inline(always)]
fn borrow_plainly(
    parent: Tag,
    bytes: Bounds,
    permissions: [u8; 2],
    protector: Protector,
) -> Shadow {
    use stacked::{READ_ONLY, SHARED_WRITE, UNIQUE};

    #[inline(never)]
    fn as_one<const IS_TREE: bool, const PERMISSION: u8>(
        parent: Tag,
        (low, high): Bounds,
        in_cells: u8,
        protector: Protector,
    ) -> Shadow {
        unsafe { core::hint::assert_unchecked(parent != Tag::NONE && low < high) };
        let (block, cells, permission) = (parent.block, CellMap::NONE, PERMISSION);
        let request =
            Request { block, low, high, cells, permission, in_cells, is_freeze: true, protector };
        match IS_TREE {
            true => tree::borrow(&request, parent).shadow(),
            false => stacked::borrow(&request, parent).shadow(),
        }
    }

    let [permission, in_cells] = permissions;
    match (SETTINGS.model == Model::Tree, permission) {
        (false, READ_ONLY) => as_one::<false, READ_ONLY>(parent, bytes, in_cells, protector),
        (false, UNIQUE) => as_one::<false, UNIQUE>(parent, bytes, in_cells, protector),
        (false, _) => as_one::<false, SHARED_WRITE>(parent, bytes, in_cells, protector),
        _ if parent.block.is_read_only => parent.shadow(),
        (_, tree::FROZEN) => as_one::<true, { tree::FROZEN }>(parent, bytes, in_cells, protector),
        _ => as_one::<true, { tree::RESERVED }>(parent, bytes, in_cells, protector),
    }
}

#[inline(always)]
pub fn free(block: Block, through: Shadow) {
    let is_root = through == block.root.shadow();
    if is_root && block.protected == Tag::NONE && block.strong_protectors == 0 {
        // A write through the root is refused only for the sake of a protector.
        if SETTINGS.model != Model::Stacked || !block.root.has(stacked::HAD_WEAK_PROTECTOR) {
            return;
        }
    }
    free_in_use(block, through);
}

fn free_in_use(block: Block, through: Shadow) {
    access(block, through, block.base, block.end(), true);
    if block.strong_protectors != 0 && through != FOREIGN as Shadow {
        violation(block, "", "memory is freed while an argument still borrows it").raise();
    }
}

/// Whether a pointer from an integer may stand for any borrow.
fn is_overexposed(block: Block) -> bool {
    block.extra.as_ref().is_some_and(|extra| extra.exposed.len() > MOST_EXPOSED)
}

pub fn expose(mut block: Block, tag: Tag) {
    if block.is_read_only || is_overexposed(block) || SETTINGS.model == Model::None {
        return;
    }
    let exposed = &mut block.extra().exposed;
    if let Err(position) = exposed.binary_search_by_key(&tag.serial, |other| other.serial) {
        exposed.insert(position, tag);
        crate::changes::note_exposed(tag);
    }
}

/// The call that was given the tag has ended.
pub fn unprotect(tag: Tag, counts_as_strong: bool) {
    if tag.has(GUESS) && tag.protectors == 1 && tag.block.is_live {
        guesses::release(tag.block, tag);
    }
    unprotect_known(tag, counts_as_strong);
}

/// All of that for a borrow that is no `GUESS`.
#[inline(always)]
pub fn unprotect_known(mut tag: Tag, counts_as_strong: bool) {
    let mut block = tag.block;
    tag.protectors -= 1;
    block.strong_protectors -= counts_as_strong as u32;
    if tag.protectors != 0 || !block.is_live {
        return;
    }
    match SETTINGS.model {
        Model::Tree => tree::release(tag),
        _ if tag.permission == stacked::UNIQUE => return,
        _ => {}
    }
    if block.protected == tag {
        block.protected = tag.next_protected;
    } else if let Some(mut newer) = protected(block).find(|each| each.next_protected == tag) {
        newer.next_protected = tag.next_protected;
    }
}

/// Adds a protector. Those of Stacked Borrows' `UNIQUE` borrows need not be listed.
#[inline(always)]
fn protect(request: &Request, mut tag: Tag, is_listed: bool, covers_any: bool) {
    let mut block = request.block;
    if is_listed && tag.protectors == 0 {
        (tag.next_protected, block.protected) = (block.protected, tag);
    }
    tag.protectors += 1;
    let counts_as_strong = request.protector == Protector::Strong && covers_any;
    block.strong_protectors += counts_as_strong as u32;
    crate::frames::hold_protected(tag, counts_as_strong);
}

#[inline(always)]
fn protected(block: Block) -> impl Iterator<Item = Tag> {
    let some = |tag: Tag| (tag != Tag::NONE).then_some(tag);
    core::iter::successors(some(block.protected), move |tag| some(tag.next_protected))
}

fn action(writing: bool) -> &'static str {
    if writing { "a write or a mutable borrow" } else { "a read or a borrow" }
}

#[cold]
fn violation(block: Block, subject: &str, complaint: &str) -> Fault {
    let model = if SETTINGS.model == Model::Tree { "Tree" } else { "Stacked" };
    let space = if subject.is_empty() { "" } else { " " };
    undefined!("{subject}{space}{complaint} ({model} Borrows)").about(block)
}

#[cold]
fn refuse(block: Block, writing: bool, complaint: &str, ended_at: Site) -> ! {
    let fault = violation(block, action(writing), complaint);
    fault.after("the borrow was invalidated here", ended_at).raise()
}

const HAS_ENDED: &str = "uses a pointer whose borrow has ended";
const ONLY_READS: &str = "uses a pointer that may only read";
const MEETS_ARGUMENT: &str = "conflicts with an argument of a function that is running";

#[cold]
fn none_exposed(block: Block, writing: bool) -> ! {
    let complaint = alloc::format!("{} here", action(writing));
    violation(block, "no exposed borrow allows", &complaint).raise()
}
