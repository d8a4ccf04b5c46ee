// The library's types. At each `// gdb:` line the test stops, and runs those commands.
#![allow(unused)]
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::hint::black_box;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

fn main() {
    let text = String::from("limonite");
    let os_text = OsString::from("ochre");
    let list = vec![1_u16, 2, 3];
    let slice = &list[1..];
    let words = vec![Some(String::from("bog")), None];
    let queue = VecDeque::from([4_i8, 5]);
    let map = HashMap::from([("iron", 26_u8)]);
    let set = HashSet::from([50_u32]);
    let no_map: HashMap<u8, u8> = HashMap::new();
    let tree: BTreeMap<u8, i32> = (0..14).map(|key| (key, -i32::from(key))).collect();
    let tree_set = BTreeSet::from(['a', 'b']);
    let (counted, shared) = (Rc::new(6), Arc::new(7));
    let (cell, checked) = (Cell::new(8), RefCell::new(9));
    let count = NonZero::new(10_u8).unwrap();
    black_box(0); // gdb: info locals; whatis map; whatis words
}
