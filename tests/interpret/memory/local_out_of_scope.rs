fn main() {
    let dangling = {
        let depth = std::hint::black_box(3_u8); //~ NOTE allocated here
        &raw const depth
    }; //~ NOTE freed here
    let _depth = unsafe { *dangling }; //~ ERROR stack memory that has been freed
}
