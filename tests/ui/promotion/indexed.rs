// A borrow of an element of a constant is a borrow into the promoted whole, whatever the index.
const NAMES: [&str; 3] = ["gossan", "ochre", "umber"];

fn name(index: usize) -> &'static &'static str { &NAMES[index] }
fn weight(index: usize) -> &'static u8 { &[2, 3, 5][index] }

fn main() {
    assert_eq!((*name(1), *weight(2)), ("ochre", 5));
}
