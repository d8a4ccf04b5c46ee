fn main() {
    let beds = [1_u16, 2, 3];
    let _end = unsafe { beds.as_ptr().add(3) };
    let _past = unsafe { beds.as_ptr().add(4) }; //~ ERROR pointer arithmetic of 8 bytes
}
