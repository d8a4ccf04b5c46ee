fn main() {
    let seam = Box::new(7_u32); //~ NOTE allocated here
    let dangling: *const u32 = &*seam;
    drop(seam); //~ NOTE freed here
    let _depth = unsafe { *dangling }; //~ ERROR heap memory that has been freed
}
