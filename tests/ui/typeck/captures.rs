// A closure holds just the places that it uses, by the weakest means that will do.
use std::mem::size_of_val;

struct Wide {
    bytes: [u8; 64],
    name: String,
    count: u8,
}

struct Guarded(u8, [u8; 31]);
impl Drop for Guarded {
    fn drop(&mut self) {}
}

fn call_shared(function: &impl Fn() -> usize) -> usize {
    function()
}

fn main() {
    let mut wide = Wide { bytes: [1; 64], name: String::from("seam"), count: 0 };
    let mut bump = || wide.count += 1;
    let length = || wide.name.len();
    bump();
    assert_eq!(call_shared(&length), 4);

    let only_count = move || wide.count;
    assert_eq!((size_of_val(&only_count), only_count()), (1, 1));
    let indexed = move || wide.bytes[3];
    assert_eq!((size_of_val(&indexed), indexed()), (64, 1));

    let consume = || drop(wide.name);
    assert_eq!(size_of_val(&consume), size_of::<String>());
    consume();

    let ignores = || {
        let _ = wide.bytes;
    };
    assert_eq!(size_of_val(&ignores), 0);

    let guarded = Guarded(7, [0; 31]);
    let copies_field = move || guarded.0;
    assert_eq!((size_of_val(&copies_field), copies_field()), (1, 7));
    assert_eq!(guarded.1.len(), 31);
}
