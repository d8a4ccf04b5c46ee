// What a type alias repeats is one lifetime, even where an annotation leaves it out.
type Twins<'a> = (&'a u8, &'a u8);
type Both<T> = (T, T);
type Apart<'a, 'b> = (&'a u8, &'b u8);

fn elided(short: &u8, long: &'static u8) -> &'static u8 {
    let (first, _second): Twins = (long, short);
    first //~ ERROR lifetime may not live long enough
}

fn within_an_argument(short: &u8, long: &'static u8) -> &'static u8 {
    let pair: Both<&u8> = (long, short);
    pair.0 //~ ERROR lifetime may not live long enough
}

fn inferred(short: &u8, long: &'static u8) -> &'static u8 {
    let (first, _second): Both<_> = (long, short);
    first //~ ERROR lifetime may not live long enough
}

fn unrelated(short: &u8, long: &'static u8) -> &'static u8 {
    let (first, _second): Apart = (long, short);
    first
}

fn separate_annotations(short: &u8, long: &'static u8) -> &'static u8 {
    let (_, ref _near): Twins = (short, short);
    let (first, _): Twins = (long, long);
    first
}

fn main() {}
