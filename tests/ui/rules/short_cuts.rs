// Each program is wrong in a way that some short cut must not hide.

//--- a derived method needs its field's trait at every lifetime
struct Name<'a>(&'a str);
impl Clone for Name<'static> {
    fn clone(&self) -> Self { Name(self.0) }
}
#[derive(Clone)]
struct Person<'a> {
    name: Name<'a>, //~ ERROR E0521
}
fn main() {}

//--- a derived method needs its field's outlives bounds
struct Slot<T>(T);
impl<T: 'static> Default for Slot<T> {
    fn default() -> Self { loop {} }
}
#[derive(Default)]
struct Shelf<T> {
    slot: Slot<T>, //~ ERROR E0310
}
fn main() {}

//--- a derived method cannot copy from a packed field that is not Copy
#[derive(PartialEq)]
struct Text(String);
#[derive(PartialEq)]
#[repr(packed)]
struct Packed {
    text: Text, //~ ERROR E0507
}
fn main() {}

//--- an attribute does not make an impl derived
struct Owned(String);
#[automatically_derived]
impl Clone for Owned {
    fn clone(&self) -> Self { Owned(self.0) } //~ ERROR E0507
}
fn main() {}

//--- an impl inside a field's type is not derived
struct Owned(String);
#[derive(Debug)]
struct Bytes([u8; {
    impl Clone for Owned {
        fn clone(&self) -> Self { Owned(self.0) } //~ ERROR E0507
    }
    1
}]);
fn main() {}

//--- a call proves what its arguments' types imply
fn stretch<'a, 'b>(_: Option<&'a &'b ()>, value: &'b u8) -> &'a u8 { value }
fn extend(value: &u8) -> &'static u8 {
    stretch(None, value) //~ ERROR lifetime may not live long enough
}
fn main() {}

//--- a call proves what its result's type implies
struct Link<'a, T>(Option<&'a T>);
fn link<'a, T>(value: T) -> (Link<'a, T>, Box<dyn Send + 'a>) where T: Send {
    (Link(None), Box::new(value))
}
fn extend(value: &u8) -> Box<dyn Send> {
    link(value).1 //~ ERROR lifetime may not live long enough
}
fn main() {}

//--- a call proves what its impl's type implies
struct Nest<'a, 'b>(&'a &'b ());
impl<'a, 'b> Nest<'a, 'b> {
    fn stretch(value: &'b u8) -> &'a u8 { value }
}
fn extend(value: &u8) -> &'static u8 {
    Nest::stretch(value) //~ ERROR lifetime may not live long enough
}
fn main() {}

//--- a call proves what an alias in its signature implies
trait Pick { type Value; }
impl<T> Pick for T { type Value = T; }
fn stretch<'a, 'b>(_: <Option<&'a &'b ()> as Pick>::Value, value: &'b u8) -> &'a u8 { value }
fn extend(value: &u8) -> &'static u8 {
    stretch(None, value) //~ ERROR lifetime may not live long enough
}
fn main() {}

//--- a signature implies outlives bounds, but not what a trait bound needs of lifetimes
trait Forever {}
impl Forever for &'static u8 {}
struct Kept<T: Forever>(T);
fn keep<'a>(_: Kept<&'a u8>) {} //~ ERROR E0308
fn main() {}

//--- a method that repeats its declaration still has its impl's header checked
struct Sorted<T: Ord>(T);
trait Sort<T: Ord> { fn sort(&self, value: Sorted<T>); }
impl<T> Sort<T> for () { //~ ERROR E0277
    fn sort(&self, _: Sorted<T>) {} //~ ERROR E0277
}
fn main() {}

//--- a method with its trait's signature may not add a bound
trait Keep { fn keep<T>(&self, value: T); }
impl Keep for () {
    fn keep<T: 'static>(&self, _: T) {} //~ ERROR E0276
}
fn main() {}

//--- a bound with a lifetime proves only that lifetime
trait Reads<'a> {}
fn forever<T: Reads<'static>>() {}
fn briefly<'a, T: Reads<'a>>() {
    forever::<T>() //~ ERROR lifetime may not live long enough
}
fn main() {}

//--- a constant can make a derived match fall short
// rustc lets this one through.
#[allow(non_upper_case_globals)]
const __self_0: &u8 = &0;
#[derive(Debug)] //~ ERROR E0004
enum Marked { Once(&'static u8) }
fn main() {}

//--- an impl's parameter needs a size, though most types plainly have one
trait Weigh {}
impl<T> Weigh for &T {}
fn weigh<T: Weigh>(_: T) {}
fn main() {
    weigh(&1u8);
    weigh("text"); //~ ERROR E0277
}

//--- a match is plainly complete only if it takes each variant whole, and once
#![deny(unreachable_patterns)]
fn judge(value: Option<u8>) {
    match value { Some(_) => {}, None => {} }
    match &value { Some(_) => {}, _ => {} }
    match value { Some(0) => {}, None => {} } //~ ERROR E0004
    match value { Some(_) if true => {}, None => {} } //~ ERROR E0004
    match &value { Some(_) => {} } //~ ERROR E0004
    match value { Some(_) => {}, None => {}, _ => {} } //~ ERROR unreachable
    match value { None => {}, None => {}, _ => {} } //~ ERROR unreachable
}
fn order(order: std::sync::atomic::Ordering) {
    use std::sync::atomic::Ordering::*;
    match order { Relaxed => {}, Release => {}, Acquire => {}, AcqRel => {}, SeqCst => {} } //~ ERROR E0004
}
fn main() {}

//--- under a binder, a type needs those of its bounds that name no bound lifetime
trait Forever {}
impl Forever for &'static u8 {}
struct Kept<T: Forever, U>(T, U);
fn keep<'a>(_: for<'b> fn(Kept<&'a u8, &'b u8>)) {} //~ ERROR E0308
struct Keeper<'a>(for<'b> fn(Kept<&'a u8, &'b u8>)); //~ ERROR E0308
struct Owned<T: 'static, U>(T, U);
struct Owner<T>(for<'b> fn(Owned<T, &'b u8>)); //~ ERROR E0310
fn later(_: for<'b> fn(Kept<&'b u8, u8>)) {}
fn main() {}

//--- a method that repeats an alias of its impl's header answers for the alias's parts
trait Forever {}
impl Forever for &'static u8 {}
struct Kept<T: Forever>(T);
trait Forget { type Value; }
impl<T> Forget for T { type Value = (); }
trait Take<T> { fn take(_: T); }
impl<'a> Take<<Kept<&'a u8> as Forget>::Value> for &'a u8 {
    fn take(_: <Kept<&'a u8> as Forget>::Value) {} //~ ERROR E0308
}
fn main() {}

//--- a bound's arguments that name a bound lifetime are checked where it is used, but not its result
struct Owned<T: 'static, U>(T, U);
fn lend<T>(_: impl Fn(&Owned<T, u8>)) {}
fn give<T, F>() where F: Fn(Owned<T, &u8>) {}
fn make<T, F>() where F: Fn(&u8) -> Owned<T, &u8> {} //~ ERROR E0310
fn main() {}

//--- a struct does not infer what its trait object needs of lifetimes
trait Within<'a>: 'a {}
struct Holder<'a, 'b>(Box<dyn Within<'a> + 'b>); //~ ERROR E0478
fn main() {}

//--- a repeated signature can name a type that an unsized impl leaves out
trait Split {
    type Half where Self: Sized;
    fn join(&self, _: &Self::Half) where Self: Sized;
}
impl<T> Split for [T] {
    fn join(&self, _: &Self::Half) where Self: Sized {}
}
fn main() {}

//--- a repeated method cannot assume the bounds of an alias that its impl defines away
trait Keep {
    type Proof<'x> where Self: 'x;
    fn keep<'x>(self, _: Self::Proof<'x>) -> Box<dyn Send + 'x>;
}
impl<'a> Keep for &'a u8 {
    type Proof<'x> = () where Self: 'x;
    fn keep<'x>(self, _: Self::Proof<'x>) -> Box<dyn Send + 'x> { Box::new(self) } //~ ERROR E0477
}
fn main() {}

//--- a repeated method cannot assume what the arguments of such an alias imply
trait Nested {}
impl<'a, 'b: 'a> Nested for (*mut &'a u8, *mut &'b u8) {}
struct Pair<T: Nested>(T);
trait Take {
    type Forget<T: ?Sized>;
    fn take<'a, 'b>(_: Self::Forget<&'a &'b ()>, _: Pair<(*mut &'a u8, *mut &'b u8)>);
}
impl Take for u8 {
    type Forget<T: ?Sized> = ();
    fn take<'a, 'b>(_: Self::Forget<&'a &'b ()>, _: Pair<(*mut &'a u8, *mut &'b u8)>) {} //~ ERROR E0803
}
fn main() {}
