//! A set of borrows that always end together, byte by byte: when they last did, and where.
//!
//! Invariant: a member has ended at a byte if its serial number is at most that byte's time.

use alloc::boxed::Box;

use crate::range_map::{EVERYWHERE, MANY_RUNS, RangeMap};
use crate::records::Site;

#[derive(Clone, Copy)]
pub struct Stamp {
    pub time: u64,
    site: Site,
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Stamp) -> bool {
        self.time == other.time
    }
}

#[derive(Default)]
pub struct Endings {
    // Around all the members that may be left. The two are equal if there are none.
    low: usize,
    high: usize,
    newest: u64,
    latest: u64, // the greatest time of any byte
    floor: u64,  // the least
    floor_site: Site,
    pub stamps: Option<Box<RangeMap<Stamp>>>,
}

impl Endings {
    #[inline(always)]
    pub fn admit(&mut self, serial: u64, low: usize, high: usize) {
        if self.low == self.high {
            (self.low, self.high) = (low, high);
        }
        (self.low, self.high, self.newest) = (self.low.min(low), self.high.max(high), serial);
    }

    #[inline(always)]
    pub fn may_overlap(&self, low: usize, high: usize) -> bool {
        self.low < high && low < self.high
    }

    #[inline(always)]
    pub fn end(&mut self, low: usize, high: usize) {
        if !self.may_overlap(low, high) {
            return;
        }
        self.latest = self.newest;
        if low <= self.low && self.high <= high {
            (self.floor, self.floor_site) = (self.newest, crate::frames::site());
            (self.low, self.high, self.stamps) = (0, 0, None);
        } else {
            self.end_part(low.max(self.low), high.min(self.high));
        }
    }

    fn end_part(&mut self, low: usize, high: usize) {
        let stamp = Stamp { time: self.newest, site: crate::frames::site() };
        let untouched = Stamp { time: 0, site: Site::NONE };
        let stamps = self.stamps.get_or_insert_with(|| Box::new(RangeMap::new(untouched)));
        stamps.set(EVERYWHERE, low, high, stamp);
        crate::collect::burden(stamps.is_large() as usize);
    }

    /// Where the member ended at this byte, if it did, and up to which address that holds.
    pub fn at(&self, serial: u64, at: usize) -> (Option<Site>, usize) {
        match &self.stamps {
            _ if serial <= self.floor => (Some(self.floor_site), usize::MAX),
            Some(stamps) if serial <= self.latest => {
                let (stamp, end) = stamps.at(at);
                ((serial <= stamp.time).then_some(stamp.site), end)
            }
            _ => (None, usize::MAX),
        }
    }

    /// Where the member ended at any of these bytes, if it did.
    #[inline(always)]
    pub fn ended(&mut self, serial: u64, low: usize, high: usize) -> Option<Site> {
        if serial > self.latest { None } else { self.search(serial, low, high) }
    }

    #[inline(never)]
    fn search(&mut self, serial: u64, low: usize, high: usize) -> Option<Site> {
        let (mut at, mut runs) = (low, 0);
        while at < high {
            let (ended, end) = self.at(serial, at);
            if ended.is_some() {
                return ended;
            }
            (at, runs) = (end, runs + 1);
        }
        if let Some(stamps) = self.stamps.as_mut().filter(|_| runs > MANY_RUNS) {
            let mut time = u64::MAX;
            stamps.visit(low, high, |stamp, _, _| time = time.min(stamp.time));
            stamps.set(EVERYWHERE, low, high, Stamp { time, site: stamps.at(low).0.site });
        }
        None
    }
}
