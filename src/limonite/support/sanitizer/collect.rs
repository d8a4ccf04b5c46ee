//! Collecting the tags that no pointer has any more.
//!
//! Tags are looked for in the marks of live blocks, and in whatever on a thread's stack or in its
//! registers looks like one. A dead borrow is cut out of its chain, and its children move up.
//!
//! Invariant: it runs only at a `threads::tick`, when the run-time itself holds no tag. The time
//! until the next collection is in proportion to the work of this one.

use alloc::{vec, vec::Vec};

use crate::aliasing::endings::Endings;
use crate::blocks::Block;
use crate::frames::PASSED;
use crate::marks::{self, Mark, Shadow};
use crate::records::{Model, SETTINGS};
use crate::tags::{self, Role, Tag};
use crate::{Global, outside, threads};

const LEAST_CREDIT: usize = 3000;
const MARKS_PER_TAG: usize = 32; // which take about as long to look at as a tag to make

/// How many more tags may be made before the next collection.
pub static CREDIT: Global<i64> = Global::new(LEAST_CREDIT as i64);

#[inline(always)]
pub fn spend(amount: usize) {
    CREDIT.set(CREDIT.get() - amount as i64);
}

struct Collection {
    is_kept: Vec<bool>,
    kept: Vec<Tag>,
    serials: Vec<u64>, // of those, in order; empty until they are needed
    work: usize,       // in marks
}

impl Collection {
    #[inline(always)]
    fn keep(&mut self, tag: Tag) {
        if self.is_kept.get(tag.0 as usize) == Some(&false) && tag.exists() {
            self.is_kept[tag.0 as usize] = true;
            self.kept.push(tag);
        }
    }

    fn keep_all(&mut self, marks: &[Mark]) {
        self.work += marks.len();
        let mut last = 0;
        for &mark in marks {
            if mark >> 3 != last {
                last = mark >> 3;
                self.keep(Tag::of(mark as Shadow));
            }
        }
    }

    fn keep_words(&mut self, start: usize, end: usize) {
        self.keep_all(marks::view(
            start as *const Mark,
            end.saturating_sub(start) / size_of::<Mark>(),
        ));
    }

    fn find_roots(&mut self, blocks: &[Block]) {
        let passed = PASSED.as_mut()[..64].as_ptr_range();
        self.keep_words(passed.start as usize, passed.end as usize);
        for thread in threads::all() {
            thread.held.iter().for_each(|held| self.keep(held.tag));
            thread.statics.iter().for_each(|&root| self.keep(root));
            for segment in &thread.segments {
                let registers = segment.registers.as_ptr_range();
                self.keep_words(registers.start as usize, registers.end as usize);
                self.keep_words(segment.bottom, segment.top);
            }
        }
        for block in blocks {
            self.keep(block.root);
            block.extra.iter().flat_map(|extra| &extra.exposed).for_each(|&tag| self.keep(tag));
            if block.has_pointers {
                self.keep_all(marks::view(block.marks, block.size));
            }
        }
        let mut next = 0;
        while let Some(&tag) = self.kept.get(next) {
            next += 1;
            self.keep(tag.block.root);
            match (tag.role, &tag.extra) {
                (Role::Note, Some(note)) => self.keep_all(&note.marks),
                // A member of a group needs its level; see `aliasing::stacked`.
                (Role::Borrow, _) if SETTINGS.model == Model::Stacked && tag.permission != 0 => {
                    self.keep(tag.parent)
                }
                _ => {}
            }
        }
    }

    /// The tag itself if it stays, or else its nearest ancestor that does.
    fn heir(&self, tag: Tag) -> Tag {
        let mut heir = tag;
        while !self.is_kept[heir.0 as usize] && heir.role == Role::Borrow {
            heir = heir.parent;
        }
        let mut skipped = tag;
        while skipped != heir {
            skipped = core::mem::replace(&mut skipped.parent, heir);
        }
        heir
    }

    /// The least time that means the same to every borrow that stays. More runs are then equal.
    fn round(&mut self, time: u64) -> u64 {
        if self.serials.is_empty() {
            self.serials = self.kept.iter().map(|tag| tag.serial).collect();
            self.serials.sort_unstable();
        }
        self.serials[..self.serials.partition_point(|&serial| serial <= time)]
            .last()
            .copied()
            .unwrap_or(0)
    }

    fn tidy_endings(&mut self, endings: &mut Endings) {
        if let Some(stamps) = endings.stamps.as_mut().filter(|stamps| stamps.is_large()) {
            self.work +=
                MARKS_PER_TAG * stamps.rewrite(|stamp| stamp.time = self.round(stamp.time));
        }
    }

    fn tidy_block(&mut self, mut block: Block) {
        let rounds = block.states.is_large() && SETTINGS.model == Model::Tree;
        let runs = block.states.rewrite(|state| {
            (state.top, state.writer) = (self.heir(state.top), self.heir(state.writer));
            if state.writer.role == Role::Note
                && let Some(note) = &mut { state.writer }.extra
            {
                note.listing.retain(|entry| self.is_kept[entry.0.0 as usize]);
            }
            self.keep(state.writer);
            if rounds {
                state.time = self.round(state.time);
            }
        });
        self.work += MARKS_PER_TAG * (runs - 1);
        if let Some(readers) = &mut block.readers {
            self.tidy_endings(readers);
        }
    }
}

#[inline(never)]
pub fn run() {
    outside::note_registers(threads::current());
    let roots = tags::all().filter(|tag| tag.role == Role::Root).map(|root| root.block);
    let blocks: Vec<Block> = roots.filter(|block| block.is_live || block.is_visible).collect();
    let mut collection = Collection {
        is_kept: vec![false; tags::count()],
        kept: Vec::new(),
        serials: Vec::new(),
        work: 0,
    };
    collection.find_roots(&blocks);
    for index in 0..collection.kept.len() {
        let mut tag = collection.kept[index];
        if tag.role == Role::Borrow && tag.block.is_live {
            (tag.parent, tag.jump) = (collection.heir(tag.parent), collection.heir(tag.jump));
        }
        if let Some(extra) = &mut tag.extra {
            collection.tidy_endings(&mut extra.members);
        }
    }
    for &block in blocks.iter().filter(|block| block.is_live) {
        collection.tidy_block(block);
    }
    outside::NEWLY_EXPOSED.as_mut().retain(|root| root.block.is_live);
    tags::sweep(|tag| collection.is_kept[tag.0 as usize]);
    // The next sweep will go over all the records, however few are in use.
    let credit = collection.kept.len() + collection.work / MARKS_PER_TAG;
    CREDIT.set(credit.max(tags::count() / 4).max(LEAST_CREDIT) as i64);
}
