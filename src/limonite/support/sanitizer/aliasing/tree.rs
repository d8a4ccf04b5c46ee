//! Tree Borrows, with each borrow's permission for a byte worked out from the byte's `State`.
//!
//! The last write was local to `writer` and its ancestors, which it made `UNIQUE`, and it disabled
//! every other borrow of the time. Reads since then have frozen those below `top`. A borrow that is
//! newer than the write has the permission that it began with.
//!
//! Invariant: an access that succeeds leaves every ancestor of its borrow able to read.

use super::{HAS_ENDED, MEETS_ARGUMENT, ONLY_READS, Protector, Request, State, guesses, refuse};
use crate::blocks::Block;
use crate::frames;
use crate::races::{self, Event};
use crate::range_map::{EVERYWHERE, MANY_RUNS, RangeMap};
use crate::records::{NOTHING, SETTINGS, Site};
use crate::tags::{self, Role, Tag};

// The interpreter's permissions, by which its tables go.
pub const CELL: u8 = 0;
pub const RESERVED_CELL: u8 = 1;
pub const RESERVED: u8 = 2;
pub const CONFLICTED: u8 = 3;
pub const UNIQUE: u8 = 4;
pub const FROZEN: u8 = 5;
pub const DISABLED: u8 = 6;
pub const PERMISSION: u8 = 7;
const USED: u8 = 8;

// Of a borrow. The first two hold within its own range.
const SIMPLE: u8 = 1; // it has no cells, and its ancestors could read when it was made
const WRITABLE: u8 = 2; // and none of them began as `FROZEN`
/// It stems from a pointer from an integer, whose parent counts as the root. Stacked Borrows leaves
/// this flag clear.
pub const GUESS: u8 = 4;
const NOT_FREEZE: u8 = 16; // outside its range it has the permission of its cells
const NESTED: u8 = 32; // all older protected borrows are its ancestors
const STRAYED: u8 = 64; // while protected, it has been used outside its range
const REPEATED: u8 = 128; // it stands for several shared borrows

// Of a borrow at one byte, in `Extra::flags`.
const WAS_USED: u8 = 1;
const WAS_READ_BY_ANOTHER: u8 = 2;
const WAS_WRITTEN: u8 = 4;

/// How many frozen borrows are told where that happened.
const MOST_TOLD: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Local,
    Foreign,
    Unknown,
}

#[inline(always)]
pub fn begin(mut root: Tag) {
    (root.permission, root.flags, root.jump) = (UNIQUE, SIMPLE | WRITABLE, root);
    root.jump_bits = 0;
}

/// The first ancestor of `tag`, or itself, that is no newer than `other`.
#[inline(always)]
fn climb(mut tag: Tag, other: Tag) -> Tag {
    let limit = other.serial;
    while tag.serial > limit {
        tag = if tag.jump.serial >= limit { tag.jump } else { tag.parent };
    }
    tag
}

#[inline(always)]
pub fn is_ancestor(ancestor: Tag, tag: Tag) -> bool {
    climb(tag, ancestor) == ancestor
}

#[inline(always)]
fn common_ancestor(mut left: Tag, mut right: Tag) -> Tag {
    while left != right {
        left = climb(left, right);
        right = climb(right, left);
    }
    left
}

/// It and its ancestors.
pub fn lineage(tag: Tag) -> impl Iterator<Item = Tag> {
    core::iter::successors(Some(tag), |tag| (tag.role != Role::Root).then_some(tag.parent))
}

/// The permission that a borrow began with at a byte. It lowers `until` to where that changes.
pub fn initial(tag: Tag, at: usize, until: &mut usize) -> u8 {
    let (is_cell, end) = match tag.covers(at, at + 1) {
        _ if !tag.has(NOT_FREEZE) => return tag.permission,
        true => tag.cells().at(tag.low, at),
        false => (true, if at < tag.low { tag.low } else { usize::MAX }),
    };
    *until = end.min(*until).min(if at < tag.high { tag.high } else { usize::MAX });
    if is_cell { tag.in_cells } else { tag.permission }
}

fn flags_at(tag: Tag, at: usize, until: &mut usize) -> u8 {
    let Some(flags) = tag.rare().and_then(|rare| rare.flags.as_ref()) else { return 0 };
    let (&found, end) = flags.at(at);
    *until = end.min(*until);
    found
}

fn add_flag(mut tag: Tag, flag: u8, low: usize, high: usize) {
    let flags = tag.rare_mut().flags.get_or_insert(RangeMap::new(0));
    flags.update(EVERYWHERE, low, high, |&old, _, _| (old & flag == 0).then_some(old | flag));
}

/// The permission of a borrow that the last write, at `time`, was not local to.
pub fn after_foreign_write(tag: Tag, time: u64, at: usize, until: &mut usize) -> u8 {
    match initial(tag, at, until) {
        first if tag.serial > time || first == CELL => first,
        RESERVED_CELL if flags_at(tag, at, until) & WAS_WRITTEN == 0 => RESERVED_CELL,
        _ => DISABLED,
    }
}

/// A borrow's permission at a byte, leaving out what its protector adds.
pub fn permission(tag: Tag, state: &State, at: usize, until: &mut usize) -> u8 {
    if let Some(listed) = guesses::listed(tag, state) {
        listed
    } else if state.writer.role == Role::Note || !is_ancestor(tag, state.writer) {
        after_foreign_write(tag, state.time, at, until)
    } else if initial(tag, at, until) == CELL {
        CELL
    } else if is_ancestor(tag, state.top) {
        UNIQUE
    } else {
        FROZEN
    }
}

/// The permission after a local access, which must be allowed.
pub fn after_local(block: Block, tag: Tag, old: u8, state: &State, writing: bool) -> u8 {
    let new = SETTINGS.local[writing as usize][0][old as usize];
    match old {
        _ if new != NOTHING => new,
        FROZEN => refuse(block, writing, ONLY_READS, tag.ended_at),
        _ => refuse(block, writing, HAS_ENDED, state.site.or(tag.ended_at)),
    }
}

/// What an access means to the protected borrows. It comes before the bytes' states change.
#[inline(always)]
pub fn mind_protectors(
    block: Block,
    (low, high): (usize, usize),
    writing: bool,
    is_simple: bool,
    relation: impl Fn(Tag) -> Relation,
) {
    for tag in super::protected(block) {
        let is_reader = tag.permission == FROZEN;
        let is_concerned = tag.overlaps(low, high) || tag.has(STRAYED);
        if is_simple && !is_concerned && !tag.has(NESTED) {
            continue;
        }
        match relation(tag) {
            Relation::Local if is_simple && !block.has_conflicts => {
                if tag.has(NESTED) {
                    break;
                }
            }
            Relation::Local => use_protected(block, tag, low, high, writing),
            Relation::Foreign if is_concerned && (writing || !is_reader) => {
                pass_protected(block, tag, low, high, writing);
            }
            _ => {}
        }
    }
}

#[inline(never)]
fn use_protected(block: Block, mut tag: Tag, low: usize, high: usize, writing: bool) {
    if !tag.covers(low, high) && !tag.has(REPEATED) {
        tag.flags |= STRAYED;
        add_flag(tag, WAS_USED, low, high);
    }
    let mut at = low;
    while at < high && writing {
        let mut until = high;
        let is_conflicted = flags_at(tag, at, &mut until) & WAS_READ_BY_ANOTHER != 0;
        if is_conflicted && SETTINGS.local[1][1][CONFLICTED as usize] == NOTHING {
            let complaint =
                "uses an argument whose memory another pointer has read during the call";
            refuse(block, true, complaint, tag.ended_at);
        }
        at = until;
    }
}

#[inline(never)]
fn pass_protected(mut block: Block, mut tag: Tag, mut at: usize, high: usize, writing: bool) {
    while at < high {
        let (&state, end) = block.states.at(at);
        let bounds = [tag.low, tag.high, end].into_iter().filter(|&bound| bound > at);
        let mut until = bounds.fold(high, usize::min);
        let is_used = tag.covers(at, at + 1) || flags_at(tag, at, &mut until) & WAS_USED != 0;
        let old = permission(tag, &state, at, &mut until) | if is_used { USED } else { 0 };
        match SETTINGS.foreign[writing as usize][1][old as usize] {
            NOTHING => refuse(block, writing, MEETS_ARGUMENT, Site::NONE),
            new if new & PERMISSION == CONFLICTED => {
                add_flag(tag, WAS_READ_BY_ANOTHER, at, until);
                (block.has_conflicts, tag.ended_at) = (true, frames::site());
            }
            _ => {}
        }
        at = until;
    }
}

#[inline(always)]
fn relation_to(tag: Tag) -> impl Fn(Tag) -> Relation {
    move |other| if is_ancestor(other, tag) { Relation::Local } else { Relation::Foreign }
}

/// Whether a `SIMPLE` borrow and its ancestors can still read a byte of its range.
#[inline(always)]
fn is_unharmed(tag: Tag, state: &State) -> bool {
    state.writer.role != Role::Note && (state.time < tag.serial || is_ancestor(tag, state.writer))
}

/// The state after a read through `tag`, if that changes it.
#[inline(always)]
fn after_read(tag: Tag, state: &State) -> Option<State> {
    let top = common_ancestor(tag, state.top);
    (top != state.top).then(|| {
        let frozen = lineage(state.top).take_while(|&each| each != top).take(MOST_TOLD);
        frozen.for_each(|mut each| each.ended_at = frames::site());
        State { top, ..*state }
    })
}

#[inline(always)]
pub fn written_by(tag: Tag) -> State {
    let mut block = tag.block;
    block.last_write = tags::serial();
    State { top: tag, writer: tag, time: tags::serial(), site: frames::site() }
}

/// A `SIMPLE` borrow read all its range when it was made. Only what is newer can need that again.
#[inline(always)]
pub fn read(block: Block, tag: Tag, low: usize, high: usize) {
    if !(tag.has(SIMPLE) && tag.covers(low, high)) {
        return access(block, tag, low, high, false);
    }
    for other in super::protected(block).filter(|other| other.permission != FROZEN) {
        if other.serial <= tag.serial {
            break;
        } else if other.overlaps(low, high) || other.has(STRAYED) {
            pass_protected(block, other, low, high, false);
        }
    }
    if block.last_write >= tag.serial {
        read_after_writes(block, tag, low, high);
    }
}

fn read_after_writes(mut block: Block, tag: Tag, low: usize, high: usize) {
    let (whole, mut is_plain) = (block.bounds(), true);
    let runs = block.states.update(whole, low, high, |state, _, _| {
        is_plain &= is_unharmed(tag, state);
        if is_plain && state.time >= tag.serial { after_read(tag, state) } else { None }
    });
    if !is_plain {
        access(block, tag, low, high, false);
    } else if runs > MANY_RUNS {
        merge(block, low, high);
    }
}

/// Keeps only what is true of all these bytes, which have just been read.
#[cold]
fn merge(block: Block, low: usize, high: usize) {
    let mut merged = *block.states.at(low).0;
    block.states.visit(low, high, |state, _, _| {
        merged.writer = common_ancestor(merged.writer, state.writer);
        merged.top = if state.top.serial > merged.top.serial { state.top } else { merged.top };
        merged.time = merged.time.min(state.time).min(merged.writer.serial);
    });
    merged.top = common_ancestor(merged.top, merged.writer);
    block.set_state(low, high, merged);
}

pub fn write(block: Block, tag: Tag, low: usize, high: usize) {
    let mut is_plain = tag.has(WRITABLE) && tag.covers(low, high);
    if is_plain {
        block.states.visit(low, high, |state, _, _| {
            is_plain &= is_unharmed(tag, state)
                && (state.top == state.writer
                    || common_ancestor(tag, state.writer).serial <= state.top.serial);
        });
    }
    if !is_plain {
        return access(block, tag, low, high, true);
    }
    mind_protectors(block, (low, high), true, true, relation_to(tag));
    block.set_state(low, high, written_by(tag));
}

/// Any access at all, by the tables.
#[inline(never)]
fn access(block: Block, tag: Tag, low: usize, high: usize, writing: bool) {
    if tag == Tag::NONE || tag.has(GUESS) {
        return guesses::access(block, tag, low, high, writing, &|_| false);
    }
    let mut at = low;
    while at < high {
        let (&state, end) = block.states.at(at);
        let mut until = end.min(high);
        if state.writer.role == Role::Note {
            guesses::access(block, tag, at, until, writing, &|_| false);
        } else {
            check_lineage(block, tag, &state, at, &mut until, writing);
            mind_protectors(block, (at, until), writing, false, relation_to(tag));
            if let Some(new) = if writing { Some(written_by(tag)) } else { after_read(tag, &state) }
            {
                block.set_state(at, until, new);
            }
        }
        at = until;
    }
}

fn check_lineage(
    block: Block,
    tag: Tag,
    state: &State,
    at: usize,
    until: &mut usize,
    writing: bool,
) {
    let (wrote, active) = (common_ancestor(tag, state.writer), common_ancestor(tag, state.top));
    let mut time = state.time;
    if !tag.covers(at, *until) {
        // A call that wrote here could have done so again at its very end.
        for each in lineage(state.writer).take_while(|&each| each != wrote) {
            if each.stamp != 0 && initial(each, at, until) != CELL {
                time = time.max(each.serial + each.stamp as u64);
            }
        }
    }
    let mut activates_cells = false;
    for each in lineage(tag).take_while(|&each| each != active) {
        let old = match each.serial <= wrote.serial {
            true if initial(each, at, until) == CELL => CELL,
            true => FROZEN,
            false => after_foreign_write(each, time, at, until),
        };
        after_local(block, each, old, state, writing);
        activates_cells |= writing && old == RESERVED_CELL;
    }
    if activates_cells {
        for each in lineage(tag).take_while(|&each| each != active) {
            if initial(each, at, &mut { *until }) == RESERVED_CELL {
                add_flag(each, WAS_WRITTEN, at, *until);
            }
        }
    }
}

#[inline(always)]
pub fn borrow(request: &Request, parent: Tag) -> Tag {
    let Request { block, low, high, permission, cells, .. } = *request;
    let mut is_guarded = low < high;
    if cells.is_none() {
        if low < high {
            read(block, parent, low, high);
            races::access(block, low, high, Event::Borrow);
        }
    } else {
        is_guarded = read_around_cells(request, parent);
    }
    let is_repeated = permission == FROZEN
        && request.repeats(parent)
        && parent.has(NOT_FREEZE) != request.is_freeze
        && !parent.has(GUESS | STRAYED);
    let mut tag = parent;
    if is_repeated {
        tag.flags |= REPEATED;
    } else {
        tag = add_child(request, parent);
    }
    if request.protector != Protector::None {
        let newest = block.protected;
        if tag.protectors == 0 {
            let is_nested = newest == Tag::NONE || (newest.has(NESTED) && is_ancestor(newest, tag));
            tag.flags = tag.flags & !NESTED | if is_nested { NESTED } else { 0 };
        }
        super::protect(request, tag, true, is_guarded);
    }
    tag
}

/// Gives whether a protector would cover any byte.
#[inline(never)]
fn read_around_cells(request: &Request, parent: Tag) -> bool {
    let Request { block, low, high, .. } = *request;
    let pieces = request.cells.pieces(low, low, high);
    let mut is_guarded = false;
    for (low, high, _) in pieces.filter(|piece| !piece.2 || request.in_cells != CELL) {
        is_guarded = true;
        if !request.is_an_access() {
            break;
        }
        read(block, parent, low, high);
        races::access(block, low, high, Event::Borrow);
    }
    is_guarded
}

#[inline(always)]
fn add_child(request: &Request, source: Tag) -> Tag {
    let Request { block, low, high, .. } = *request;
    let parent = if source == Tag::NONE { block.root } else { source };
    let mut tag = Tag::new(block, Role::Borrow, parent, low, high);
    (tag.permission, tag.in_cells) = (request.permission, request.in_cells);
    tag.set_cells(request.cells);
    // Jumps of 1, 3, 7 and so on reach any ancestor in few steps (Myers, 1983).
    if parent.jump_bits == parent.jump.jump_bits {
        (tag.jump, tag.jump_bits) = (parent.jump.jump, parent.jump_bits.saturating_add(1));
    }
    tag.flags = if request.is_freeze { 0 } else { NOT_FREEZE };
    if source == Tag::NONE || parent.has(GUESS) {
        tag.flags |= GUESS;
    } else if request.cells.is_none() {
        let is_writable =
            request.permission == RESERVED && parent.has(WRITABLE) && parent.covers(low, high);
        tag.flags |= SIMPLE | if is_writable { WRITABLE } else { 0 };
    }
    tag
}

/// Its protector has ended.
#[inline(always)]
pub fn release(mut tag: Tag) {
    tag.stamp = u32::try_from(tags::serial() - tag.serial).unwrap_or(u32::MAX);
}
