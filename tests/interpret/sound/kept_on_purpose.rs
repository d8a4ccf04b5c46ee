// Neither a static root nor what it leads to is a leak.
extern "Rust" {
    fn miri_static_root(start: *const u8);
}

fn main() {
    let kept = Box::into_raw(Box::new(vec![1, 2]));
    unsafe { miri_static_root(kept.cast()) };
}
//@ sanitizer: differs
