#[no_mangle]
static SEAM: u8 = 1;

mod declared {
    extern "C" {
        pub fn SEAM();
    }
}

fn main() {
    unsafe { declared::SEAM() } //~ ERROR `SEAM` is called, but it is a static
}
