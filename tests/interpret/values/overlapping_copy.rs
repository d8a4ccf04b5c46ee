fn main() {
    let mut bytes = [0_u8; 4];
    let start = bytes.as_mut_ptr();
    unsafe { start.copy_to_nonoverlapping(start.add(1), 2) }; //~ ERROR ranges that overlap
}
