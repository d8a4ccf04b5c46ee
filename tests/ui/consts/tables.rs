// A long array of literals is laid out at once. It must equal one that is built element by element.

#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(i16)]
enum Grade { Poor = -300, Fair, Rich = 7 }
#[derive(PartialEq, Debug)]
enum Only { One }
#[derive(PartialEq, Debug)]
struct Seam { thin: u8, depth: i64, grade: Grade, name: &'static str }
#[derive(PartialEq, Debug)]
struct Pair(u8, f32);
#[derive(PartialEq, Debug)]
struct Nothing;
#[derive(PartialEq, Debug)]
struct Counted(u8);
static mut DROPS: u32 = 0;
impl Drop for Counted { fn drop(&mut self) { unsafe { DROPS += 1 } } }

macro_rules! long {
    ($a:expr, $b:expr) => {
        [$a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b,
         $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b, $a, $b]
    };
}

macro_rules! check {
    ($ty:ty, $a:expr, $b:expr) => {{
        static STATIC: [$ty; 36] = long!($a, $b);
        const CONSTANT: &[$ty] = &long!($a, $b);
        let local: [$ty; 36] = long!($a, $b);
        let promoted: &'static [$ty] = &long!($a, $b);
        let short: [$ty; 2] = [$a, $b];
        for table in [&STATIC[..], CONSTANT, &local[..], promoted] {
            assert!(table.len() == 36 && table.chunks(2).all(|pair| *pair == short));
        }
    }};
}

fn main() {
    check!(i128, -170141183460469231731687303715884105728, 5);
    check!((char, bool, f64), ('é', true, -0.25), ('\u{10ffff}', false, 1e300));
    check!((u8, u64, u16), (b'x', 1 << 40, 3), (4, 5, 6));
    check!((u8, u64, u16), (b'x', 0xffff_ffff_ffff, 3), (4, 5, 6));
    check!((Grade, Only, Nothing), (Grade::Poor, Only::One, Nothing), (Grade::Fair, Only::One, Nothing));
    check!(Seam, Seam { name: "", grade: Grade::Rich, depth: -9, thin: 1 },
                 Seam { thin: 2, depth: 3, grade: Grade::Poor, name: "héma" });
    check!(Pair, Pair(1, 0.1), Pair(2, -7.0));
    check!((&[u8], &[u8; 2], &std::ffi::CStr), (b"ore", b"ab", c"x"), (&[1], &[2, 3], c""));
    check!(&[(u16, &[&str])], &[], &[(1, &["a", "bc"]), (2, &[])]);
    check!(&&[[u16; 2]; 1], &&[[1, 2]], &&[[3, 4]]);
    check!((), (), ());

    for round in 0..2 {
        let mut fresh = long!(1, 2);
        assert_eq!(fresh[round], round + 1);
        fresh[1] = 9;
        std::hint::black_box(&mut fresh);
    }
    drop(long!(Counted(1), Counted(2)));
    assert_eq!(unsafe { DROPS }, 36);
}
