// A match guard borrows its bindings, so they may not be misaligned fields.
#[repr(packed)]
struct Packed(u8, u32);
fn large(packed: Packed) -> bool {
    match packed.1 {
        value if value.pow(2) > 1 => true, //~ ERROR E0793
        _ => false,
    }
}
fn main() {}
