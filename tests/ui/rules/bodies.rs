// Calls, casts, literals and closures.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- two traits offer function
trait A {
    fn f() {}
}
trait B {
    fn f() {}
}
impl A for u8 {}
impl B for u8 {}
fn g() { u8::f() } //~ ERROR E0034
//--- two traits offer function, mended
trait A {
    fn f() {}
}
trait B {
    fn f() {}
}
impl A for u8 {}
impl B for i8 {}
fn g() { u8::f() }

//--- two traits offer method
trait A {
    fn f(&self) {}
}
trait B {
    fn f(&self) {}
}
fn g<T: A + B>(a: T) { a.f() } //~ ERROR E0034
//--- two traits offer method, mended
trait A {
    fn f(&self) {}
}
trait B {
    fn f(&mut self) {}
}
fn g<T: A + B>(a: T) { a.f() }

//--- two traits offer constant
trait A {
    const N: u8;
}
trait B {
    const N: u8;
}
fn g<T: A + B>() -> u8 { T::N } //~ ERROR E0034
//--- two traits offer constant, mended
trait A {
    const N: u8;
}
trait B {
    const N: u8;
}
fn g<T: A + B>() -> u8 { <T as A>::N }

//--- two inherent instances
struct S<T>(T);
impl S<u8> {
    fn f() {}
}
impl S<i8> {
    fn f() {}
}
fn g() { S::f() } //~ ERROR E0034
//--- two inherent instances, mended
struct S<T>(T);
impl S<u8> {
    fn f() {}
}
impl S<i8> {
    fn f() {}
}
fn g() { S::<u8>::f() }

//--- destructor called
fn f(mut a: Vec<u8>) { a.drop() } //~ ERROR E0040
//--- destructor called, mended
fn f(mut a: Vec<u8>) { drop(a) }

//--- destructor named
fn f() { let _ = <Vec<u8> as Drop>::drop; } //~ ERROR E0040
//--- destructor named, mended
fn f() { let _ = drop::<Vec<u8>>; }

//--- closure given too few
fn f() { (|a: u8| a)(); } //~ ERROR E0057
//--- closure given too few, mended
fn f() { (|a: u8| a)(1); }

//--- bound given too many
fn f(g: impl Fn()) { g(()); } //~ ERROR E0057
//--- bound given too many, mended
fn f(g: impl Fn()) { g(); }

//--- variadic given too few
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g() } //~ ERROR E0060
//--- variadic given too few, mended
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1) }

//--- variadic given float
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, 1f32) } //~ ERROR E0617
//--- variadic given float, mended
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, 1f64) }

//--- variadic given bool
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, true ) } //~ ERROR E0617
//--- variadic given bool, mended
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, true as i32) }

//--- variadic given function
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, f ) } //~ ERROR E0617
//--- variadic given function, mended
extern "C" { fn g(a: u8, ...); } unsafe fn f() { g(1, f as unsafe fn()) }

//--- compound to value
fn f(mut a: u8) { 1 += 1; } //~ ERROR E0067
//--- compound to value, mended
fn f(mut a: u8) { a += 1; }

//--- compound to tuple
fn f(mut a: (u8,)) { (a.0 + 1) += 1; } //~ ERROR E0067
//--- compound to tuple, mended
fn f(mut a: (u8,)) { (a.0) += 1; }

//--- compound without impl
fn f(mut a: f32) { a <<= 1; } //~ ERROR E0368
//--- compound without impl, mended
fn f(mut a: u8) { a <<= 1; }

//--- compound on reference
fn f(mut a: &mut u8) { a += 1; } //~ ERROR E0368
//--- compound on reference, mended
fn f(mut a: &mut u8) { *a += 1; }

//--- literal of enum alias
enum E {
    A {}
}
type F = E;
fn f() { F {}; } //~ ERROR E0071
//--- literal of enum alias, mended
enum E {
    A {}
}
type F = E;
fn f() { F::A {}; }

//--- literal of projection
fn f<T: Iterator>() { T::Item {}; } //~ ERROR E0071
//--- literal of projection, mended
fn f<T: Iterator>() {}

//--- base of variant
enum E {
    A { a: u8 }
}
fn f(e: E) { E::A { ..e }; } //~ ERROR E0436
//--- base of variant, mended
enum E {
    A { a: u8 }
}
fn f(e: E) { E::A { a: 1 }; }

//--- variant has no field
enum E {
    A { a: u8 }
}
fn f() { E::A { b: 1 }; } //~ ERROR E0559
//--- variant has no field, mended
enum E {
    A { a: u8 }
}
fn f() { E::A { a: 1 }; }

//--- tuple variant has no field
enum E {
    A(u8)
}
fn f() { E::A { a: 1 }; } //~ ERROR E0559
//--- tuple variant has no field, mended
enum E {
    A(u8)
}
fn f() { E::A { 0: 1 }; }

//--- union without field
union U {
    a: u8
}
fn f() { U {}; } //~ ERROR E0784
//--- union without field, mended
union U {
    a: u8
}
fn f() { U { a: 1 }; }

//--- union with two fields
union U {
    a: u8,
    b: u8
}
fn f() { U { a: 1, b: 1 }; } //~ ERROR E0784
//--- union with two fields, mended
union U {
    a: u8,
    b: u8
}
fn f() { U { a: 1 }; }

//--- method given too many types
fn f() { "".parse::<u8, u8>(); } //~ ERROR E0107
//--- method given too many types, mended
fn f() { "".parse::<u8>(); }

//--- impl parameter given
fn g(_: impl Copy) {}
fn f() { g::<u8>(1u8) } //~ ERROR E0107
//--- impl parameter given, mended
fn g(_: impl Copy) {}
fn f() { g(1u8) }

//--- argument on local
fn f(a: u8) { a::<u8>; } //~ ERROR E0109
//--- argument on local, mended
fn f(a: u8) { a; }

//--- argument on enum and variant
fn f() { Option::<u8>::None::<u8>; } //~ ERROR E0109
//--- argument on enum and variant, mended
fn f() { Option::<u8>::None; }

//--- closure only once
fn g(_: impl Fn()) {}
fn f(a: String) {
    let c = || drop(a); //~ ERROR E0525
    g(c)
}
//--- closure only once, mended
fn g(_: impl Fn()) {}
fn f(a: String) {
    let c = || drop(&a);
    g(c)
}

//--- closure mutates
fn g(_: impl Fn()) {}
fn f(mut a: u8) {
    let c = || a += 1; //~ ERROR E0525
    g(c)
}
//--- closure mutates, mended
fn g(_: impl FnMut()) {}
fn f(mut a: u8) {
    let c = || a += 1;
    g(c)
}

//--- transmuted function item
unsafe fn f() -> usize { std::mem::transmute(f) } //~ ERROR E0591
//--- transmuted function item, mended
unsafe fn f() -> usize { std::mem::transmute(f as unsafe fn() -> usize) }

//--- cast to slice
fn f() { &[1u8] as [u8]; } //~ ERROR E0620
//--- cast to slice, mended
fn f() { &[1u8] as &[u8]; }

//--- cast to object
fn f() { Box::new(1u8) as dyn Send; } //~ ERROR E0620
//--- cast to object, mended
fn f() { Box::new(1u8) as Box<dyn Send>; }

//--- cast to unknown pointer
fn f() { 0 as *const _; } //~ ERROR E0641
//--- cast to unknown pointer, mended
fn f() { 0 as *const u8; }

//--- cast adds auto trait
trait T {}
fn f(a: *const dyn T) { a as *const (dyn T + Send); } //~ ERROR E0804
//--- cast adds auto trait, mended
trait T: Send {}
fn f(a: *const dyn T) { a as *const (dyn T + Send); }

//--- raw borrow of temporary
fn f(a: u8) { &raw const (a + 1); } //~ ERROR E0745
//--- raw borrow of temporary, mended
fn f(a: u8) { &raw const (a); }

//--- raw borrow of constant
const A: (u8,) = (1,);
fn f() { &raw const A.0; } //~ ERROR E0745
//--- raw borrow of constant, mended
static A: (u8,) = (1,);
fn f() { &raw const A.0; }
//--- closure needs unique, mended
fn f(a: &mut u8) {
    let b = &*a;
    drop(b);
    let mut c = || *a = 1;
    c();
}
//--- borrow during unique, mended
fn f(a: &mut u8) {
    let mut c = || *a = 1;
    c();
    let b = &*a;
}
//--- two unique closures, mended
fn f(a: &mut u8) {
    let mut b = || *a = 1;
    b();
    let mut c = || *a = 2;
    c();
}

//--- hidden type of other lifetime
fn f<'a>(a: &'a u8) -> impl Sized + 'a {
    let _: &'static u8 = f::<'static>(&1); //~ ERROR E0794
    a
}
//--- hidden type of other lifetime, mended
fn f<'a>(a: &'a u8) -> impl Sized + 'a { a }

//--- hidden type of other argument
fn f<T>(a: T) -> impl Sized { let () = f::<u8>(1); } //~ ERROR E0792
//--- hidden type of other argument, mended
fn f<T>(a: T) -> impl Sized { let () = f::<T>(a); }

//--- impl lifetime uninferable
trait T<'a> {
    fn f(a: &'a u8);
}
struct S<'a, 'b>(&'a u8, &'b u8);
trait B<'a> {}
trait U<'a>: B<'a> {}
impl<'a, 'b> B<'a> for S<'a, 'b> {}
impl<'a, 'b> U<'b> for S<'a, 'b> {} //~ ERROR E0803
//--- impl lifetime uninferable, mended
trait T<'a> {
    fn f(a: &'a u8);
}
struct S<'a, 'b>(&'a u8, &'b u8);
trait B<'a> {}
trait U<'a>: B<'a> {}
impl<'a, 'b> B<'a> for S<'a, 'b> {}
impl<'a, 'b> U<'a> for S<'a, 'b> {}

//--- old closure needs unique
//@ edition: 2018
fn f(a: &mut u8) {
    let b = &*a;
    let mut c = || *a = 1; //~ ERROR E0500
    drop(b);
    c();
}
//--- old closure needs unique, mended
//@ edition: 2018
fn f(a: &mut u8) {
    let b = &*a;
    drop(b);
    let mut c = || *a = 1;
    c();
}

//--- old borrow during unique
//@ edition: 2018
fn f(a: &mut u8) {
    let mut c = || *a = 1;
    let b = &*a; //~ ERROR E0501
    c();
}
//--- old borrow during unique, mended
//@ edition: 2018
fn f(a: &mut u8) {
    let mut c = || *a = 1;
    c();
    let b = &*a;
}

//--- old two unique closures
//@ edition: 2018
fn f(a: &mut u8) {
    let mut b = || *a = 1;
    let mut c = || *a = 2; //~ ERROR E0524
    b();
    c();
}
//--- old two unique closures, mended
//@ edition: 2018
fn f(a: &mut u8) {
    let mut b = || *a = 1;
    b();
    let mut c = || *a = 2;
    c();
}
