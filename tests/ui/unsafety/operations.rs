// Unsafe operations need an `unsafe` block, which also covers the closures inside it.
union Bits { float: f32, int: u32 }
static mut COUNT: u8 = 0;
unsafe fn risky() {}

fn safe(mut bits: Bits, pointer: *const u8) {
    bits.int = 1;
    let _ = (&raw const COUNT, &raw const bits.float);
    let _ = unsafe { || *pointer };
}

fn unmarked(mut bits: Bits, pointer: *const u8) {
    risky(); //~ ERROR E0133
    COUNT = 1; //~ ERROR E0133
    bits.int += 1; //~ ERROR E0133
    let Bits { float: _value } = bits; //~ ERROR E0133
    let _ = || *pointer; //~ ERROR E0133
}

#[repr(packed)]
struct Packed(u8, u32);

fn unaligned(packed: Packed) {
    let _ = &packed.0;
    let _ = &packed.1; //~ ERROR E0793
}

fn main() {}
