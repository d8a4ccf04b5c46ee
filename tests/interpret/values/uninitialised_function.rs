fn main() {
    let _bytes: [u8; 3] = unsafe { std::mem::uninitialized() }; //~ ERROR uninitialised memory
}
