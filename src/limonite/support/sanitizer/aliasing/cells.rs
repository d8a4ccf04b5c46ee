//! Which bytes of a referent are inside an `UnsafeCell`.

use alloc::{boxed::Box, vec::Vec};

use crate::records::Cells;

#[derive(Clone, Copy)]
pub struct CellMap {
    pub cells: Option<&'static Cells>,
    pub limit: usize, // where a tail of any length ends; only padding follows
}

impl PartialEq for CellMap {
    #[inline(always)]
    fn eq(&self, other: &CellMap) -> bool {
        self.cells.map(|cells| cells.digest) == other.cells.map(|cells| cells.digest)
    }
}

impl CellMap {
    pub const NONE: CellMap = CellMap { cells: None, limit: 0 };

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.cells.is_none()
    }

    /// Whether `at` is in a cell of a referent that starts at `base`, and up to where that holds.
    #[inline]
    pub fn at(self, base: usize, at: usize) -> (bool, usize) {
        match self.cells {
            Some(cells) if at - base < self.limit => {
                let (is_cell, end) = find(cells, at - base);
                (is_cell, base + end.min(self.limit))
            }
            _ => (false, usize::MAX),
        }
    }

    /// The runs between two addresses, and whether each is in a cell.
    #[inline(always)]
    pub fn pieces(
        self,
        base: usize,
        mut low: usize,
        high: usize,
    ) -> impl Iterator<Item = (usize, usize, bool)> {
        core::iter::from_fn(move || {
            let (start, (is_cell, end)) = (low, (low < high).then(|| self.at(base, low))?);
            low = end.min(high);
            Some((start, low, is_cell))
        })
    }
}

fn find(cells: &Cells, offset: usize) -> (bool, usize) {
    for run in cells.runs.items() {
        let end = run.offset.saturating_add(run.stride.saturating_mul(run.count));
        if offset < run.offset {
            return (false, run.offset);
        } else if offset < end {
            let Some(inner) = run.inner.get() else { return (true, end) };
            let within = (offset - run.offset) % run.stride;
            let (is_cell, end) = find(inner, within);
            return (is_cell, offset - within + end.min(run.stride));
        }
    }
    (false, usize::MAX)
}

/// A record for a struct whose tail starts at `offset`, which only its vtable could tell.
pub fn joined(head: Option<&Cells>, offset: usize, tail: Option<&Cells>) -> Option<&'static Cells> {
    const HEADER: usize = 2;
    const RUN: usize = 4;
    let parts = [(0, offset, head), (offset, isize::MAX as usize, tail)];
    let parts: Vec<_> =
        parts.iter().filter_map(|&(at, size, cells)| Some((at, size, cells?))).collect();
    if parts.is_empty() {
        return None;
    }
    let words = Box::leak(Box::new([0_usize; HEADER + 2 * RUN]));
    for (index, &(at, size, cells)) in parts.iter().enumerate() {
        let run = &mut words[HEADER + RUN * index..][..RUN];
        let link = (cells as *const Cells as usize).wrapping_sub(&raw const run[RUN - 1] as usize);
        run.copy_from_slice(&[at, size, 1, link]);
        words[0] = words[0].rotate_left(21) ^ (cells.digest as usize).wrapping_add(at);
    }
    words[1] = parts.len();
    Some(unsafe { &*(words.as_ptr() as usize as *const Cells) })
}
