// What gdb shows wrongly, or not at all, in a build by rustc 1.95.
#![allow(unused)]
use std::hint::black_box;

#[repr(i16)]
enum Signed { Low(u8) = -300, High(u8) = 300 }
enum Never {}

macro_rules! twice {
    ($value:expr) => {{
        let hidden = $value;
        black_box(hidden * 2) // gdb: p hidden; p late
    }};
}

fn first(large: [u64; 5]) -> u64 {
    black_box(0);
    large[0] // gdb: p large
}

fn main() {
    let (low, sure, wide) = (Signed::Low(1), Ok::<u8, Never>(8), Some(9_u128));
    first([5; 5]); // gdb: info locals
    let late = 3;
    match Some(late) {
        Some(found)
            if black_box(found) > 2 => // gdb: p found
        {
            black_box(0); // gdb: p found
        }
        _ => {}
    }
    if let Some(depth) = Some(late) && depth > 0 {
        twice!(depth);
    }
    black_box(0); // gdb: p depth; p hidden
}
