#[derive(Clone, Copy)]
struct Gate {
    numbers: [u8; 3],
    is_open: (bool,),
}

fn main() {
    let bytes = [2_u8; 4];
    let _gate = unsafe { *bytes.as_ptr().cast::<Gate>() }; //~ ERROR 0x2 is not a value of `bool`
}
