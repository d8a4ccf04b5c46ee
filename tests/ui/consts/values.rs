//@ check-pass
// Each assertion is evaluated at compile time.
use std::cell::Cell;
use std::mem::{self, MaybeUninit};

const fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
const _: () = assert!(gcd(1071, 462) == 21);
const _: () = assert!(-7 / 2 == -3 && -7 % 2 == -1 && (-128i8 >> 2) == -32);
const _: () = assert!(u128::MAX.count_ones() == 128 && 0x12u16.swap_bytes() == 0x1200);
const _: () = assert!(300.7f32 as u8 == 255 && f64::NAN as i32 == 0 && (0.1 + 0.2) != 0.3);
const _: () = assert!(16_777_217u32 as f32 == 16_777_216.0 && 2.5f64.round() == 3.0);
const _: () = assert!(matches!(u8::from_str_radix("7f", 16), Ok(127)));
const _: () = assert!(matches!(std::str::from_utf8(b"ore\xff"), Err(_)));

const SQUARES: [usize; 6] = {
    let mut table = [0; 6];
    let mut index = 0;
    while index < table.len() {
        table[index] = index * index;
        index += 1;
    }
    table
};
const _: [(); 25] = [(); SQUARES[5]];

const _: () = {
    let (mut near, mut far) = ((&1, "one"), (&2, "three"));
    mem::swap(&mut near, &mut far);
    let mut slot = MaybeUninit::<Option<&str>>::uninit();
    slot.write(Some(near.1));
    assert!(*far.0 == 1 && unsafe { slot.assume_init() }.unwrap().len() == 5);
};

struct Tailed<T: ?Sized>(u8, T);
const TAILED: &Tailed<dyn Send> = &Tailed(1, 7u64);
const _: () = assert!(size_of_val(TAILED) == 16 && TAILED.0 == 1);

#[repr(u8)]
enum Grade {
    Poor = 40,
    Fair = Grade::Poor as u8 + 2,
    Rich,
}
const _: () = assert!(Grade::Rich as u8 == 43);

struct Ring(&'static Ring, u8);
static FIRST: Ring = Ring(&SECOND, 1);
static SECOND: Ring = Ring(&FIRST, 2);
static READ: u8 = FIRST.0.0.0.1;

// Sizes and offsets, as rustc gives them.
enum Shape {
    Point,
    Line(bool, u32),
    Label(u16),
}
const _: () = assert!(size_of::<Option<Option<bool>>>() == 1 && size_of::<Shape>() == 8);
const _: () = assert!(size_of::<Option<String>>() == 24 && size_of::<Option<Cell<&u8>>>() == 16);
const _: () = assert!(size_of::<Result<u32, std::convert::Infallible>>() == 4);
struct Mixed(u8, u32, u16);
const _: () = assert!(size_of::<Mixed>() == 8 && mem::offset_of!(Mixed, 0) == 6);

fn main() {}
