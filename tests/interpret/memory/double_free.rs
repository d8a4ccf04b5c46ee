use std::alloc::{Layout, alloc, dealloc};

fn main() {
    unsafe {
        let block = alloc(Layout::new::<u64>());
        dealloc(block, Layout::new::<u64>());
        dealloc(block, Layout::new::<u64>()); //~ ERROR freed twice
    }
}
