//! Collecting the tags that no pointer has any more.
//!
//! Tags are looked for in the marks of live blocks, and in whatever on a thread's stack or in its
//! registers looks like one. A dead borrow is cut out of its chain, and its children move up.
//!
//! Nearly all tags die young. So most collections judge only those made since the last one, and
//! look only at what has changed since; the others count as kept until a full collection.
//!
//! Invariant: it runs only at a `threads::tick`, when the run-time itself holds no tag. The time
//! until the next collection of either kind is in proportion to the work of the last.

use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::mem::{replace, take};

use crate::aliasing::{State, endings::Endings, stacked};
use crate::blocks::Block;
use crate::changes::{self, Changes};
use crate::frames::PASSED;
use crate::marks::{self, Mark, POINTER_SIZE, Shadow};
use crate::range_map::MANY_RUNS;
use crate::records::{Model, SETTINGS};
use crate::tags::{self, Role, Tag};
use crate::{Global, outside, races, threads};

const LEAST_CREDIT: usize = 3000; // so few tags stay in the processor's cache
const MARKS_PER_TAG: usize = 8; // which take far less time to look at than a tag to make and use
/// What has grown old may grow by this part of itself between full collections.
const GROWTH_DIVISOR: usize = 4;
/// Or it may triple, if that takes no more tags than this.
const CHEAP_GROWTH: usize = 200_000;

/// How many more tags may be made before the next collection.
pub static CREDIT: Global<i64> = Global::new(LEAST_CREDIT as i64);
/// How many more may grow old before the next full one.
static OLD_CREDIT: Global<i64> = Global::new(LEAST_CREDIT as i64);
/// The serial number of the newest tag at the last collection.
static LAST_SERIAL: Global<u64> = Global::new(0);

#[inline(always)]
pub fn spend(amount: usize) {
    CREDIT.set(CREDIT.get() - amount as i64);
}

/// For what only a full collection is sure to clear away.
#[inline(always)]
pub fn burden(amount: usize) {
    spend(amount);
    OLD_CREDIT.set(OLD_CREDIT.get() - amount as i64);
}

#[derive(Default)]
struct Collection {
    is_full: bool,
    kept: Vec<Tag>, // of those that are being judged
    /// In order: the roots of the blocks whose times are rounded, each with the times that matter.
    times: Vec<(u32, u64)>,
    work: usize, // in marks
}

impl Collection {
    #[inline(always)]
    fn keep(&mut self, mut tag: Tag) {
        if !tag.is_kept {
            tag.is_kept = true;
            self.kept.push(tag);
        }
    }

    /// Any number may be among them.
    fn keep_all(&mut self, marks: &[Mark]) {
        self.work += marks.len();
        let (words, rest) = marks.as_chunks::<POINTER_SIZE>();
        for word in words {
            // Most are of one pointer, or of none.
            let differences = word.iter().fold(0, |all, mark| all | mark ^ word[0]);
            if differences < POINTER_SIZE as Mark {
                self.keep_if_tag(word[0]);
            } else {
                word.iter().for_each(|&mark| self.keep_if_tag(mark));
            }
        }
        rest.iter().for_each(|&mark| self.keep_if_tag(mark));
    }

    #[inline(always)]
    fn keep_if_tag(&mut self, mark: Mark) {
        // Choosing a tag that is always kept costs less than a branch that cannot be foreseen.
        let tag = Tag::of(mark as Shadow);
        self.keep(select_unpredictable((tag.0 as usize) < tags::count(), tag, Tag::NONE));
    }

    fn keep_words(&mut self, start: usize, end: usize) {
        let count = end.saturating_sub(start) / size_of::<Mark>();
        self.keep_all(marks::view(start as *const Mark, count));
    }

    fn search_threads(&mut self) {
        let passed = PASSED.as_mut()[..64].as_ptr_range();
        self.keep_words(passed.start as usize, passed.end as usize);
        for thread in threads::all() {
            self.work += MARKS_PER_TAG;
            if !take(&mut thread.has_run) && !self.is_full {
                continue;
            }
            thread.held.iter().for_each(|held| self.keep(held.tag));
            thread.statics.iter().for_each(|&root| self.keep(root));
            for segment in &thread.segments {
                let registers = segment.registers.as_ptr_range();
                self.keep_words(registers.start as usize, registers.end as usize);
                self.keep_words(segment.bottom, segment.top);
            }
        }
        threads::current().has_run = true;
    }

    fn search_block(&mut self, mut block: Block) {
        block.has_new_marks = false;
        if block.has_pointers {
            self.keep_all(marks::view(block.marks, block.size));
        }
    }

    /// The blocks whose roots are being judged.
    fn search_own_blocks(&mut self) {
        for root in tags::judged(self.is_full) {
            if root.role == Role::Root && (root.block.is_live || root.block.is_visible) {
                let block = root.block;
                self.keep(root);
                block.extra.iter().flat_map(|extra| &extra.exposed).for_each(|&tag| self.keep(tag));
                self.search_block(block);
            }
        }
    }

    fn search_changes(&mut self, changes: &Changes) {
        changes.exposed.iter().for_each(|&tag| self.keep(tag));
        changes.marked.iter().for_each(|&block| self.search_block(block));
        for part in changes.marked_parts.iter().filter(|part| part.block.has_pointers) {
            self.keep_all(marks::view(part.block.marks_at(part.low), part.high - part.low));
        }
    }

    /// Keeps what the kept tags need.
    fn close(&mut self) {
        let mut next = 0;
        while let Some(&tag) = self.kept.get(next) {
            next += 1;
            let mut root = tag.block.root;
            self.keep(root);
            if let Some(note) = tag.rare().filter(|_| tag.role == Role::Note) {
                self.keep_all(&note.marks);
            } else if SETTINGS.model == Model::Stacked && stacked::is_member(tag) {
                let mut level = tag.parent;
                self.keep(level);
                (level.has_members, root.has_members) = (true, true);
            }
        }
    }

    /// Whether it has, or may have, runs that differ only by their times.
    fn is_worth_rounding(&self, block: Block) -> bool {
        match SETTINGS.model {
            Model::Tree => !block.states.is_uniform(),
            _ => block.usable > MANY_RUNS,
        }
    }

    fn gather_times(&mut self, changes: &Changes) {
        if SETTINGS.model != Model::Tree && !self.is_full {
            return;
        }
        let mut times = take(&mut self.times);
        let kept = self.kept.iter().map(|tag| (tag.block, tag.serial));
        // This time stands for those of all the borrows that are not being judged.
        let parts = changes.used_parts.iter().map(|part| &part.block);
        let old = changes.used.iter().chain(parts).map(|&block| (block, LAST_SERIAL.get()));
        for (block, time) in kept.chain(old) {
            if self.is_worth_rounding(block) && times.last() != Some(&(block.root.0, time)) {
                times.push((block.root.0, time));
            }
        }
        times.sort_unstable();
        self.times = times;
    }

    /// An earlier time that means the same to every borrow that stays. More runs are then equal.
    fn round(&self, block: Block, time: u64) -> u64 {
        let end = self.times.partition_point(|&entry| entry <= (block.root.0, time));
        self.times[..end].last().filter(|it| it.0 == block.root.0).map_or(time, |it| it.1)
    }

    fn tidy_endings(&mut self, block: Block, endings: &mut Endings) {
        if let Some(stamps) = endings.stamps.as_mut().filter(|it| self.is_full && it.is_large()) {
            let runs = stamps.rewrite(|stamp| stamp.time = self.round(block, stamp.time));
            self.work += MARKS_PER_TAG * runs;
        }
    }

    #[inline(always)]
    fn tidy_state(&mut self, block: Block, state: &mut State) {
        state.top = heir(state.top);
        if SETTINGS.model == Model::Tree {
            (state.writer, state.time) = (heir(state.writer), self.round(block, state.time));
            if !state.writer.is_kept {
                self.keep(state.writer); // it is a note
                state.writer.rare_mut().listing.retain(|entry| entry.0.is_kept);
            }
        }
    }

    fn tidy_states(&mut self, mut block: Block) {
        let this = block;
        block.has_new_states = false;
        let runs = block.states.rewrite(|state| self.tidy_state(this, state));
        self.work += MARKS_PER_TAG * (runs - 1);
    }

    fn tidy_tag(&mut self, mut tag: Tag) {
        let mut block = tag.block;
        if tag.role == Role::Note {
            return tag.rare_mut().listing.retain(|entry| entry.0.is_kept);
        }
        // Nothing will ask when the members of a set ended, if none of them is left.
        if !tag.has_members && tag.rare().is_none() {
            tag.extra = None;
        }
        if !block.is_live {
            return;
        } else if let Some(extra) = &mut tag.extra {
            self.tidy_endings(block, &mut extra.members);
        }
        if tag.role == Role::Borrow {
            (tag.parent, tag.jump) = (heir(tag.parent), heir(tag.jump));
            return;
        }
        self.tidy_states(block);
        match &mut block.readers {
            Some(readers) if tag.has_members => self.tidy_endings(tag.block, readers),
            readers => *readers = None,
        }
    }

    fn tidy_changes(&mut self, changes: &Changes) {
        changes.used.iter().for_each(|&block| self.tidy_states(block));
        for part in changes.used_parts.iter().filter(|part| part.block.is_live) {
            let (mut block, whole) = (part.block, part.block.bounds());
            block.states.update(whole, part.low, part.high, |old, _, _| {
                let mut new = *old;
                self.tidy_state(part.block, &mut new);
                (new != *old).then_some(new)
            });
        }
    }
}

/// The tag itself if it stays, or else its nearest ancestor that does.
#[inline(always)]
fn heir(tag: Tag) -> Tag {
    let mut heir = tag;
    while !heir.is_kept && heir.role == Role::Borrow {
        heir = heir.parent;
    }
    let mut skipped = tag;
    while skipped != heir {
        skipped = replace(&mut skipped.parent, heir);
    }
    heir
}

#[inline(never)]
pub fn run() {
    outside::note_registers(threads::current());
    let is_full = OLD_CREDIT.get() < 0;
    let changes = changes::since_last_collection();
    if is_full {
        changes.clear();
        tags::all().for_each(|mut tag| (tag.is_kept, tag.has_members) = (false, false));
    }
    let mut collection = Collection { is_full, ..Collection::default() };
    collection.search_threads();
    let work_on_stacks = collection.work;
    collection.search_own_blocks();
    collection.search_changes(changes);
    collection.close();
    collection.gather_times(changes);
    for index in 0..collection.kept.len() {
        collection.tidy_tag(collection.kept[index]);
    }
    collection.tidy_changes(changes);
    changes.clear();
    outside::forget_exposed_dead(is_full);
    tags::sweep(is_full);
    races::forget_recent();
    LAST_SERIAL.set(tags::serial());
    CREDIT.set((work_on_stacks / MARKS_PER_TAG).max(LEAST_CREDIT) as i64);
    if is_full {
        // The next one will go over all the records, however few are in use.
        let size =
            (collection.kept.len() + collection.work / (4 * MARKS_PER_TAG)).max(tags::count() / 8);
        let credit = (2 * size).clamp(LEAST_CREDIT, CHEAP_GROWTH).max(size / GROWTH_DIVISOR);
        OLD_CREDIT.set(credit as i64);
    } else {
        OLD_CREDIT.set(OLD_CREDIT.get() - collection.kept.len() as i64);
    }
}
