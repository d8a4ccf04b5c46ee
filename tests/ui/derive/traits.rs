// Each built-in derive, on each shape of type.
use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Point {
    x: i32,
    #[cfg(any())]
    gone: NoSuchType,
    r#type: char,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Shape<T = u8> {
    #[default]
    Empty,
    Pair(T, T),
    Named { at: Point },
}

#[derive(Clone, Debug, PartialEq, PartialOrd, Hash)]
enum Never {}

#[derive(Debug, Default)]
struct Wide(u8, u8, u8, u8, u8, bool);

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[repr(C, packed)]
struct Packed<T>(u8, T);

#[derive(Clone, Debug)]
struct Head<I: Iterator>(Option<I::Item>);

#[derive(Clone, Copy)]
union Bits {
    word: u16,
}

#[derive(Hash)]
#[allow(dead_code)]
struct Clash<__H>(__H);

// A derive's own variables do not collide with these.
#[allow(non_upper_case_globals, dead_code)]
const other: u8 = 0;

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn main() {
    let at = Point { x: 1, r#type: 'a' };
    assert_eq!(format!("{:?}", Shape::<u8>::Named { at }), "Named { at: Point { x: 1, type: 'a' } }");
    assert_eq!(format!("{:?}", Wide::default()), "Wide(0, 0, 0, 0, 0, false)");
    assert_eq!(Shape::<u8>::default(), Shape::Empty);
    assert_ne!(Shape::Pair(1, 2).clone(), Shape::Pair(1, 3));
    assert!(Shape::Empty < Shape::Pair(0, 0) && Shape::Pair(1, 9) < Shape::Pair(2, 0));
    assert_eq!(at.cmp(&Point { x: 1, r#type: 'b' }), Ordering::Less);
    assert_eq!(Shape::Pair(f32::NAN, 0.0).partial_cmp(&Shape::Pair(1.0, 1.0)), None);
    assert_eq!(hash_of(Shape::Pair(4_u8, 5)), hash_of((1_isize, 4_u8, 5_u8)));
    assert_eq!(format!("{:?}", Packed(1, 2_u64).clone()), "Packed(1, 2)");
    assert_eq!(format!("{:?}", Head::<std::ops::Range<u8>>(Some(3)).clone()), "Head(Some(3))");
    assert_eq!(unsafe { Bits { word: 9 }.clone().word }, 9);
    assert!(None::<Never> == None);
}
