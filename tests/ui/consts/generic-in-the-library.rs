// The library's generic constants are kept by what they ask of their arguments. Each pair of types
// here agrees in all but the one thing that matters.
use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::mem::needs_drop;
use std::ptr::NonNull;

struct Dropped(#[allow(dead_code)] u64);

impl Drop for Dropped {
    fn drop(&mut self) {}
}

fn first_capacity<T>(item: T) -> usize {
    let mut list = Vec::new();
    list.push(item);
    list.capacity()
}

fn main() {
    assert_eq!(Layout::new::<[u8; 8]>(), Layout::from_size_align(8, 1).unwrap());
    assert_eq!(Layout::new::<u64>(), Layout::from_size_align(8, 8).unwrap());
    assert_eq!(Layout::new::<[u64; 2]>(), Layout::from_size_align(16, 8).unwrap());
    assert_eq!(NonNull::<[u16; 2]>::dangling().addr().get(), 2);
    assert_eq!(NonNull::<u32>::dangling().addr().get(), 4);

    assert_eq!(first_capacity(()), usize::MAX);
    assert_eq!(first_capacity(0u8), 8);
    assert_eq!(first_capacity([0u8; 2]), 4);
    assert_eq!(first_capacity([0u8; 2000]), 1);

    assert_eq!((needs_drop::<u64>(), needs_drop::<Dropped>()), (false, true));
    assert_eq!((type_name::<u64>(), type_name::<i64>()), ("u64", "i64"));
    assert_ne!(TypeId::of::<u64>(), TypeId::of::<i64>());

    assert_eq!([1, 2, 3].as_chunks::<2>().0, [[1, 2]]);
    assert_eq!([1, 2, 3].as_chunks::<3>().0, [[1, 2, 3]]);
}
