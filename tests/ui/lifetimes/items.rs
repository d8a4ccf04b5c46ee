// An impl keeps to its trait's lifetimes, and the types in a signature must be able to exist.
trait Pick {
    type Held<'a>;
    fn pick<'a>(&self, from: &'a u8) -> &'a u8;
    fn keep<T>(&self, value: T);
}

struct Pit<T>(T);
impl<U> Pick for Pit<U> {
    type Held<'a> = &'a U; //~ ERROR E0309
    fn pick(&self, from: &'static u8) -> &'static u8 { from } //~ ERROR E0308
    fn keep<T: 'static>(&self, _: T) {} //~ ERROR E0276
}

struct Forever<T>(&'static T); //~ ERROR E0310

struct Guard<'a, 'b>(&'a u8, &'b u8);
impl<'a, 'b: 'a> Drop for Guard<'a, 'b> { //~ ERROR E0367
    fn drop(&mut self) {}
}

fn main() {}
