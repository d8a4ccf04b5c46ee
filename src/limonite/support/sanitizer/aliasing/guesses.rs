//! Tree Borrows for pointers that were made from integers, and may stand for any exposed borrow.
//!
//! After such an access no one borrow is a byte's writer. Its `State` then names a note that lists
//! permissions; a borrow that is not listed took the last write as foreign.
//!
//! Invariant: a permission changes only where every choice of borrow would change it.

use alloc::vec::Vec;

use super::State;
use super::tree::{self, DISABLED, FROZEN, GUESS, PERMISSION, Relation, UNIQUE};
use crate::blocks::Block;
use crate::frames;
use crate::records::SETTINGS;
use crate::tags::{self, Role, Tag};

/// The borrows that an access is surely, and perhaps, local to.
#[derive(Clone)]
struct Locality {
    surely: Vec<Tag>,
    perhaps: Vec<Tag>,
}

impl Locality {
    fn relation(&self, tag: Tag) -> Relation {
        match (self.surely.contains(&tag), self.perhaps.contains(&tag)) {
            (true, _) => Relation::Local,
            (_, true) => Relation::Unknown,
            _ => Relation::Foreign,
        }
    }
}

fn extend_apart(set: &mut Vec<Tag>, others: impl IntoIterator<Item = Tag>) {
    for other in others {
        if !set.contains(&other) {
            set.push(other);
        }
    }
}

pub fn listed(tag: Tag, state: &State) -> Option<u8> {
    let note = state.writer.rare().filter(|_| state.writer.role == Role::Note)?;
    note.listing.iter().find(|entry| entry.0 == tag).map(|entry| entry.1)
}

/// `options` are the exposed borrows that would allow the access. `None` if none can be meant.
fn locality(tag: Tag, options: &[(Tag, Locality)]) -> Option<Locality> {
    let own: Vec<Tag> = if tag == Tag::NONE { Vec::new() } else { tree::lineage(tag).collect() };
    if tag != Tag::NONE && !tag.has(GUESS) {
        return Some(Locality { surely: own.clone(), perhaps: own });
    }
    let made = own.iter().rfind(|each| each.has(GUESS)).map_or(u64::MAX, |first| first.serial);
    // If the first of its line has been collected, any borrow that is older than the rest will do.
    let mut older = options.iter().filter(|option| option.0.serial < made).map(|option| &option.1);
    let mut found = older.next()?.clone();
    for option in older {
        found.surely.retain(|each| option.surely.contains(each));
        extend_apart(&mut found.perhaps, option.perhaps.iter().copied());
    }
    extend_apart(&mut found.surely, own.iter().copied());
    extend_apart(&mut found.perhaps, own);
    Some(found)
}

fn options(
    block: Block,
    state: &State,
    at: usize,
    until: &mut usize,
    writing: bool,
) -> Vec<(Tag, Locality)> {
    let mut options = Vec::new();
    for &tag in block.extra.iter().flat_map(|extra| &extra.exposed) {
        if tree::permission(tag, state, at, until) < if writing { FROZEN } else { DISABLED }
            && let Some(found) = locality(tag, &options)
        {
            options.push((tag, found));
        }
    }
    options
}

/// Through `tag`, which is `Tag::NONE` for a pointer from an integer.
pub fn access(
    mut block: Block,
    tag: Tag,
    mut at: usize,
    high: usize,
    writing: bool,
    spares: &dyn Fn(Tag) -> bool,
) {
    let is_guess = tag == Tag::NONE || tag.has(GUESS);
    while at < high && !(is_guess && (super::is_overexposed(block) || block.is_shared)) {
        let (&state, end) = block.states.at(at);
        let mut until = end.min(high);
        let options =
            if is_guess { options(block, &state, at, &mut until, writing) } else { Vec::new() };
        let found = locality(tag, &options).unwrap_or_else(|| super::none_exposed(block, writing));
        let relation =
            |other: Tag| if spares(other) { Relation::Unknown } else { found.relation(other) };
        let mut concerned = found.perhaps.clone();
        match state.writer.rare().filter(|_| state.writer.role == Role::Note) {
            Some(note) => extend_apart(&mut concerned, note.listing.iter().map(|entry| entry.0)),
            None => extend_apart(&mut concerned, tree::lineage(state.writer)),
        }
        let (mut listing, mut is_changed) = (Vec::new(), writing);
        for mut other in concerned {
            let old = tree::permission(other, &state, at, &mut until);
            let new = match relation(other) {
                Relation::Local => tree::after_local(block, other, old, &state, writing),
                Relation::Foreign => SETTINGS.foreign[writing as usize][0][old as usize],
                Relation::Unknown => old,
            };
            if new != old && new != UNIQUE {
                other.ended_at = frames::site();
            }
            is_changed |= new != old;
            if new != DISABLED || !writing {
                listing.push((other, new & PERMISSION));
            }
        }
        tree::mind_protectors(block, (at, until), writing, false, relation);
        if writing && !is_guess {
            block.set_state(at, until, tree::written_by(tag));
        } else if is_changed {
            // A borrow that is spared need not be listed, so no time may pass for it.
            let time = if writing && !spares(tag) { tags::serial() } else { state.time };
            block.last_write = block.last_write.max(time);
            let site = if writing { frames::site() } else { state.site };
            let mut writer = Tag::note();
            writer.rare_mut().listing = listing;
            let top = block.root;
            block.set_state(at, until, State { top, writer, time, site });
        }
        at = until;
    }
}

/// The call could have repeated its writes at its very end, when fewer borrows may be meant.
pub fn release(block: Block, tag: Tag) {
    let is_below = |other: Tag| {
        tree::is_ancestor(tag, other) || (other.has(GUESS) && other.serial > tag.serial)
    };
    let mut at = tag.low;
    while at < tag.high {
        let (&state, end) = block.states.at(at);
        let mut until = end.min(tag.high);
        let is_written = tree::permission(tag, &state, at, &mut until) == UNIQUE;
        if tree::initial(tag, at, &mut until) != tree::CELL {
            access(block, tag, at, until, is_written, &is_below);
        }
        at = until;
    }
}
