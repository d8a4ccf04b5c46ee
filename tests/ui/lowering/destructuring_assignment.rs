// Each place on the left gets its part of the value.
struct Pair(u8, u8);
struct Named {
    first: u8,
    second: u8,
}

fn main() {
    let (mut a, mut b) = (1, 2);
    (a, b) = (b, a);
    assert_eq!((a, b), (2, 1));
    [a, .., b] = [3, 0, 0, 4];
    assert_eq!((a, b), (3, 4));
    Pair(_, a) = Pair(0, 5);
    Named { second: b, .. } = Named { first: 0, second: 6 };
    assert_eq!((a, b), (5, 6));
}
