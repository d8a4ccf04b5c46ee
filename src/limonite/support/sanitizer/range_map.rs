//! A value for each address of a range, kept as runs of equal values.
//!
//! Invariant: changing a few bytes moves at most one leaf's runs, however many there are in all.

use alloc::{vec, vec::Vec};
use core::{mem, slice};

const LARGEST_LEAF: usize = 96;

/// A read of more runs than this may merge them, so that the next is quick.
pub const MANY_RUNS: usize = 64;

pub type Bounds = (usize, usize);
pub const EVERYWHERE: Bounds = (0, usize::MAX);

#[derive(Clone)]
pub struct Run<V> {
    start: usize,
    value: V,
}

/// The first run starts at 0 and the last has no end, so a map need not know what it covers.
pub enum RangeMap<V> {
    One(V),
    Few(Vec<Run<V>>),
    Many(Vec<Vec<Run<V>>>),
}

use RangeMap::*;

#[inline(always)]
fn run_at<V>(runs: &[Run<V>], at: usize) -> usize {
    if runs.len() > 8 {
        return runs.partition_point(|run| run.start <= at) - 1;
    }
    runs.iter().rposition(|run| run.start <= at).unwrap_or(0)
}

fn leaf_at<V>(leaves: &[Vec<Run<V>>], at: usize) -> usize {
    leaves.partition_point(|leaf| leaf[0].start <= at) - 1
}

fn end_of_leaf<V>(leaves: &[Vec<Run<V>>], index: usize) -> usize {
    leaves.get(index + 1).map_or(usize::MAX, |next| next[0].start)
}

impl<V: Clone + PartialEq> RangeMap<V> {
    pub const fn new(value: V) -> Self {
        One(value)
    }

    /// The value at an address, and where its run ends.
    #[inline(always)]
    pub fn at(&self, at: usize) -> (&V, usize) {
        if let One(value) = self { (value, usize::MAX) } else { self.search(at) }
    }

    #[inline(never)]
    fn search(&self, at: usize) -> (&V, usize) {
        let (runs, end) = match self {
            One(value) => return (value, usize::MAX),
            Few(runs) => (runs, usize::MAX),
            Many(leaves) => {
                let index = leaf_at(leaves, at);
                (&leaves[index], end_of_leaf(leaves, index))
            }
        };
        let index = run_at(runs, at);
        (&runs[index].value, runs.get(index + 1).map_or(end, |next| next.start))
    }

    /// Shows each run between two addresses, with the part of it that lies there.
    #[inline(always)]
    pub fn visit(&self, mut low: usize, high: usize, mut visit: impl FnMut(&V, usize, usize)) {
        while low < high {
            let (value, end) = self.at(low);
            visit(value, low, end.min(high));
            low = end;
        }
    }

    /// As `visit`, where `change` gives a new value or `None`. Gives the number of runs.
    #[inline(always)]
    pub fn update(
        &mut self,
        whole: Bounds,
        mut low: usize,
        high: usize,
        mut change: impl FnMut(&V, usize, usize) -> Option<V>,
    ) -> usize {
        let mut count = 0;
        while low < high {
            let (value, end) = self.at(low);
            let end = end.min(high);
            if let Some(new) = change(value, low, end) {
                self.set(whole, low, end, new);
            }
            (low, count) = (end, count + 1);
        }
        count
    }

    /// Gives every address this value.
    #[inline(always)]
    pub fn reset(&mut self, value: V) {
        match self {
            One(old) => *old = value,
            _ => *self = One(value),
        }
    }

    /// Nothing outside `whole` will be asked about, so no run need be kept for it.
    #[inline(always)]
    pub fn set(&mut self, whole: Bounds, low: usize, high: usize, value: V) {
        let low = if low == whole.0 { 0 } else { low };
        let high = if high == whole.1 { usize::MAX } else { high };
        if low == 0 && high == usize::MAX {
            self.reset(value)
        } else {
            self.set_part(low, high, value)
        }
    }

    fn set_part(&mut self, low: usize, high: usize, value: V) {
        match self {
            One(old) if *old == value => {}
            One(old) => {
                let mut runs = Vec::with_capacity(4);
                if low != 0 {
                    runs.push(Run { start: 0, value: old.clone() });
                }
                runs.push(Run { start: low, value });
                if high != usize::MAX {
                    runs.push(Run { start: high, value: old.clone() });
                }
                *self = Few(runs);
            }
            Few(runs) => {
                set_in_leaf(runs, usize::MAX, low, high, value);
                if let [only] = &runs[..] {
                    *self = One(only.value.clone());
                } else if runs.len() > LARGEST_LEAF {
                    let upper = runs.split_off(LARGEST_LEAF / 2);
                    *self = Many(vec![mem::take(runs), upper]);
                }
            }
            Many(leaves) => {
                set_in_leaves(leaves, low, high, value);
                if let [only] = &mut leaves[..] {
                    *self = Few(mem::take(only));
                }
            }
        }
    }

    /// Changes every value, and joins the runs that are then equal. Gives their number.
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut V)) -> usize {
        let leaves = match self {
            One(value) => {
                change(value);
                return 1;
            }
            Few(runs) => slice::from_mut(runs),
            Many(leaves) => &mut leaves[..],
        };
        for runs in leaves.iter_mut() {
            runs.iter_mut().for_each(|run| change(&mut run.value));
            runs.dedup_by(|next, run| next.value == run.value);
        }
        let count = leaves.iter().map(Vec::len).sum();
        if let Many(leaves) = self {
            leaves.dedup_by(|next, runs| absorb(runs, next));
            if let [only] = &mut leaves[..] {
                *self = Few(mem::take(only));
            }
        }
        if let Few(runs) = self
            && let [only] = &runs[..]
        {
            *self = One(only.value.clone());
        }
        count
    }

    pub fn is_uniform(&self) -> bool {
        matches!(self, One(_))
    }

    pub fn is_large(&self) -> bool {
        matches!(self, Many(_))
    }
}

/// Moves the runs of `next` to the leaf before it, if both are small.
fn absorb<V: PartialEq>(runs: &mut Vec<Run<V>>, next: &mut Vec<Run<V>>) -> bool {
    let fits = runs.len() + next.len() <= LARGEST_LEAF / 2;
    if fits {
        let continues = runs[runs.len() - 1].value == next[0].value;
        runs.extend(next.drain(..).skip(continues as usize));
    }
    fits
}

fn set_in_leaves<V: Clone + PartialEq>(
    leaves: &mut Vec<Vec<Run<V>>>,
    low: usize,
    high: usize,
    value: V,
) {
    let (first, last) = (leaf_at(leaves, low), leaf_at(leaves, high - 1));
    let end = end_of_leaf(leaves, last);
    if first < last {
        let rest = leaves.drain(first + 1..=last).last();
        leaves[first].extend(rest.into_iter().flatten());
    }
    set_in_leaf(&mut leaves[first], end, low, high, value);
    if leaves[first].len() > LARGEST_LEAF {
        let half = leaves[first].len() / 2;
        let upper = leaves[first].split_off(half);
        leaves[first].shrink_to_fit();
        leaves.insert(first + 1, upper);
    } else if first > 0
        && let [before, runs] = &mut leaves[first - 1..=first]
        && absorb(before, runs)
    {
        leaves.remove(first);
    }
}

/// The leaf ends at `end`.
fn set_in_leaf<V: Clone + PartialEq>(
    runs: &mut Vec<Run<V>>,
    end: usize,
    low: usize,
    high: usize,
    value: V,
) {
    let mut first = run_at(runs, low);
    let mut last = first;
    while last + 1 < runs.len() && runs[last + 1].start < high {
        last += 1;
    }
    if high < runs.get(last + 1).map_or(end, |next| next.start) && runs[last].value != value {
        runs.insert(last + 1, Run { start: high, value: runs[last].value.clone() });
    } else if runs.get(last + 1).is_some_and(|next| next.value == value) {
        last += 1;
    }
    // The runs from `first` to `last` now end where the new one does.
    if runs[first].start < low && runs[first].value != value {
        first += 1;
        if first > last {
            return runs.insert(first, Run { start: low, value });
        }
        runs[first].start = low;
    } else if first > 0 && runs[first - 1].value == value {
        first -= 1;
    }
    runs[first].value = value;
    if first < last {
        runs.drain(first + 1..=last);
    }
}
