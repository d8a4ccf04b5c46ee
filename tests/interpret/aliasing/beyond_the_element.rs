static GRADES: [u8; 2] = [1, 2];

fn main() {
    let first: *const u8 = &GRADES[0];
    let _second = unsafe { *first.add(1) }; //~ ERROR does not cover this memory
}
