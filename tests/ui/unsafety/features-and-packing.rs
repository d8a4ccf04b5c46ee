#[target_feature(enable = "avx")]
fn narrow() {}

#[target_feature(enable = "avx2")]
fn wide() {
    narrow(); // `avx2` implies `avx`
    let _: fn() = narrow;
}

#[target_feature(enable = "sse2")]
fn old() {
    wide(); //~ ERROR E0133
}

#[repr(packed)]
struct Packed { weight: u32 }

fn borrow(packed: Packed, pointer: *const Packed) {
    let ref _weight = packed.weight; //~ ERROR E0793
    let _same = &raw const *pointer;
    let _field = &raw const (*pointer).weight; //~ ERROR E0133
}

fn main() {}
