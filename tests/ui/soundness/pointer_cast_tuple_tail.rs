// A cast between pointers to objects may not change their lifetimes, whatever holds the object.
trait At<'a> {}
fn in_tuple<'a>(from: *const (u8, dyn At<'a>)) -> *const (u8, dyn At<'static>) {
    from as _ //~ ERROR
}
fn only_auto<'a>(from: *const (dyn Send + 'a)) -> *const (dyn Send + 'static) {
    from as _ //~ ERROR
}
fn main() {}
