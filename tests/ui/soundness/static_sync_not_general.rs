// A static's type must be `Sync` by an impl that is general enough.
trait At<'a> {}
impl At<'static> for u8 {}
struct Shared<T>(*const T);
unsafe impl<T: for<'a> At<'a>> Sync for Shared<T> {}
static SHARED: Shared<u8> = Shared(std::ptr::null()); //~ ERROR
fn main() {}
