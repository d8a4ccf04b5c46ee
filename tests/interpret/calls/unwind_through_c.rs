extern "C-unwind" fn collapse() {
    std::panic::resume_unwind(Box::new(()))
}

fn main() {
    let quiet: extern "C" fn() = unsafe { std::mem::transmute(collapse as extern "C-unwind" fn()) };
    quiet(); //~ ERROR a panic unwinds out of a call with the ABI "C"
}
