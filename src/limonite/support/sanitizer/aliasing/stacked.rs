//! Stacked Borrows, without the stacks.
//!
//! A byte's stack is a chain of `UNIQUE` borrows, its levels, each with a group of `SHARED_WRITE`
//! borrows just above it, and then the `READ_ONLY` ones. So a byte need only name its top level,
//! whose `parent` is the next. Any other borrow has its level as its `parent`. A write ends all of
//! a group or none, and all the readers, so each of those sets is an `Endings`.
//!
//! Invariant: a level that a read has ended may stay in the chain, for the sake of its group.

use super::{HAS_ENDED, MEETS_ARGUMENT, ONLY_READS, Protector, Request, State, refuse};
use crate::blocks::Block;
use crate::pool::boxed;
use crate::races::{self, Event};
use crate::range_map::Bounds;
use crate::records::Site;
use crate::tags::{Role, Tag};
use crate::{Global, collect, frames};

// The interpreter's permissions.
pub const UNIQUE: u8 = 0;
pub const SHARED_WRITE: u8 = 1;
pub const READ_ONLY: u8 = 2;

const LONG_CHAIN: usize = 8;

const POPPED: u8 = 1; // from the chain of some byte
const DISABLED: u8 = 2; // at some byte, by a read that left it in the chain
pub const HAD_WEAK_PROTECTOR: u8 = 8; // of a root: on a `UNIQUE` borrow of its block

/// Whether it is of a group or a reader, and so needs its level.
#[inline(always)]
pub fn is_member(tag: Tag) -> bool {
    tag.permission != UNIQUE && tag.role == Role::Borrow
}

#[inline(always)]
fn level_of(tag: Tag) -> Tag {
    if is_member(tag) { tag.parent } else { tag }
}

#[inline(always)]
fn require_cover(block: Block, tag: Tag, low: usize, high: usize, writing: bool) {
    if !tag.covers(low, high) {
        refuse(
            block,
            writing,
            "uses a pointer whose borrow does not cover this memory",
            Site::NONE,
        );
    }
}

/// All but whether its level is in the chain, for a tag that may write these bytes.
#[inline(always)]
fn require_unended(block: Block, tag: Tag, low: usize, high: usize, writing: bool) {
    let mut level = level_of(tag);
    let endings = match level != tag {
        true => level.extra.as_mut().map(|extra| &mut extra.members),
        false => tag.has(DISABLED).then(|| &mut level.rare_mut().own),
    };
    if let Some(all) = endings
        && let Some(site) = all.ended(tag.serial, low, high)
    {
        refuse(block, writing, HAS_ENDED, site);
    }
}

#[inline(always)]
fn require_reader(mut block: Block, tag: Tag, low: usize, high: usize) {
    if let Some(readers) = &mut block.readers
        && let Some(site) = readers.ended(tag.serial, low, high)
    {
        refuse(block, false, HAS_ENDED, site);
    }
}

fn is_in_chain(level: Tag, mut top: Tag) -> bool {
    while top.serial > level.serial {
        top = top.parent;
    }
    top == level
}

/// An access that ends the levels above `level`, run by run.
struct Uncovering {
    level: Tag,
    whole: Bounds,
    writing: bool,
    number: u32, // never 0
}

static UNCOVERINGS: Global<u32> = Global::new(1);

/// Gives the new top of some bytes.
#[inline(always)]
fn pop(block: Block, access: &Uncovering, top: Tag, low: usize, high: usize) -> Tag {
    let Uncovering { level, writing, .. } = *access;
    let (mut above, mut new_top, mut steps) = (top, level, 0);
    let site = frames::site();
    while above.serial > level.serial {
        if above.stamp == access.number {
            new_top = if !writing && new_top == level { above } else { new_top };
            above = level;
            break;
        } else if above.protectors != 0 && is_in_chain(level, above) {
            refuse(block, writing, MEETS_ARGUMENT, Site::NONE);
        }
        if !writing && (new_top != level || has_group(above, (low, high))) {
            new_top = if new_top == level { above } else { new_top };
            disable(above, low, high);
        } else {
            (above.flags, above.ended_at) = (above.flags | POPPED, site);
        }
        (above, steps) = (above.parent, steps + 1);
    }
    if above != level {
        refuse(block, writing, HAS_ENDED, level.ended_at);
    }
    if steps > LONG_CHAIN || new_top != level {
        collect::burden(steps / 4 + 1); // dead borrows may be what makes it slow
    }
    if steps > LONG_CHAIN {
        stamp_chain(access, top);
    }
    new_top
}

#[inline(always)]
fn has_group(level: Tag, (low, high): Bounds) -> bool {
    level.extra.as_ref().is_some_and(|extra| extra.members.may_overlap(low, high))
}

/// The next runs may share most of a long chain, as a recursion over a slice leaves them. They can
/// stop at a level with this access's stamp: it and those below it have ended at all its bytes.
#[cold]
fn stamp_chain(access: &Uncovering, mut above: Tag) {
    while above != access.level && above.stamp != access.number {
        if !access.writing {
            disable(above, access.whole.0, access.whole.1);
        }
        above.stamp = access.number;
        above = above.parent;
    }
}

fn disable(mut level: Tag, low: usize, high: usize) {
    let (serial, start, end, is_first) =
        (level.serial, level.low, level.high, !level.has(DISABLED));
    level.flags |= DISABLED;
    let own = &mut level.rare_mut().own;
    if is_first {
        own.admit(serial, start, end);
    }
    own.end(low, high);
}

/// Ends the levels above `level`. After a write, the caller sets the new top.
#[inline(never)]
fn uncover(mut block: Block, level: Tag, low: usize, high: usize, writing: bool) {
    let (whole, this) = (block.bounds(), block);
    UNCOVERINGS.set(UNCOVERINGS.get().wrapping_add(2));
    let access = Uncovering { level, whole: (low, high), writing, number: UNCOVERINGS.get() };
    block.states.update(whole, low, high, |state, low, high| {
        let top = pop(this, &access, state.top, low, high);
        (!writing && top != state.top).then_some(State { top, ..*state })
    });
}

/// An access through a tag that may write these bytes. Afterwards `new` is on top, if it is given.
#[inline(always)]
fn use_level(mut block: Block, tag: Tag, low: usize, high: usize, writing: bool, new: Option<Tag>) {
    require_unended(block, tag, low, high, writing);
    let (mut level, this) = (level_of(tag), block);
    let (state, end) = block.states.at(low);
    let is_on_top = state.top == level && high <= end;
    if !is_on_top {
        uncover(block, level, low, high, writing);
    }
    if writing {
        if new.is_some() || !is_on_top {
            let top = new.unwrap_or(level);
            block.set_state(low, high, State { top, ..State::untouched(this.root) });
        }
        if tag.permission == UNIQUE
            && let Some(extra) = &mut level.extra
        {
            extra.members.end(low, high);
        }
        if let Some(readers) = block.readers.as_mut().filter(|all| all.may_overlap(low, high)) {
            readers.end(low, high);
            spare_protected_readers(this, low, high);
        }
    }
}

#[inline(always)]
fn spare_protected_readers(block: Block, low: usize, high: usize) {
    for reader in super::protected(block).filter(|reader| reader.overlaps(low, high)) {
        let mut pieces =
            reader.cells().pieces(reader.low, low.max(reader.low), high.min(reader.high));
        if pieces.any(|(_, _, is_cell)| !is_cell) {
            refuse(block, true, MEETS_ARGUMENT, Site::NONE);
        }
    }
}

#[inline(always)]
pub fn read(block: Block, tag: Tag, low: usize, high: usize) {
    if tag == Tag::NONE {
        through_integer(block, low, high, false);
        return;
    }
    require_cover(block, tag, low, high, false);
    if tag.permission != READ_ONLY {
        use_level(block, tag, low, high, false, None);
    } else if tag.cells().is_none() {
        require_reader(block, tag, low, high);
    } else {
        read_around_cells(block, tag, low, high);
    }
}

#[inline(never)]
fn read_around_cells(block: Block, tag: Tag, low: usize, high: usize) {
    for (low, high, is_cell) in tag.cells().pieces(tag.low, low, high) {
        match is_cell {
            true => use_level(block, tag, low, high, false, None),
            false => require_reader(block, tag, low, high),
        }
    }
}

#[inline(always)]
fn require_writer(block: Block, tag: Tag, low: usize, high: usize) {
    require_cover(block, tag, low, high, true);
    if tag.permission == READ_ONLY {
        require_cells(block, tag, low, high);
    }
}

fn require_cells(block: Block, tag: Tag, low: usize, high: usize) {
    for (low, high, _) in tag.cells().pieces(tag.low, low, high).filter(|piece| !piece.2) {
        match block.readers.as_ref().and_then(|all| all.at(tag.serial, low).0) {
            Some(site) if low < high => refuse(block, true, HAS_ENDED, site),
            _ => refuse(block, true, ONLY_READS, Site::NONE),
        }
    }
}

pub fn write(block: Block, tag: Tag, low: usize, high: usize) {
    if tag == Tag::NONE {
        through_integer(block, low, high, true);
        return;
    }
    require_writer(block, tag, low, high);
    use_level(block, tag, low, high, true, None);
}

#[inline(never)]
fn require_in_chain(block: Block, level: Tag, low: usize, high: usize) {
    block.states.visit(low, high, |state, _, _| {
        if !is_in_chain(level, state.top) {
            refuse(block, true, HAS_ENDED, level.ended_at);
        }
    });
}

/// A `SHARED_WRITE` borrow is no access, and joins its parent's group rather than going on top.
#[inline(always)]
fn join(block: Block, parent: Tag, new: Tag, low: usize, high: usize) {
    require_writer(block, parent, low, high);
    require_unended(block, parent, low, high, true);
    let mut level = level_of(parent);
    if level.has(POPPED) {
        require_in_chain(block, level, low, high);
    }
    if level.permission == UNIQUE {
        level.extra().members.admit(new.serial, low, high);
    }
}

#[cold]
pub fn refuse_constant(request: &Request) {
    if request.low < request.high {
        super::violation(request.block, "", "read-only memory is borrowed mutably").raise();
    }
}

/// Gives `Tag::NONE` if the pointer is to stay one from an integer.
#[inline(always)]
pub fn borrow(request: &Request, parent: Tag) -> Tag {
    let Request { mut block, low, high, permission, .. } = *request;
    if parent == Tag::NONE {
        return borrow_from_integer(request);
    }
    let is_repeated = permission != UNIQUE && request.repeats(parent) && low < high;
    let mut tag = parent;
    if !is_repeated {
        tag = Tag::new(block, Role::Borrow, level_of(parent), low, high);
        tag.permission = permission;
        tag.set_cells(request.cells);
        if low == high {
            return tag;
        }
    }
    let mut is_guarded = permission != SHARED_WRITE;
    match permission {
        UNIQUE => {
            require_writer(block, parent, low, high);
            use_level(block, parent, low, high, true, Some(tag));
            races::access(block, low, high, Event::MutableBorrow);
            if request.protector == Protector::Weak {
                block.root.flags |= HAD_WEAK_PROTECTOR;
            }
        }
        SHARED_WRITE => join(block, parent, tag, low, high),
        _ if request.cells.is_none() => {
            read(block, parent, low, high);
            races::access(block, low, high, Event::Borrow);
        }
        _ => is_guarded = borrow_around_cells(request, parent, tag),
    }
    if permission == READ_ONLY && is_guarded && !is_repeated {
        boxed(&mut block.readers).admit(tag.serial, low, high);
    }
    if request.protector != Protector::None && is_guarded {
        super::protect(request, tag, permission == READ_ONLY, true);
    }
    tag
}

/// Gives whether any byte is outside the cells.
#[inline(never)]
fn borrow_around_cells(request: &Request, parent: Tag, tag: Tag) -> bool {
    let Request { block, low, high, .. } = *request;
    if request.cells.at(low, low) >= (true, high) {
        join(block, parent, tag, low, high);
        return false;
    }
    if !request.is_an_access() {
        require_cover(block, parent, low, high, false);
        let mut level = level_of(parent);
        if level.permission == UNIQUE && tag != parent {
            level.extra().members.admit(tag.serial, low, high);
        }
        return request.cells.pieces(low, low, high).any(|piece| !piece.2);
    }
    let mut is_guarded = false;
    for (low, high, is_cell) in request.cells.pieces(low, low, high) {
        if is_cell {
            join(block, parent, tag, low, high);
        } else {
            read(block, parent, low, high);
            races::access(block, low, high, Event::Borrow);
            is_guarded = true;
        }
    }
    is_guarded
}

/// How high a tag is in a byte's stack, if it allows the access, and up to where that holds.
fn height(block: Block, tag: Tag, at: usize, writing: bool) -> (Option<u64>, usize) {
    if !tag.covers(at, at + 1) {
        return (None, if at < tag.low { tag.low } else { usize::MAX });
    }
    let (is_cell, end) = tag.cells().at(tag.low, at);
    let (level, (state, run_end)) = (level_of(tag), block.states.at(at));
    let is_reader = tag.permission == READ_ONLY && !is_cell;
    let (endings, height) = if is_reader {
        (block.readers.as_deref(), (!writing).then_some(u64::MAX))
    } else {
        let endings = match level == tag {
            true => level.rare().map(|it| &it.own),
            false => level.extra.as_ref().map(|it| &it.members),
        };
        (endings, is_in_chain(level, state.top).then_some(2 * level.serial + (level != tag) as u64))
    };
    let (ended, stamp_end): (Option<Site>, _) =
        endings.map_or((None, usize::MAX), |all| all.at(tag.serial, at));
    (height.filter(|_| ended.is_none()), tag.high.min(end).min(run_end).min(stamp_end))
}

/// The topmost exposed borrow that would do, which ends the fewest others.
fn choose(block: Block, at: usize, high: usize, writing: bool) -> (Tag, usize) {
    let (mut best, mut end) = ((None, Tag::NONE), high);
    for &tag in block.extra.iter().flat_map(|extra| &extra.exposed) {
        let (height, until) = height(block, tag, at, writing);
        (best, end) = (if height > best.0 { (height, tag) } else { best }, end.min(until));
    }
    if best.0.is_none() {
        super::none_exposed(block, writing);
    }
    (best.1, end)
}

/// Gives the borrow that it stood for, if that was the same throughout.
#[inline(never)]
fn through_integer(block: Block, mut low: usize, high: usize, writing: bool) -> Option<Tag> {
    let mut only = None;
    while low < high {
        let (tag, end) = choose(block, low, high, writing);
        if writing {
            write(block, tag, low, end)
        } else {
            read(block, tag, low, end)
        }
        only = Some(if only.is_none_or(|other| other == tag) { tag } else { Tag::NONE });
        low = end;
    }
    only.filter(|&tag| tag != Tag::NONE)
}

/// A new member of a group has no known place, since the real parent may be a lower one.
#[inline(never)]
fn borrow_from_integer(request: &Request) -> Tag {
    let Request { block, low, high, permission, .. } = *request;
    if permission == SHARED_WRITE || !request.cells.is_none() {
        return Tag::NONE;
    }
    match through_integer(block, low, high, permission == UNIQUE) {
        Some(parent) => borrow(request, parent),
        None => Tag::NONE,
    }
}
