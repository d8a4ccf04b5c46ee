#[repr(C)]
struct Sample {
    grade: u8,
    mass: u32,
}

fn main() {
    let words = [0_u32; 4];
    let sample = words.as_ptr().wrapping_byte_add(1).cast::<Sample>();
    let _grade = unsafe { (*sample).grade }; //~ ERROR not aligned to 4 bytes
}
