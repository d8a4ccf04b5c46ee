// Written lifetimes bind, also under a `ref` and in code that cannot run.
fn lasting<T: 'static>() {}

fn unreachable<'a>() {
    return;
    lasting::<&'a u8>(); //~ ERROR may not live long enough
}
fn under_ref<'a>(mut pair: (fn(&'a u8), u8)) {
    let (ref mut call, _): (fn(&'static u8), u8) = pair; //~ ERROR may not live long enough
    *call = |_| {};
}

struct Cart<'a>(*const &'a u8);
unsafe impl Send for Cart<'static> {}
fn send(_: impl Send) {}
fn sent<'a>(carts: Vec<Cart<'a>>) {
    send(carts); //~ ERROR E0521
}

impl<'a> Cart<'a> {
    fn own(self: &Cart<'a>) {}
    fn other<'b>(self: &Cart<'b>) {} //~ ERROR E0308
}

fn main() {}
