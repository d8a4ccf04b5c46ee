extern "C" {
    fn malloc(size: usize) -> *mut u8;
}

fn main() {
    let owned = unsafe { Box::from_raw(malloc(1).cast::<std::mem::MaybeUninit<u8>>()) };
    drop(owned); //~ ERROR C heap memory is freed as heap memory
}
