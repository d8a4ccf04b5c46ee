// What must hold for every lifetime is not met by something that holds for one.
trait Unary { fn check() {} }
impl<T> Unary for fn(T) {}

trait Reads<'a> {}
fn for_all<T: for<'a> Reads<'a>>() {}
fn outlives_all<T>() where for<'a> T: 'a {}

fn narrow_impl() {
    <fn(u8) as Unary>::check();
    <fn(&u8) as Unary>::check(); //~ ERROR not general enough
}
fn narrow_pointer<'a>(narrow: fn(&'a u8)) {
    let _: fn(&u8) = narrow; //~ ERROR E0308
}
fn narrow_clause<'a, T: Reads<'a>>() {
    for_all::<T>(); //~ ERROR E0277
}
fn short_parameter<T>() {
    outlives_all::<T>(); //~ ERROR does not live long enough
}

fn main() {}
