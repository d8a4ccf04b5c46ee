//! Values that live in Python's objects.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::atomic::{AtomicIsize, Ordering::SeqCst};

/// A place on the plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Eastwards.
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ORIGIN: Point = Point { x: 0, y: 0 };

    pub fn diagonal(at: i32) -> Self {
        Point { x: at, y: at }
    }

    /// Moves it.
    pub fn shift(&mut self, by: Point) -> &mut Self {
        (self.x, self.y) = (self.x + by.x, self.y + by.y);
        self
    }

    pub fn as_pointer(&self) -> *const i32 {
        &self.x
    }

    fn _private(&self) {}
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

pub trait Measured {
    fn size(&self) -> i32;
    fn double(&self) -> i32 {
        self.size() * 2
    }
}

impl Measured for Point {
    fn size(&self) -> i32 {
        self.x + self.y
    }
}

pub type Spot = Point;
pub const UNIT: Point = Point { x: 1, y: 1 };

#[derive(PartialEq)]
pub struct Line(pub Point, pub Point);

pub struct Drawing {
    pub line: Line,
    pub label: String,
    pub marks: Vec<Point>,
}

pub fn push_all(points: &mut [Point]) {
    points.iter_mut().for_each(|point| point.x += 1)
}

pub fn index(points: &[Point]) -> BTreeMap<Point, usize> {
    points.iter().copied().zip(0..).collect()
}

static LIVE: AtomicIsize = AtomicIsize::new(0);

/// How many tokens there are.
pub fn live() -> isize {
    LIVE.load(SeqCst)
}

#[repr(align(256))]
pub struct Token {
    name: String,
}

impl Token {
    pub fn new(name: String) -> Result<Token, Problem> {
        if name.is_empty() {
            return Err(Problem::Unnamed);
        }
        LIVE.fetch_add(1, SeqCst);
        Ok(Token { name })
    }

    pub fn name(&self) -> &str {
        assert_eq!(self as *const Token as usize % 256, 0);
        &self.name
    }

    pub fn consume(self) -> usize {
        self.name.len()
    }

    pub fn absorb(&mut self, other: &Token) {
        self.name += &other.name
    }

    pub fn while_changing(&mut self, then: impl FnOnce()) {
        then()
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.name.chars()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, SeqCst);
        assert!(self.name != "bomb", "it went off");
    }
}

pub fn pass_on(tokens: Vec<(u8, Option<Box<Token>>)>, _then: u8) -> Vec<Token> {
    tokens.into_iter().filter_map(|(_, token)| Some(*token?)).collect()
}

pub fn letters_in(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| token.name.len()).sum()
}

pub fn descend(token: Token, depth: u64) -> u64 {
    let deeper = |depth| std::hint::black_box(descend(Token::new("a".into()).unwrap(), depth));
    depth.checked_sub(1).map_or(0, deeper) + token.consume() as u64
}

trait Echo {
    fn echo(&self, other: &dyn Echo) -> u64;
}

impl Echo for u8 {
    fn echo(&self, other: &dyn Echo) -> u64 {
        std::hint::black_box(other.echo(self))
    }
}

pub fn echo() -> u64 {
    1u8.echo(&2u8)
}

pub struct Purse {
    pub token: Token,
    pub spares: Vec<Token>,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Problem {
    /// It has no name.
    Unnamed = -3,
    None,
}

impl Problem {
    pub fn other(self) -> Problem {
        if self == Problem::Unnamed { Problem::None } else { Problem::Unnamed }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    Empty,
    Circle(Point, i32),
    Square { side: i32 },
}

impl Shape {
    pub fn clear(&mut self) {
        *self = Shape::Empty
    }
}

#[derive(Default)]
pub struct Countdown(u8);

impl Iterator for Countdown {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0 += 1;
        3u8.checked_sub(self.0)
    }
}

pub struct Local {
    _token: Rc<Token>,
}

impl Local {
    pub fn new(token: Token) -> Self {
        Local { _token: Rc::new(token) }
    }

    pub fn touch(&self) {}
}

#[derive(Default)]
pub struct Tally(Cell<u32>);

impl Tally {
    pub fn add(&self, then: impl FnOnce()) -> u32 {
        self.0.set(self.0.get() + 1);
        then();
        self.0.get()
    }
}

pub fn reset(tallies: &[Tally]) {
    tallies.iter().for_each(|tally| tally.0.set(10))
}

#[derive(Clone, Default)]
pub struct Gauge(Cell<u32>);

pub fn raise(gauge: &Option<Gauge>) {
    gauge.iter().for_each(|gauge| gauge.0.set(1))
}

/// When it is dropped, it waits for a thread that does its last job.
pub struct Worker(Option<Box<dyn FnOnce() + Send + Sync>>);

impl Worker {
    pub fn new(last_job: impl FnOnce() + Send + Sync + 'static) -> Worker {
        Worker(Some(Box::new(last_job)))
    }

    pub fn shifts(self) -> impl Iterator<Item = bool> {
        (0..2).map(move |_| self.0.is_some())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let (job, (done, is_done)) = (self.0.take().unwrap(), std::sync::mpsc::channel());
        std::thread::spawn(move || done.send(job()));
        is_done.recv_timeout(std::time::Duration::from_secs(20)).expect("the GIL is free")
    }
}

pub struct Crew {
    pub worker: Worker,
}

/// It is not `Send`, and calls back when it is dropped.
pub struct Farewell(Box<dyn Fn()>);

impl Farewell {
    pub fn new(last_words: Box<dyn Fn()>) -> Farewell {
        Farewell(last_words)
    }
}

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0()
    }
}

pub struct Camp {
    pub token: Token,
    pub local: Local,
}

pub struct Keeper(Box<dyn Fn(i32) -> i32 + Send>);

impl Keeper {
    pub fn new(f: Box<dyn Fn(i32) -> i32 + Send>) -> Keeper {
        Keeper(f)
    }

    pub fn apply(&self, to: i32) -> i32 {
        self.0(to)
    }
}

#[repr(C, packed)]
pub struct Packed {
    pub tag: u8,
    pub at: Point,
}

pub struct Sealed(());
pub enum Void {}

pub struct Stock(pub u8);

impl Stock {
    pub fn __iadd__(&mut self, more: u8) {
        self.0 += more
    }

    pub fn __isub__(&mut self, less: u8) -> Result<(), String> {
        Ok(self.0 = self.0.checked_sub(less).ok_or("too few")?)
    }
}

/// Its frame is larger than what the check of the stack keeps in reserve.
pub fn hoard(depth: u64) -> u8 {
    let mut pile = [1; 700_000];
    std::hint::black_box(&mut pile);
    if depth == 0 { 0 } else { hoard(depth - 1) + pile[depth as usize % 7] }
}
