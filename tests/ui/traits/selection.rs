// Where clauses guide inference before impls do, and a lone applicable impl guides it too.
use std::ops::Add;

trait Weigh<T> {
    fn weigh(&self) -> T;
}
struct Ore;
impl Weigh<u16> for Ore {
    fn weigh(&self) -> u16 { 300 }
}

fn widen<T: Into<u64>>(value: T) -> u32 {
    value.into().count_ones()
}

fn double<T: Add<Output = T> + Copy>(value: T) -> T {
    value + value
}

trait Describe {
    fn describe() -> &'static str;
}
impl Describe for for<'a> fn(&'a u8) {
    fn describe() -> &'static str { "higher-ranked" }
}
#[allow(coherence_leak_check)]
impl<T> Describe for fn(T) {
    fn describe() -> &'static str { "plain" }
}

fn main() {
    assert_eq!(Ore.weigh().leading_zeros(), 7);
    assert_eq!(widen(7u8), 3);
    assert_eq!(double(2.5), 5.0);
    assert_eq!(<fn(&u8)>::describe(), "higher-ranked");
    assert_eq!(<fn(&'static u8)>::describe(), "plain");
}
