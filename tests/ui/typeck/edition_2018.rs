// Before 2021, closures capture whole variables and arrays iterate by reference.
//@ edition: 2018
#![allow(array_into_iter)]

fn main() {
    let pair = (1_u8, [0_u8; 15]);
    let first = move || pair.0;
    assert_eq!(std::mem::size_of_val(&first), 16);

    let sevens = [7_u8];
    let item: Option<&u8> = sevens.into_iter().next();
    assert_eq!(item, Some(&7));
}
