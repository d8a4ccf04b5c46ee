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
//~| ERROR E0046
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
