fn main() {
    let _sum = unsafe { 100_i8.unchecked_add(28) }; //~ ERROR `unchecked_add` overflows
}
