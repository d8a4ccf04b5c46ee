// A variable of each kind of type. At each `// gdb:` line the test stops, and runs those commands.
#![allow(unused)]
use std::fmt::Debug;
use std::future::Future;
use std::hint::black_box;
use std::marker::PhantomData;
use std::num::NonZero;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

static DEPTH: u32 = 400;
static mut SEAMS: [i16; 3] = [-1, 0, 1];

#[derive(Debug, Clone, Copy)]
struct Point { x: i32, y: i64 }
struct Metres(f32, u8);
struct Marker;
struct Holder<T, const N: usize> { items: [T; N], unit: PhantomData<T> }
#[repr(C, packed)]
struct Packed { flag: u8, count: u32 }
union Bits { whole: u32, halves: [u16; 2] }
struct Chain { link: u8, next: Option<Box<Chain>> }
struct Tail<T: ?Sized> { head: u8, rest: T }
struct Nest<T>(T, Option<*const Nest<(T, T)>>);

#[derive(Clone, Copy)]
enum Ore { Iron, Tin = 7 }
#[repr(i8)]
enum Slope { Down = -1, Level, Up }
enum Shape { Dot, Circle(f64), Block { wide: u16, high: u16 } }
enum Niched { First, Letter(char, u8), Last }
enum Lone { Only(u8) }

fn primitives() {
    let (yes, letter, unit) = (true, 'é', ());
    let (tiny, short, int, long, word) = (-8_i8, -16_i16, -32_i32, -64_i64, -1_isize);
    let (byte, half, unsigned, big, size) = (200_u8, 16_u16, 32_u32, u64::MAX, 9_usize);
    let (single, double) = (1.5_f32, -2.25_f64);
    black_box(0); // gdb: info locals; whatis letter; whatis size; p DEPTH; p SEAMS
    black_box((&DEPTH, &raw const SEAMS));
}

fn records() {
    let point = Point { x: 1, y: -2 };
    let metres = Metres(2.5, 3);
    let marker = Marker;
    let tuple = (1_u8, 2.5_f64, (true, 'x'));
    let array = [[1, 2], [3, 4]];
    let empty: [u8; 0] = [];
    let holder = Holder { items: [point; 2], unit: PhantomData };
    let packed = Packed { flag: 1, count: 70000 };
    let bits = Bits { whole: 0x0002_0001 };
    let nest = Nest(1_u8, None);
    black_box(0); // gdb: info locals; p (tuple.2).1; p holder.items[1].y; whatis holder; ptype Metres
}

fn enums() {
    let (ore, slope) = (Ore::Tin, Slope::Down);
    let (dot, circle, block) = (Shape::Dot, Shape::Circle(0.5), Shape::Block { wide: 3, high: 4 });
    let (first, letter, last) = (Niched::First, Niched::Letter('q', 5), Niched::Last);
    let lone = Lone::Only(6);
    let (some, none) = (Some(7_u32), None::<u32>);
    let (nested, inner_none, outer_none) = (Some(Some(true)), Some(None::<bool>), None::<Option<bool>>);
    let (counted, zero) = (NonZero::new(9_u16), NonZero::new(0_u16));
    let failed: Result<u8, Ore> = Err(Ore::Iron);
    black_box(0); // gdb: info locals; p block.high; p circle.0; ptype Shape; ptype Ore
}

fn doubled(value: i32) -> i32 { value * 2 }

fn pointers() {
    let mut point = Point { x: 5, y: 6 };
    let numbers = [10, 20, 30];
    let (text, slice) = ("ore", &numbers[1..]);
    let (shared, raw) = (&numbers[0], &raw mut point);
    let boxed = Box::new(Point { x: 7, y: 8 });
    let boxed_slice: Box<[u16]> = Box::new([1, 2]);
    let chain = Chain { link: 1, next: Some(Box::new(Chain { link: 2, next: None })) };
    let object: &dyn Debug = &point;
    let sendable: Box<dyn Fn(u8) -> u8 + Send> = Box::new(|byte| byte);
    let tail: &Tail<[u8]> = &Tail { head: 1, rest: [2, 3] };
    let function: fn(i32) -> i32 = doubled;
    black_box(0); // gdb: p text; p slice[1]; p slice.length; p *shared; p (*raw).y; p *boxed; p boxed.x
    black_box(0); // gdb: p *chain.next.0; p *object; p tail.length; p boxed_slice.length; p doubled(21)
    black_box(0); // gdb: whatis slice; whatis raw; whatis boxed; whatis object; whatis sendable; whatis function
}

impl Point {
    fn moved<T: Into<i64>>(&self, by: T, (far, _): (bool, u8)) -> i64 {
        black_box(0); // gdb: p *self; p by; p far; whatis by
        self.y + by.into()
    }
}

macro_rules! with_twice {
    ($name:ident = $value:expr) => {
        let hidden = $value;
        let $name = hidden * 2;
    };
}

fn scopes() {
    let level = 1;
    let level = black_box(level + 1); // gdb: info locals
    {
        let level = "inner";
        black_box(0); // gdb: p level
    }
    let late = 3; // gdb: info locals
    match Some(late) {
        Some(found) => {
            black_box(0); // gdb: p found
        }
        other => {}
    }
    if let Some(depth) = Some(level) && let [deeper] = [depth + 10] {
        black_box(0); // gdb: p depth; p deeper
    }
    for turn in 40..41 {
        black_box(0); // gdb: p turn; p iter
    }
    let Some(kept) = Some(late) else { return };
    with_twice!(twice = kept);
    black_box(0); // gdb: p kept; p twice; p turn
}

fn closures() {
    let (mut total, point, owned) = (1, Point { x: 2, y: 3 }, [4_u64; 4]);
    let mut add = |step: i32| {
        total += step + point.x;
        black_box(0); // gdb: p total; p step; p point__x
    };
    add(10);
    let moved = move || {
        black_box(owned); // gdb: p owned
    };
    moved(); // gdb: p moved
}

async fn dig(start: u32) -> u32 {
    let kept = start + 1;
    let mut is_first = true;
    std::future::poll_fn(|_| if std::mem::take(&mut is_first) { Poll::Pending } else { Poll::Ready(()) }).await;
    let fresh = kept * 2;
    black_box(fresh) // gdb: p start; p kept; p fresh; p is_first
}

fn futures() {
    let mut future = pin!(dig(20));
    let mut context = Context::from_waker(Waker::noop());
    let waiting = future.as_mut().poll(&mut context);
    let done = future.as_mut().poll(&mut context); // gdb: p waiting; p (*future.pointer).kept
    black_box(0); // gdb: p done
}

fn main() {
    primitives();
    records();
    enums();
    pointers();
    Point { x: 1, y: 2 }.moved(3_u8, (true, 0));
    scopes();
    closures();
    futures();
}
