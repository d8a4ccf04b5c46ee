// A pattern reads the discriminant of a `#[non_exhaustive]` enum, even if it has one variant.
enum Closed { Pair(u8, u8) }

#[non_exhaustive]
enum Open { Pair(u8, u8) }

fn main() {
    let mut closed = Closed::Pair(1, 2);
    let Closed::Pair(first, _) = &mut closed;
    let Closed::Pair(_, _) = closed;
    *first = 3;

    let mut open = Open::Pair(1, 2);
    let Open::Pair(first, _) = &mut open;
    let Open::Pair(_, _) = open; //~ ERROR E0503
    *first = 3;
}
