fn main() {
    let _order: std::cmp::Ordering = unsafe { std::mem::transmute(9_u8) }; //~ ERROR no variant
}
