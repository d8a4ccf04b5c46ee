//@ stable
// The allocator parameter is unstable, even if it is left to inference.
use std::collections::HashMap;

fn main() {
    let _bytes: Vec<u8, _> = Vec::new(); //~ ERROR E0658
    let _counts: HashMap<u8, u8, _> = HashMap::new();
}
