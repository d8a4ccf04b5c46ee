// Signatures, bounds and impls.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- generic foreign fn
extern "C" { fn f<T>(a: &u8); } //~ ERROR E0044
//--- generic foreign fn, mended
extern "C" { fn f<'a>(a: &u8); }

//--- const generic foreign fn
extern "C" { fn f<const N: usize>(); } //~ ERROR E0044
//--- const generic foreign fn, mended
extern "C" { fn f(); }

//--- extra type parameter
trait T {
    fn f();
}
impl T for u8 {
    fn f<U>() {} //~ ERROR E0049
}
//--- extra type parameter, mended
trait T {
    fn f();
}
impl T for u8 {
    fn f() {}
}

//--- missing const parameter
trait T {
    fn f<const N: u8>();
}
impl T for u8 {
    fn f() {} //~ ERROR E0049
}
//--- missing const parameter, mended
trait T {
    fn f<const N: u8>();
}
impl T for u8 {
    fn f<const M: u8>() {}
}

//--- extra gat parameter
trait T {
    type A;
}
impl T for u8 {
    type A<U> = u8; //~ ERROR E0049
}
//--- extra gat parameter, mended
trait T {
    type A;
}
impl T for u8 {
    type A = u8;
}

//--- missing parameter
trait T {
    fn f(&self, a: u8);
}
impl T for u8 {
    fn f(&self) {} //~ ERROR E0050
}
//--- missing parameter, mended
trait T {
    fn f(&self, a: u8);
}
impl T for u8 {
    fn f(&self, _: u8) {}
}

//--- extra parameter
trait T {
    fn f();
}
impl T for u8 {
    fn f(_: ()) {} //~ ERROR E0050
}
//--- extra parameter, mended
trait T {
    fn f();
}
impl T for u8 {
    fn f() {}
}

//--- receiver only in impl
trait T {
    fn f(a: &Self);
}
impl T for u8 {
    fn f(&self) {} //~ ERROR E0185
}
//--- receiver only in impl, mended
trait T {
    fn f(a: &Self);
}
impl T for u8 {
    fn f(a: &u8) {}
}

//--- receiver only in trait
trait T {
    fn f(&self);
}
impl T for u8 {
    fn f(a: &Self) {} //~ ERROR E0186
}
//--- receiver only in trait, mended
trait T {
    fn f(&self);
}
impl T for u8 {
    fn f(self: &Self) {}
}

//--- early against late
trait T {
    fn f<'a>(a: &'a u8);
}
impl T for u8 {
    fn f<'a: 'a>(a: &'a u8) {} //~ ERROR E0195
}
//--- early against late, mended
trait T {
    fn f<'a>(a: &'a u8);
}
impl T for u8 {
    fn f<'a>(a: &'a u8) {}
}

//--- gat lifetime missing
trait T {
    type A<'a>;
}
impl T for u8 {
    type A = u8; //~ ERROR E0195
}
//--- gat lifetime missing, mended
trait T {
    type A<'a>;
}
impl T for u8 {
    type A<'a> = u8;
}

//--- impl against named
trait T {
    fn f(a: impl Copy);
}
impl T for u8 {
    fn f<U: Copy>(a: U) {} //~ ERROR E0643
}
//--- impl against named, mended
trait T {
    fn f(a: impl Copy);
}
impl T for u8 {
    fn f(a: impl Copy) {}
}

//--- named against impl
trait T {
    fn f<U: Copy>(a: U);
}
impl T for u8 {
    fn f(a: impl Copy) {} //~ ERROR E0643
}
//--- named against impl, mended
trait T {
    fn f<U: Copy>(a: U);
}
impl T for u8 {
    fn f<V: Copy>(a: V) {}
}

//--- async against plain
trait T {
    async fn f();
}
impl T for u8 {
    fn f() {} //~ ERROR `f` is `async` in the trait, but here it
}
//--- async against plain, mended
trait T {
    async fn f();
}
impl T for u8 {
    async fn f() {}
}

//--- alias ignores parameter
type A<T> = u8; //~ ERROR E0091
//--- alias ignores parameter, mended
type A<T> = Box<T>;

//--- alias bounds only
type A<T: Iterator, U> = (u8, U); //~ ERROR E0091
//--- alias bounds only, mended
type A<T: Iterator, U> = (T::Item, U);

//--- inherent on parameter
struct S<T>(T);
impl<T> T {} //~ ERROR E0118
//--- inherent on parameter, mended
struct S<T>(T);
impl<T> S<T> {}

//--- inherent on projection
struct S;
trait T {
    type A;
}
impl T for u8 {
    type A = S;
}
impl <u8 as T>::A {} //~ ERROR E0118
//--- inherent on projection, mended
struct S;
trait T {
    type A;
}
impl T for u8 {
    type A = S;
}
impl S {}

//--- inherent on pointer
struct S;
impl *const S {} //~ ERROR E0390
//--- inherent on pointer, mended
struct S;
impl S {}

//--- inherent on reference
struct S;
impl &S {} //~ ERROR E0390
//--- inherent on reference, mended
struct S;
impl S {}

//--- inherent on tuple
struct S;
impl (S,) {} //~ ERROR E0390
//--- inherent on tuple, mended
struct S;
impl (S) {}

//--- inherent on fn pointer
struct S;
impl fn(S) {} //~ ERROR E0390
//--- inherent on fn pointer, mended
struct S;
impl S {}

//--- inherent on auto object
trait T {}
impl dyn Send {} //~ ERROR E0785
//--- inherent on auto object, mended
trait T {}
impl dyn Send + T {}

//--- drop for object
trait T {}
struct S;
impl Drop for dyn T { //~ ERROR E0120
    fn drop(&mut self) {}
}
//--- drop for object, mended
trait T {}
struct S;
impl Drop for S {
    fn drop(&mut self) {}
}

//--- drop for reference
struct S;
impl Drop for &S { //~ ERROR E0120
    fn drop(&mut self) {}
}
//--- drop for reference, mended
struct S;
impl Drop for S {
    fn drop(&mut self) {}
}

//--- drop for one instance
struct S<T>(T);
impl Drop for S<u8> { //~ ERROR E0366
    fn drop(&mut self) {}
}
//--- drop for one instance, mended
struct S<T>(T);
impl<T> Drop for S<T> {
    fn drop(&mut self) {}
}

//--- drop for equal parameters
struct S<T, U>(T, U);
impl<T> Drop for S<T, T> { //~ ERROR E0366
    fn drop(&mut self) {}
}
//--- drop for equal parameters, mended
struct S<T, U>(T, U);
impl<T, U> Drop for S<T, U> {
    fn drop(&mut self) {}
}

//--- drop for static
struct S<'a>(&'a u8);
impl Drop for S<'static> { //~ ERROR E0366
    fn drop(&mut self) {}
}
//--- drop for static, mended
struct S<'a>(&'a u8);
impl Drop for S<'_> {
    fn drop(&mut self) {}
}

//--- drop for one length
struct S<const N: u8>;
impl Drop for S<1> { //~ ERROR E0366
    fn drop(&mut self) {}
}
//--- drop for one length, mended
struct S<const N: u8>;
impl<const N: u8> Drop for S<N> {
    fn drop(&mut self) {}
}

//--- copy with destructor
#[derive(Clone, Copy)]
struct S; //~ ERROR E0184
impl Drop for S {
    fn drop(&mut self) {}
}
//--- copy with destructor, mended
#[derive(Clone)]
struct S;
impl Drop for S {
    fn drop(&mut self) {}
}
//--- copy for mutable reference, mended
#[derive(Clone)]
struct S;
impl Copy for S {}
//--- copy for object, mended
trait T {}

//--- manual fn once
struct S;
impl FnOnce<()> for S { //~ ERROR E0658
//~| ERROR E0183
    type Output = ();
}
//--- manual fn once, mended
struct S;

//--- manual sized
struct S;
impl Sized for S {} //~ ERROR E0322
//--- manual sized, mended
struct S;
impl Unpin for S {}

//--- needless unsafe impl
trait T {}
unsafe impl T for u8 {} //~ ERROR E0199
//--- needless unsafe impl, mended
trait T {}
impl T for u8 {}

//--- auto trait for reference
struct S;
unsafe impl Send for &'static S {} //~ ERROR E0321
//--- auto trait for reference, mended
struct S;
unsafe impl Send for S {}

//--- auto trait for object
trait T {}
unsafe impl Send for dyn T {} //~ ERROR E0321
//--- auto trait for object, mended
trait T {}

//--- object implements own trait
trait T {}
trait U {}
impl T for dyn T {} //~ ERROR E0371
//--- object implements own trait, mended
trait T {}
trait U {}
impl U for dyn T {}

//--- relaxed twice
fn f<T: ?Sized + ?Sized>() {} //~ ERROR E0203
//--- relaxed twice, mended
fn f<T: ?Sized>() {}

//--- relaxed twice apart
fn f<T: ?Sized>() //~ ERROR E0203
where
    T: ?Sized
{
}
//--- relaxed twice apart, mended
fn f<T: ?Sized>()
where
    T: Send
{
}

//--- object without binding
type A = dyn Iterator; //~ ERROR E0191
//--- object without binding, mended
type A = dyn Iterator<Item = u8>;

//--- object without inherited binding
trait T: Iterator {}
fn f(_: &dyn T) {} //~ ERROR E0191
//--- object without inherited binding, mended
trait T: Iterator<Item = u8> {}
fn f(_: &dyn T) {}

//--- object without sized binding
trait T {
    type A;
}
fn f(_: &dyn T) {} //~ ERROR E0191
//--- object without sized binding, mended
trait T {
    type A
    where
        Self: Sized;
}
fn f(_: &dyn T) {}

//--- object of two traits
fn f(_: &(dyn std::fmt::Debug + std::fmt::Display)) {} //~ ERROR E0225
//--- object of two traits, mended
fn f(_: &(dyn std::fmt::Debug + Send)) {}

//--- object of one trait twice
trait T {}
fn f(_: &(dyn T + T)) {} //~ ERROR E0225
//--- object of one trait twice, mended
trait T {}
fn f(_: &(dyn T + Send + Send)) {}

//--- object of a lifetime
type A = dyn 'static + ; //~ ERROR E0224
//--- object of a lifetime, mended
type A = dyn 'static + Send;

//--- object with self default
fn f(_: &dyn std::ops::Add<Output = u8>) {} //~ ERROR E0393
//--- object with self default, mended
fn f(_: &dyn std::ops::Add<u8, Output = u8>) {}

//--- object with two derived bounds
trait T<'a, 'b>: 'a + 'b {}
struct S<'a, 'b>(Box<dyn T<'a, 'b>>); //~ ERROR E0227
//--- object with two derived bounds, mended
trait T<'a, 'b>: 'a + 'b {}
struct S<'a, 'b>(Box<dyn T<'a, 'b> + 'static>);

//--- object default is ambiguous
struct S<'a, 'b, T: ?Sized + 'a + 'b>(&'a T, &'b T);
type A<'a, 'b> = S<'a, 'b, dyn Send>; //~ ERROR E0228
//--- object default is ambiguous, mended
struct S<'a, 'b, T: ?Sized + 'a + 'b>(&'a T, &'b T);
type A<'a, 'b> = S<'a, 'b, dyn Send + 'a>;

//--- object outlived
trait T<'a>: 'a {}
struct S<'a, 'b>(&'a dyn T<'b>, W<'a, 'b>);
struct W<'a, 'b: 'a>(&'a u8, fn(&'b u8));
//--- object outlived, mended
trait T<'a>: 'a {}
struct S<'a, 'b: 'a>(&'a dyn T<'b>, W<'a, 'b>);
struct W<'a, 'b: 'a>(&'a u8, fn(&'b u8));

//--- lifetime bound unmet
trait T<'a>: 'a {}
impl<'a, 'b> T<'a> for &'b u8 {} //~ ERROR E0478
//--- lifetime bound unmet, mended
trait T<'a>: 'a {}
impl<'a, 'b: 'a> T<'a> for &'b u8 {}

//--- shorthand under binder
trait T<'a> {
    type A;
}
struct S<U: for<'a> T<'a>>(U::A); //~ ERROR E0212
//--- shorthand under binder, mended
trait T<'a> {
    type A;
}
struct S<U: for<'a> T<'a>>(<U as T<'static>>::A);

//--- shorthand unknown
fn f<T: Iterator>(_: T::Thing) {} //~ ERROR E0220
//--- shorthand unknown, mended
fn f<T: Iterator>(_: T::Item) {}

//--- binding unknown
fn f<T: Iterator<Thing = u8>>() {} //~ ERROR E0220
//--- binding unknown, mended
fn f<T: Iterator<Item = u8>>() {}

//--- shorthand from other predicate
fn f<T>(_: T::Item) //~ ERROR E0220
where
    Box<T>: Iterator
{
}
//--- shorthand from other predicate, mended
fn f<T>(_: T::Item)
where
    T: Iterator
{
}

//--- shorthand ambiguous
trait A {
    type X;
}
trait B: A {
    type X;
    fn f(_: Self::X); //~ ERROR E0221
}
//--- shorthand ambiguous, mended
trait A {
    type X;
}
trait B: A {
    type X;
    fn f(_: <Self as B>::X);
}

//--- shorthand one trait twice
fn f<T: std::ops::Add<u8> + std::ops::Add<i8>>(_: T::Output) {} //~ ERROR E0221
//--- shorthand one trait twice, mended
fn f<T: std::ops::Add<u8> + std::ops::Add<u8>>(_: T::Output) {}

//--- binding ambiguous
trait A {
    type X;
}
trait B {
    type X;
}
trait C: A + B {}
fn f<T: C<X = u8>>() {} //~ ERROR E0222
//--- binding ambiguous, mended
trait A {
    type X;
}
trait B {
    type Y;
}
trait C: A + B {}
fn f<T: C<X = u8>>() {}

//--- projection of concrete
type A = std::ops::Range<u8>::Item; //~ ERROR E0223
//--- projection of concrete, mended
type A = <std::ops::Range<u8> as Iterator>::Item;

//--- projection of projection
fn f<T: Iterator<Item: Iterator>>(_: T::Item::Item) {} //~ ERROR E0223
//--- projection of projection, mended
fn f<T: Iterator<Item: Iterator>>(_: <T::Item as Iterator>::Item) {}

//--- binding on struct
type A = Vec<u8, Item = u8>; //~ ERROR E0229
//--- binding on struct, mended
type A = Vec<u8>;

//--- binding in impl header
struct S;
impl std::ops::Not<Output = S> for S { //~ ERROR E0229
    type Output = S;
    fn not(self) -> S { S }
}
//--- binding in impl header, mended
struct S;
impl std::ops::Not for S {
    type Output = S;
    fn not(self) -> S { S }
}

//--- binding in qualified path
fn f<T: Iterator>(_: <T as Iterator<Item = u8>>::Item) {} //~ ERROR E0229
//--- binding in qualified path, mended
fn f<T: Iterator>(_: <T as Iterator>::Item) {}

//--- binding twice in object
type A = dyn Iterator<Item = u8, Item = i8>; //~ ERROR E0719
//--- binding twice in object, mended
type A = dyn Iterator<Item = u8>;

//--- binding twice in bound
fn f<T: Iterator<Item = u8, Item = u8>>() {}

//--- too many arguments
type A = Option<u8, u8>; //~ ERROR E0107
//--- too many arguments, mended
type A = Option<u8>;

//--- too few arguments
type A = Result<u8>; //~ ERROR E0107
//--- too few arguments, mended
type A = Result<u8, u8>;

//--- too many lifetimes
type A = std::cell::Ref<'static, 'static, u8>; //~ ERROR E0107
//--- too many lifetimes, mended
type A = std::cell::Ref<'static, u8>;

//--- gat without arguments
trait T {
    type A<'a>;
}
fn f<U: T>(_: U::A) {} //~ ERROR E0107
//--- gat without arguments, mended
trait T {
    type A<'a>;
}
fn f<U: T>(_: U::A<'static>) {}

//--- argument on primitive
type A = u8<u8>; //~ ERROR E0109
//--- argument on primitive, mended
type A = u8<>;

//--- argument on parameter
fn f<T>(_: T<'static>) {} //~ ERROR E0109
//--- argument on parameter, mended
fn f<T>(_: T) {}

//--- argument on module
type A = std::<u8>::string::String; //~ ERROR E0109
//--- argument on module, mended
type A = std::string::String;

//--- argument on self
struct S<T>(T);
impl<T> S<T> {
    fn f(_: Self<T>) {} //~ ERROR E0109
}
//--- argument on self, mended
struct S<T>(T);
impl<T> S<T> {
    fn f(_: Self) {}
}

//--- type for constant
struct S<const N: u8>;
type A = S<u8>; //~ ERROR E0747
//--- type for constant, mended
struct S<const N: u8>;
type A = S<1>;

//--- constant for type
type A = Vec<1>; //~ ERROR E0747
//--- constant for type, mended
type A = Vec<u8>;

//--- lifetime after type
type A<'a> = std::cell::Ref<u8, 'a>; //~ ERROR E0747
//--- lifetime after type, mended
type A<'a> = std::cell::Ref<'a, u8>;

//--- receiver of other type
struct S;
impl S {
    fn f(self: u8) {} //~ ERROR E0307
}
//--- receiver of other type, mended
struct S;
impl S {
    fn f(self: Box<S>) {}
}

//--- receiver in option
trait T {
    fn f(self: Option<&Self>); //~ ERROR E0307
}
//--- receiver in option, mended
trait T {
    fn f(self: std::pin::Pin<&Self>);
}

//--- output lifetime unconstrained
type A = for<'a> fn() -> &'a u8; //~ ERROR E0581
//--- output lifetime unconstrained, mended
type A = for<'a> fn(&'a u8) -> &'a u8;

//--- output lifetime only in projection
trait T<'a> {
    type A;
}
type A<U> = for<'a> fn(<U as T<'a>>::A) -> &'a u8; //~ ERROR E0581
//--- output lifetime only in projection, mended
trait T<'a> {
    type A;
}
type A<U> = for<'a> fn(&'a U) -> &'a u8;

//--- binding lifetime unconstrained
fn f<F: for<'a> Fn() -> &'a u8>() {} //~ ERROR E0582
//--- binding lifetime unconstrained, mended
fn f<F: for<'a> Fn(&'a u8) -> &'a u8>() {}

//--- binding lifetime unconstrained by name
fn f<F>()
where
    F: for<'a> Iterator<Item = &'a u8> //~ ERROR E0582
{
}
//--- binding lifetime unconstrained by name, mended
fn f<F>()
where
    F: for<'a> Iterator<Item = &'static u8>
{
}

//--- opaque holds itself
fn f(n: u8) -> impl Sized { (f(n),) } //~ ERROR E0720
//--- opaque holds itself, mended
fn f(n: u8) -> impl Sized { f(n); }

//--- opaques hold each other
fn f() -> impl Sized { [g()] } //~ ERROR E0720
fn g() -> impl Sized { [f()] } //~ ERROR E0720
//--- opaques hold each other, mended
fn f() -> impl Sized { [g()] }
fn g() -> impl Sized { 1 }

//--- discriminant without repr
enum E { //~ ERROR E0732
    A(u8) = 1,
    B
}
//--- discriminant without repr, mended
#[repr(u8)]
enum E {
    A(u8) = 1,
    B
}

//--- discriminant beside empty tuple
enum E { //~ ERROR E0732
    A() = 1,
    B
}
//--- discriminant beside empty tuple, mended
#[repr(u8)]
enum E {
    A() = 1,
    B
}

//--- union with destructor
union U {
    a: String //~ ERROR E0740
}
//--- union with destructor, mended
union U {
    a: std::mem::ManuallyDrop<String>
}

//--- union with parameter
union U<T> {
    a: [T; 1] //~ ERROR E0740
}
//--- union with parameter, mended
union U<T: Copy> {
    a: [T; 1]
}

//--- union with cell
union U {
    a: std::cell::Cell<u8> //~ ERROR E0740
}
//--- union with cell, mended
union U {
    a: (&'static mut u8,)
}

//--- returns object
fn f() -> dyn Send { 1u8 } //~ ERROR E0746
//--- returns object, mended
fn f() -> impl Send { 1u8 }

//--- anonymous lifetime outlived
fn g<'a, T: 'a>(a: &'a ()) -> &'a () { a }
fn f<T>(a: &()) -> &() { g::<T>(a) } //~ ERROR E0311
//--- anonymous lifetime outlived, mended
fn g<'a, T: 'a>(a: &'a ()) -> &'a () { a }
fn f<T: 'static>(a: &()) -> &() { g::<T>(a) }

//--- main generic
//@ flags: --emit=metadata
fn main<T>() {} //~ ERROR E0131
//--- main generic, mended
//@ flags: --emit=metadata
fn main() {}

//--- main lifetime
//@ flags: --emit=metadata
fn main<'a>() {} //~ ERROR E0131
//--- main lifetime, mended
//@ flags: --emit=metadata
fn main() {}

//--- main parameter
//@ flags: --emit=metadata
fn main(a: u8) {} //~ ERROR E0580
//--- main parameter, mended
//@ flags: --emit=metadata
fn main() {}

//--- main unsafe
//@ flags: --emit=metadata
unsafe fn main() {} //~ ERROR E0580
//--- main unsafe, mended
//@ flags: --emit=metadata
const fn main() {}

//--- main async
//@ flags: --emit=metadata
async fn main() {} //~ ERROR E0752
//--- main async, mended
//@ flags: --emit=metadata
fn main() {}

//--- main missing
//@ flags: --emit=metadata
mod m {
    pub fn main() {}
} //~ ERROR E0601
//--- main missing, mended
//@ flags: --emit=metadata
mod m {
    pub fn main() {}
}
use m::main;

//--- main not function
//@ flags: --emit=metadata
const main: fn() = || {}; //~ ERROR E0601
//--- main not function, mended
//@ flags: --emit=metadata
fn main() {}

//--- main foreign
//@ flags: --emit=metadata
extern "C" { fn main(); } //~ ERROR `main` cannot be declared in an `extern`
//--- main foreign, mended
//@ flags: --emit=metadata
fn main() {}

//--- copy for shared reference
#[derive(Clone)]
struct S;
impl Copy for &'static S {} //~ ERROR E0119
//--- copy for shared reference, mended
#[derive(Clone)]
struct S;
impl Copy for S {}

//--- copy for array
#[derive(Clone)]
struct S;
impl Copy for [S; 1] {} //~ ERROR E0117
//--- copy for array, mended
#[derive(Clone)]
struct S;
impl Copy for S {}

//--- main where on one line
//@ flags: --emit=metadata
#[rustfmt::skip] fn main() where (): Copy {} //~ ERROR E0646
//--- main where on one line, mended
//@ flags: --emit=metadata
#[rustfmt::skip] fn main()  {}

//--- endless method search
struct S;
impl std::ops::Deref for S {
    type Target = S;
    fn deref(&self) -> &Self::Target { loop {} }
}
fn f() { S.count_ones(); } //~ ERROR E0055
//~| ERROR E0599
//--- endless method search, mended
struct S;
impl std::ops::Deref for S {
    type Target = u8;
    fn deref(&self) -> &Self::Target { loop {} }
}
fn f() { S.count_ones(); }

//--- endless coercion
struct S;
impl std::ops::Deref for S {
    type Target = S;
    fn deref(&self) -> &Self::Target { loop {} }
}
fn f() -> &'static u8 { &S } //~ ERROR E0055
//~| ERROR E0308
//--- endless coercion, mended
struct S;
impl std::ops::Deref for S {
    type Target = u8;
    fn deref(&self) -> &Self::Target { loop {} }
}
fn f() -> &'static u8 { &S }

//--- copy for cloneable reference
struct S<T>(T);
impl<'a, T> Copy for &'a mut S<T> where Self: Clone {} //~ ERROR E0206
//--- copy for cloneable reference, mended
struct S<T>(T);
impl<'a, T> Copy for S<T>
where
    Self: Clone,
    T: Copy
{
}

//--- unsized middle field
struct S([u8], u8); //~ ERROR E0277
//--- unsized middle field, mended
struct S(u8, [u8]);

//--- unsized variant field
enum E {
    A(str) //~ ERROR E0277
}
//--- unsized variant field, mended
enum E {
    A(u8)
}

//--- unsized packed with drop
#[repr(packed)]
struct S<T: ?Sized>(T); //~ ERROR E0277
//--- unsized packed with drop, mended
#[repr(packed)]
struct S<T: ?Sized>(std::mem::ManuallyDrop<T>);

//--- unsized tuple middle
type A = fn(&([u8], u8));
fn f(_: &([u8], u8)) {} //~ ERROR E0277
//--- unsized tuple middle, mended
type A = fn(&([u8], u8));
fn f(_: &(u8, u8)) {}

//--- unsized array element
trait T {
    fn f(_: &[str]); //~ ERROR E0277
}
//--- unsized array element, mended
trait T {
    fn f(_: &[u8]);
}

//--- unsized parameter without body
trait T {
    fn f(a: [u8]);
}

//--- unsized self with body
trait T {
    fn f(self) {} //~ ERROR E0277
}
//--- unsized self with body, mended
trait T {
    fn f(self)
    where
        Self: Sized
    {
    }
}

//--- unsized associated constant
trait T {
    const A: [u8];
}

//--- unsized default
struct S<T = str>(Box<T>); //~ ERROR E0277
//--- unsized default, mended
struct S<T: ?Sized = str>(Box<T>);

//--- default breaks bound
struct S<T: Copy = String>(T); //~ ERROR E0277
//--- default breaks bound, mended
struct S<T: Copy = u8>(T);

//--- default breaks where
struct S<T = String>(T)
where
    Option<T>: Copy; //~ ERROR E0277
//--- default breaks where, mended
struct S<T = u8>(T)
where
    Option<T>: Copy;

//--- const default of wrong type
struct S<const M: u8, const N: u16 = M>; //~ ERROR this constant is not of type `u16`
//--- const default of wrong type, mended
struct S<const M: u8, const N: u8 = M>;

//--- false global bound
fn f()
where
    String: Copy //~ ERROR E0277
{
}
//--- false global bound, mended
fn f()
where
    u8: Copy
{
}

//--- false bound under binder
fn f()
where
    for<'a> String: Copy
{
}

//--- bound not well formed
trait T<U: Copy> {}
fn f<V: T<String>>() {} //~ ERROR E0277
//--- bound not well formed, mended
trait T<U: Copy> {}
fn f<V: T<u8>>() {}

//--- supertrait not well formed
trait T<U: Copy> {}
trait V<U>: T<U> {} //~ ERROR E0277
//--- supertrait not well formed, mended
trait T<U: Copy> {}
trait V<U: Copy>: T<U> {}

//--- foreign signature not well formed
struct S<T: Copy>(T); extern "C" { fn f(_: *const S<String>); } //~ ERROR E0277
//--- foreign signature not well formed, mended
struct S<T: Copy>(T); extern "C" { fn f(_: *const S<u8>); }

//--- pointer not well formed
struct S<T: Copy>(T);
struct W(fn(S<String>)); //~ ERROR E0277
//--- pointer not well formed, mended
struct S<T: Copy>(T);
struct W(fn(S<u8>));

//--- object argument not checked
struct S<T: Copy>(T);
fn f(_: &dyn Fn(S<String>)) {} //~ ERROR E0277
//--- object argument not checked, mended
struct S<T: Copy>(T);
fn f(_: &dyn Fn(S<u8>)) {}

//--- impl header not well formed
struct S<T: Copy>(T);
impl<T> S<T> {} //~ ERROR E0277
//--- impl header not well formed, mended
struct S<T: Copy>(T);
impl<T: Copy> S<T> {}

//--- associated type breaks bound
trait T {
    type A: Copy;
}
impl T for u8 {
    type A = String; //~ ERROR E0277
}
//--- associated type breaks bound, mended
trait T {
    type A: Copy;
}
impl T for u8 {
    type A = u8;
}

//--- associated type breaks where
trait T where
    Self::A: Copy
{
    type A;
}
impl T for u8 {
    type A = String; //~ ERROR E0277
}
//--- associated type breaks where, mended
trait T where
    Self::A: Copy
{
    type A;
}
impl T for u8 {
    type A = u8;
}

//--- associated type breaks nested bound
trait T {
    type A: Iterator<Item: Copy>;
}
impl T for u8 {
    type A = std::vec::IntoIter<String>; //~ ERROR E0277
}
//--- associated type breaks nested bound, mended
trait T {
    type A: Iterator<Item: Copy>;
}
impl T for u8 {
    type A = std::vec::IntoIter<u8>;
}

//--- gat needs where
trait T {
    type A<'a>; //~ ERROR `A` lacks a bound that every use of it in
    fn f<'a>(&'a self) -> Self::A<'a>;
}
//--- gat needs where, mended
trait T {
    type A<'a>
    where
        Self: 'a;
    fn f<'a>(&'a self) -> Self::A<'a>;
}

//--- gat stricter in impl
trait T {
    type A<U>;
}
impl T for u8 {
    type A<U>
        = U
    where
        U: Copy; //~ ERROR E0276
}
//--- gat stricter in impl, mended
trait T {
    type A<U>;
}
impl T for u8 {
    type A<U> = U;
}

//--- gat kind differs
trait T {
    type A<U>;
}
impl T for u8 {
    type A<const U: u8> = u8; //~ ERROR E0053
}
//--- gat kind differs, mended
trait T {
    type A<U>;
}
impl T for u8 {
    type A<U> = u8;
}

//--- const parameter type differs
trait T {
    fn f<const N: u8>();
}
impl T for u8 {
    fn f<const N: u16>() {} //~ ERROR E0053
}
//--- const parameter type differs, mended
trait T {
    fn f<const N: u8>();
}
impl T for u8 {
    fn f<const N: u8>() {}
}

//--- constant type differs
trait T {
    const A: u8;
}
impl T for u8 {
    const A: u16 = 0; //~ ERROR E0326
}
//--- constant type differs, mended
trait T {
    const A: u8;
}
impl T for u8 {
    const A: u8 = 0;
}

//--- abi differs
trait T { fn f(); } impl T for u8 { extern "C" fn f() {} } //~ ERROR E0053
//--- abi differs, mended
trait T {
    fn f();
}
impl T for u8 {
    fn f() {}
}

//--- impl is unsafe
trait T {
    fn f();
}
impl T for u8 {
    unsafe fn f() {} //~ ERROR E0053
}
//--- impl is unsafe, mended
trait T {
    fn f();
}
impl T for u8 {
    fn f() {}
}

//--- receiver differs
trait T {
    fn f(&self);
}
impl T for u8 {
    fn f(&mut self) {} //~ ERROR E0053
}
//--- receiver differs, mended
trait T {
    fn f(&self);
}
impl T for u8 {
    fn f(&self) {}
}

//--- sized method omitted
trait T {
    fn f(self)
    where
        Self: Sized;
}
impl T for u8 {} //~ ERROR E0046
//--- sized method omitted, mended
trait T {
    fn f(self)
    where
        Self: Sized;
}
impl T for [u8] {}

//--- returned impl breaks bound
trait T {
    fn f() -> impl Copy;
}
impl T for u8 {
    fn f() -> String { loop {} } //~ ERROR E0277
}
//--- returned impl breaks bound, mended
trait T {
    fn f() -> impl Copy;
}
impl T for u8 {
    fn f() -> u8 { loop {} }
}

//--- plain against async
trait T {
    fn f() -> ();
}
impl T for u8 {
    async fn f() {} //~ ERROR E0053
}
//--- plain against async, mended
trait T {
    fn f() -> impl Sized;
}
impl T for u8 {
    async fn f() {}
}

//--- parameter only in projection
trait T {
    type A;
}
trait U {}
impl<V: T> U for V::A {} //~ ERROR E0207
//--- parameter only in projection, mended
trait T {
    type A;
}
trait U {}
impl<V: T> U for (V, V::A) {}

//--- parameter by binding
trait U {}
impl<V: Iterator<Item = W>, W> U for W {} //~ ERROR E0207
//--- parameter by binding, mended
trait U {}
impl<V: Iterator<Item = W>, W> U for V {}

//--- lifetime only in associated type
trait T {
    type A;
}
impl<'a> T for u8 { //~ ERROR E0207
    type A = &'a u8;
}
//--- lifetime only in associated type, mended
trait T {
    type A;
}
impl<'a> T for &'a u8 {
    type A = &'a u8;
}

//--- const unconstrained
struct S<const N: u8>;
impl<const N: u8> S<1> {} //~ ERROR E0207
//--- const unconstrained, mended
struct S<const N: u8>;
impl<const N: u8> S<N> {}

//--- parameter only recursive
struct S<T>(Box<S<T>>); //~ ERROR the parameter `T` is only passed on, never
//--- parameter only recursive, mended
struct S<T>(Box<S<T>>, T);

//--- parameter only in bound
struct S<T, F: Fn(T)>(F); //~ ERROR E0392
//--- parameter only in bound, mended
struct S<T, F: Fn() -> T>(F);

//--- const parameter float
struct S<const N: f32>; //~ ERROR a const parameter must be an integer, `bool`
//--- const parameter float, mended
struct S<const N: char>;

//--- const parameter struct
#[derive(PartialEq, Eq)]
struct A;
struct S<const N: A>; //~ ERROR a const parameter must be an integer, `bool`
//--- const parameter struct, mended
#[derive(PartialEq, Eq)]
struct A;
struct S<const N: bool>;

//--- const parameter alias
type A = u8;
struct S<const N: A>;

//--- holds itself through option
struct S(Option<S>); //~ ERROR E0072
//--- holds itself through option, mended
struct S(Option<Box<S>>);

//--- holds itself through empty array
struct S([S; 0]); //~ ERROR E0072
//--- holds itself through empty array, mended
struct S([&'static S; 0]);

//--- holds itself through parameter
struct W<T>(T);
struct S(W<S>); //~ ERROR E0072
//--- holds itself through parameter, mended
struct W<T>(Box<T>);
struct S(W<S>);

//--- alias names itself
type A = Vec<A>; //~ ERROR E0391
//--- alias names itself, mended
type A = Vec<u8>;

//--- trait extends itself
trait A: B {} //~ ERROR E0391
trait B: A {}
//--- trait extends itself, mended
trait A: B {}
trait B {}

//--- trait bound on own type
trait A: Into<Self::X> {} //~ ERROR E0220
//--- trait bound on own type, mended
trait A: Into<u8> {}

//--- placeholder in field
struct S(_); //~ ERROR E0121
//--- placeholder in field, mended
struct S(u8);

//--- placeholder in bound
fn f<T: Into<_>>() {} //~ ERROR E0121
//--- placeholder in bound, mended
fn f<T: Into<u8>>() {}

//--- placeholder in impl
struct S<T>(T);
impl S<_> {} //~ ERROR E0121
//--- placeholder in impl, mended
struct S<T>(T);
impl S<u8> {}

//--- placeholder in length
static A: [u8; _] = [0]; //~ ERROR E0121
//--- placeholder in length, mended
static A: [u8; 1] = [0];

//--- placeholder in foreign
extern "C" { static A: _; } //~ ERROR E0121
//--- placeholder in foreign, mended
extern "C" { static A: u8; }

//--- object of generic method
trait T {
    fn f<U>(&self);
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of generic method, mended
trait T {
    fn f<U>(&self)
    where
        Self: Sized;
}
fn g(_: &dyn T) {}

//--- object of constant
trait T {
    const A: u8;
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of constant, mended
trait T {}
fn g(_: &dyn T) {}

//--- object of gat
trait T {
    type A<'a>;
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of gat, mended
trait T {
    type A<'a>
    where
        Self: Sized;
}
fn g(_: &dyn T) {}

//--- object of async
trait T {
    async fn f(&self);
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of async, mended
trait T {
    async fn f(&self)
    where
        Self: Sized;
}
fn g(_: &dyn T) {}

//--- object of self supertrait
trait T: PartialEq {}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of self supertrait, mended
trait T: PartialEq<u8> {}
fn g(_: &dyn T) {}

//--- object of self in where
trait B {}
trait T {
    fn f(&self)
    where
        Self: B;
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of self in where, mended
trait B {}
trait T {
    fn f(&self)
    where
        Self: Send;
}
fn g(_: &dyn T) {}

//--- object of self in bound
trait T {
    type A: PartialEq<Self>;
}
fn g(_: &dyn T<A = u8>) {} //~ ERROR E0038
//--- object of self in bound, mended
trait T {
    type A: PartialEq<u8>;
}
fn g(_: &dyn T<A = u8>) {}

//--- object of double reference
trait T {
    fn f(self: &&Self);
}
fn g(_: &dyn T) {} //~ ERROR E0038
//--- object of double reference, mended
trait T {
    fn f(self: std::rc::Rc<Self>);
}
fn g(_: &dyn T) {}

//--- object in unused alias
type A = dyn Clone;

//--- object in impl header
trait T: Sized {}
impl dyn T {} //~ ERROR E0038
//--- object in impl header, mended
trait T: Send {}
impl dyn T {}

//--- orphan uncovered
struct S;
impl<T> From<S> for T { //~ ERROR E0210
    fn from(_: S) -> Self { loop {} }
}
//--- orphan uncovered, mended
struct S;
impl<T> From<S> for Vec<T> {
    fn from(_: S) -> Self { loop {} }
}

//--- orphan through box
struct S;
impl std::fmt::Write for Vec<S> { //~ ERROR E0117
    fn write_str(&mut self, _: &str) -> std::fmt::Result { Ok(()) }
}
//--- orphan through box, mended
struct S;
impl std::fmt::Write for Box<S> {
    fn write_str(&mut self, _: &str) -> std::fmt::Result { Ok(()) }
}

//--- orphan through pin
struct S;
impl std::ops::Not for std::pin::Pin<&S> {
    type Output = ();
    fn not(self) {}
}

//--- overlap by future impl
trait T {}
impl<U: std::fmt::Display> T for U {}
impl T for Vec<u8> {} //~ ERROR E0119
struct S;
//--- overlap by future impl, mended
trait T {}
impl<U: std::fmt::Display> T for U {}
impl T for S {}
struct S;

//--- overlap by downstream
trait B<U> {}
trait T<U> {}
impl<U, V: B<U>> T<U> for V {}
impl<U> T<U> for u8 {} //~ ERROR E0119
//--- overlap by downstream, mended
trait B<U> {}
trait T<U> {}
impl<U, V: B<U>> T<U> for V {}
impl T<u8> for u8 {}

//--- overlap by lifetimes
trait T {}
impl T for &'static u8 {}
impl<'a> T for &'a u8 {} //~ ERROR E0119
//--- overlap by lifetimes, mended
trait T {}
impl T for &'static u8 {}
impl<'a> T for &'a i8 {}

//--- overlap by auto order
trait T {}
impl T for dyn Send + Sync {}
impl T for dyn Sync + Send {} //~ ERROR E0119
//--- overlap by auto order, mended
trait T {}
impl T for dyn Send + Sync {}
impl T for dyn Sync + Unpin {}

//--- overlap by length
trait T {}
impl<const N: usize> T for [u8; N] {}
impl T for [u8; 1 + 1] {} //~ ERROR E0119
//--- overlap by length, mended
trait T {}
impl<const N: usize> T for [u8; N] {}
impl T for [i8; 1 + 1] {}

//--- overlap by projection
trait T {}
impl<U: Iterator<Item = u8>> T for (U,) {}
impl<U: Iterator<Item = i8>> T for (U,) {} //~ ERROR E0119
//--- overlap by projection, mended
trait T {}
impl<U: Iterator<Item = u8>> T for (U,) {}
impl<U: Iterator<Item = i8>> T for (U, U) {}

//--- inherent overlap
struct S<T>(T);
impl<T: Copy> S<T> {
    fn f() {} //~ ERROR E0592
}
impl S<u8> {
    fn f() {}
}
struct L;
//--- inherent overlap, mended
struct S<T>(T);
impl<T: Copy> S<T> {
    fn f() {}
}
impl S<L> {
    fn f() {}
}
struct L;

//--- drop with extra bound
struct S<T>(T);
impl<T: Copy> Drop for S<T> { //~ ERROR E0367
    fn drop(&mut self) {}
}
//--- drop with extra bound, mended
struct S<T: Copy>(T);
impl<T: Copy> Drop for S<T> {
    fn drop(&mut self) {}
}

//--- drop with sized
struct S<T: ?Sized>(T);
impl<T> Drop for S<T> { //~ ERROR E0367
    fn drop(&mut self) {}
}
//--- drop with sized, mended
struct S<T: ?Sized>(T);
impl<T: ?Sized> Drop for S<T> {
    fn drop(&mut self) {}
}

//--- copy with generic field
struct S<T>(T);
impl<T> Clone for S<T> {
    fn clone(&self) -> Self { loop {} }
}
impl<T> Copy for S<T> {} //~ ERROR E0204
//--- copy with generic field, mended
struct S<T>(T);
impl<T> Clone for S<T> {
    fn clone(&self) -> Self { loop {} }
}
impl<T: Copy> Copy for S<T> {}

//--- private type in associated type
struct P;
pub struct S;
impl std::ops::Deref for S {
    type Target = P; //~ ERROR E0446
    fn deref(&self) -> &P { &P }
}
//--- private type in associated type, mended
pub struct P;
pub struct S;
impl std::ops::Deref for S {
    type Target = P;
    fn deref(&self) -> &P { &P }
}

//--- private type inferred
mod m {
    struct P;
    pub fn f() -> P { P }
}
fn g() { m::f(); } //~ ERROR the struct `P` is private
//--- private type inferred, mended
mod m {
    pub struct P;
    pub fn f() -> P { P }
}
fn g() { m::f(); }

//--- private type in alias
mod m {
    struct P;
    pub type A = P;
}
fn g(_: m::A) {} //~ ERROR the struct `P` is private
//~| ERROR the struct `P` is private
//--- private type in alias, mended
mod m {
    pub struct P;
    pub type A = P;
}
fn g(_: m::A) {}

//--- private trait in object
mod m {
    trait P {}
    pub type A = dyn P;
}
fn g(_: &m::A) {} //~ ERROR the trait `P` is private
//~| ERROR the trait `P` is private
//--- private trait in object, mended
mod m {
    pub trait P {}
    pub type A = dyn P;
}
fn g(_: &m::A) {}

//--- private associated constant
mod m {
    pub struct S;
    impl S {
        const A: u8 = 0;
    }
}
const B: u8 = m::S::A; //~ ERROR E0624
//--- private associated constant, mended
mod m {
    pub struct S;
    impl S {
        pub const A: u8 = 0;
    }
}
const B: u8 = m::S::A;

//--- foreign static generic
extern "C" { static A: [u8]; } //~ ERROR E0277
//--- simd in foreign, mended
extern "C" { fn f(_: u128); }

//--- discriminant of wrong type
#[repr(u8)]
enum E {
    A = 1i8 //~ ERROR E0308
}
//--- discriminant of wrong type, mended
#[repr(u8)]
enum E {
    A = 1u8
}

//--- main returns number
//@ flags: --emit=metadata
fn main() -> u8 { loop {} } //~ ERROR E0277
//--- main returns number, mended
//@ flags: --emit=metadata
fn main() -> std::process::ExitCode { loop {} }

//--- main with abi
//@ flags: --emit=metadata
extern "C" fn main() {} //~ ERROR E0580
//--- main with abi, mended
//@ flags: --emit=metadata
fn main() {}

//--- two global allocators
use std::alloc::System;
#[global_allocator] static A: System = System;
#[global_allocator] static B: System = System; //~ ERROR only one

//--- one global allocator
#[global_allocator] static A: std::alloc::System = std::alloc::System;

//--- vector in a foreign function
unsafe extern "C" { fn f(_: std::arch::x86_64::__m128); } //~ ERROR foreign code

//--- pointer to a vector in a foreign function
unsafe extern "C" { fn f(_: *const std::arch::x86_64::__m128); }
