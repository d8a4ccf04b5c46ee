fn main() {
    let pointer: *const u8 = &5;
    let number: [usize; 1] = unsafe { std::mem::transmute(pointer) };
    let back: *const u8 = unsafe { std::mem::transmute(number) };
    let _value = unsafe { *back }; //~ ERROR has no provenance
}
