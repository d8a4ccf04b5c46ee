#[derive(Clone, Copy)]
#[repr(u8)]
enum Find {
    Nothing,
    Nugget(u8, u8, u8),
}

fn main() {
    let copy: Find = unsafe { std::mem::transmute([0_u8; 4]) };
    let _padding = unsafe { *(&raw const copy).cast::<u8>().add(2) }; //~ ERROR uninitialised
}
