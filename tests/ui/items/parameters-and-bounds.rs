// Defaults, where clauses and receivers are checked even if nothing uses the item.
struct Plain<T: Copy>(T);

struct Crate<T: Copy = String>(T); //~ ERROR E0277
struct Pallet<T = Plain<String>>(T); //~ ERROR E0277
struct Open<T, U: Copy = T>(T, U);

fn unbounded() where Plain<String>: {} //~ ERROR E0277
fn deferred() where for<'a> String: Copy {}
fn twice<'a, 'b, T: From<&'a u8> + From<&'b u8>>() {} //~ ERROR E0283
fn nested<T>() where for<'a> &'a T: for<'b> From<&'b u8> {} //~ ERROR E0316

struct Fixed<I: Iterator<Item = T>, T>(I);
struct Loose<T, U>(T) where U: Iterator<Item = U>; //~ ERROR E0392

struct Handle<T>(T);
impl<T> std::ops::Deref for Handle<T> {
    type Target = T;
    fn deref(&self) -> &T { &self.0 }
}

struct Mine;
impl Mine {
    fn pinned(self: std::pin::Pin<Box<Self>>) {}
    fn handled(self: Handle<Self>) {} //~ ERROR E0658
    fn any<R: std::ops::Deref<Target = Self>>(self: R) {} //~ ERROR E0801
}

trait Dig {
    const DEPTH: u8;
    unsafe fn blast();
    fn ore() -> Option<impl Copy>;
}
impl Dig for Mine {
    const DEPTH: u8 = 0;
    fn blast() {} //~ ERROR E0053
    fn ore() -> u8 { 0 } //~ ERROR E0053
}
fn depth<T: Dig>(_: T::DEPTH) {} //~ ERROR expected a type

type Variadic = fn(u8, ...); //~ ERROR E0045

#[repr(transparent)]
struct Pair(u8, u8); //~ ERROR E0690

fn main() {}
