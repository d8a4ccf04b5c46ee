// A borrow of a constant expression outlives the function that takes it.
use std::cell::Cell;

const NOTHING: Option<Cell<u8>> = None;
const TABLE: &[&[u8]] = &[&[1, 2], &[length("abc")]];

const fn length(text: &str) -> u8 {
    text.len() as u8
}

fn promoted<T>() -> (&'static i32, &'static usize, &'static Option<Cell<u8>>, &'static [u8]) {
    (&(6 * 7 / 2), &size_of::<T>(), &NOTHING, &[[1, 2], [3, 4]][1])
}

fn main() {
    let (number, size, nothing, row) = promoted::<u16>();
    let empty: &'static mut [String] = &mut [];
    assert_eq!((*number, *size, nothing.is_none(), row), (21, 2, true, &[3, 4][..]));
    assert_eq!((empty.len(), TABLE[1][0]), (0, 3));

    // Each evaluation gets a cell of its own.
    for _ in 0..2 {
        let counter = &Cell::new(0);
        assert_eq!(counter.replace(1), 0);
    }
}
