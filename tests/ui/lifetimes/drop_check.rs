// A destructor keeps its borrows alive, unless its impl promises not to look at them.
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

struct Inspector<'a>(&'a u8);
impl Drop for Inspector<'_> {
    fn drop(&mut self) {}
}
struct Owner<T>(Box<u8>, PhantomData<T>);

fn owner<T>(_: T) -> Owner<T> { Owner(Box::new(0), PhantomData) }

fn eyepatch() {
    let (_list, _manual, depth);
    depth = 1;
    _list = vec![&depth];
    _manual = ManuallyDrop::new(Inspector(&depth));
}
fn moved_away() {
    let (inspector, depth);
    depth = 1;
    inspector = Inspector(&depth);
    drop(inspector);
}
fn inspected() {
    let (_list, depth);
    depth = 1;
    _list = vec![Inspector(&depth)]; //~ ERROR E0597
}
fn phantom() {
    let (_owner, depth);
    depth = 1;
    _owner = owner(Inspector(&depth)); //~ ERROR E0597
}

fn main() {}
