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

//--- closure needs unique
fn f(a: &mut u8) {
    let b = &*a;
    let mut c = || *a = 1; //~ ERROR E0500
    drop(b);
    c();
}
//--- closure needs unique, mended
fn f(a: &mut u8) {
    let b = &*a;
    drop(b);
    let mut c = || *a = 1;
    c();
}

//--- borrow during unique
fn f(a: &mut u8) {
    let mut c = || *a = 1;
    let b = &*a; //~ ERROR E0501
    c();
}
//--- borrow during unique, mended
fn f(a: &mut u8) {
    let mut c = || *a = 1;
    c();
    let b = &*a;
}

//--- two unique closures
fn f(a: &mut u8) {
    let mut b = || *a = 1;
    let mut c = || *a = 2; //~ ERROR E0524
    b();
    c();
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

//--- cast float to pointer
fn f() { 1.0 as *const u8; } //~ ERROR E0606
//--- cast float to pointer, mended
fn f() { 1 as *const u8; }

//--- cast to bool
fn f(a: u8) { a as bool; } //~ ERROR E0054
//--- cast to bool, mended
fn f(a: u8) { a as char; }

//--- cast wide to char
fn f(a: u32) { a as char; } //~ ERROR E0604
//--- cast wide to char, mended
fn f(a: u8) { a as char; }

//--- cast bool to float
fn f(a: bool) { a as f32; } //~ ERROR E0606
//--- cast bool to float, mended
fn f(a: bool) { a as u8 as f32; }

//--- cast enum to float
enum E {
    A
}
fn f() { E::A as f32; } //~ ERROR E0606
//--- cast enum to float, mended
enum E {
    A
}
fn f() { E::A as u8; }

//--- cast enum with fields
enum E {
    A(u8),
    B
}
fn f() { E::B as u8; } //~ ERROR E0605
//--- cast enum with fields, mended
enum E {
    A(),
    B
}
fn f() { E::B as u8; }

//--- cast enum with destructor
enum E {
    A
}
impl Drop for E {
    fn drop(&mut self) {}
}
fn f() { E::A as u8; } //~ ERROR `E` implements `Drop`, so it cannot be cast
//--- cast enum with destructor, mended
enum E {
    A
}
fn f() { E::A as u8; }

//--- cast thin to wide
fn f(a: *const u8) { a as *const [u8]; } //~ ERROR E0607
//--- cast thin to wide, mended
fn f(a: *const u8) { a as *const [u8; 1]; }

//--- cast wide to integer
fn f(a: *const [u8]) { a as usize; } //~ ERROR E0606
//--- cast wide to integer, mended
fn f(a: *const [u8]) { a as *const u8 as usize; }

//--- cast integer to wide
fn f() { 0 as *const str; } //~ ERROR E0606
//--- cast integer to wide, mended
fn f() { 0 as *const u8; }

//--- cast slice to object
fn f(a: *const [u8]) { a as *const dyn Send; } //~ ERROR E0277
//--- cast slice to object, mended
fn f(a: *const [u8]) { a as *const str; }

//--- cast between objects
trait A {}
trait B {}
fn f(a: *const dyn B) { a as *const dyn A; } //~ ERROR E0606
//--- cast between objects, mended
trait A {}
trait B: A {}
fn f(a: *const dyn B) { a as *const dyn A; }

//--- cast between generics
fn f<T: ?Sized, U: ?Sized>(a: *const T) { a as *const U; } //~ ERROR E0606
//--- cast between generics, mended
fn f<T: ?Sized, U>(a: *const T) { a as *const U; }

//--- cast reference to integer
fn f(a: &u8) { a as usize; } //~ ERROR E0606
//--- cast reference to integer, mended
fn f(a: &u8) { a as *const u8 as usize; }

//--- cast shared to mutable pointer
fn f(a: &[u8; 1]) { a as *mut u8; } //~ ERROR E0606
//--- cast shared to mutable pointer, mended
fn f(a: &mut [u8; 1]) { a as *mut u8; }

//--- cast closure with capture
fn f(a: u8) { (|| a) as fn() -> u8; } //~ ERROR E0605
//--- cast closure with capture, mended
fn f(a: u8) { (|| 1) as fn() -> u8; }

//--- cast function to float
fn f() { f as f32; } //~ ERROR E0606
//--- cast function to float, mended
fn f() { f as u8; }

//--- cast of unknown
fn f() {
    let a = Default::default(); //~ ERROR E0282
    a as u32;
}
//--- cast of unknown, mended
fn f() {
    let a: u8 = Default::default();
    a as u32;
}

//--- negate unsigned later
fn f() {
    let a = -1; //~ ERROR E0277
    let _: u8 = a;
}
//--- negate unsigned later, mended
fn f() {
    let a = -1;
    let _: i8 = a;
}

//--- not of float
fn f() { !1.0; } //~ ERROR E0600
//--- not of float, mended
fn f() { !1; }

//--- method on ambiguous number
fn f() { 2.0.sqrt(); } //~ ERROR E0689
//--- method on ambiguous number, mended
fn f() { 2.0f32.sqrt(); }

//--- field of pointer
fn f(a: *const (u8,)) { unsafe { a.0 }; } //~ ERROR E0609
//--- field of pointer, mended
fn f(a: *const (u8,)) { unsafe { (*a).0 }; }

//--- field is method
fn f(a: &str) { a.len; } //~ ERROR E0615
//--- field is method, mended
fn f(a: &str) { a.len(); }

//--- method is field
struct S {
    a: fn()
}
fn f(s: S) { s.a(); } //~ ERROR E0599
//--- method is field, mended
struct S {
    a: fn()
}
fn f(s: S) { (s.a)(); }

//--- index of tuple
fn f(a: (u8,)) { a[0]; } //~ ERROR E0608
//--- index of tuple, mended
fn f(a: (u8,)) { a.0; }

//--- index with signed
fn f(a: [u8; 1]) { a[0i32]; } //~ ERROR E0277
//--- index with signed, mended
fn f(a: [u8; 1]) { a[0usize]; }

//--- index without mut
fn f(mut a: std::collections::HashMap<u8, u8>) { a[&0] = 1; } //~ ERROR E0594
//--- index without mut, mended
fn f(mut a: std::collections::HashMap<u8, u8>) { a[&0]; }

//--- call of value
fn f() { None::<u8>(); } //~ ERROR E0618
//--- call of value, mended
fn f() { None::<u8>; }

//--- branch without else
fn f() -> u8 {
    if true { //~ ERROR E0317
        1
    }
}
//--- branch without else, mended
fn f() -> u8 {
    if true {
        1
    } else {
        2
    }
}

//--- while has no value
fn f() -> u8 {
    while true { //~ ERROR E0308
        return 1
    }
}
//--- while has no value, mended
fn f() -> u8 {
    loop {
        return 1
    }
}

//--- bare return
fn f() -> u8 { return } //~ ERROR E0069
//--- bare return, mended
fn f() -> u8 { return 1 }

//--- else does not diverge
fn f() { let 1 = 1 else {}; } //~ ERROR E0308
//--- else does not diverge, mended
fn f() { let 1 = 1 else { return }; }

//--- two closures
fn f(a: u8) { [|| a, || 2]; } //~ ERROR E0308
//--- two closures, mended
fn f(a: u8) { [|| 1, || 2]; }

//--- function items join
fn g() {}
unsafe fn h() {}
fn f() { let _: [fn(); 2] = [g, h]; } //~ ERROR E0308
//--- function items join, mended
fn g() {}
fn h() {}
fn f() { let _: [fn(); 2] = [g, h]; }

//--- closure argument count
fn f() { Some(1).map(|| 1); } //~ ERROR E0593
//--- closure argument count, mended
fn f() { Some(1).map(|_| 1); }

//--- closure argument type
fn f() { Some(1u8).map(|_: i8| 1); } //~ ERROR E0631
//--- closure argument type, mended
fn f() { Some(1u8).map(|_: u8| 1); }
//--- closure calls itself, mended
fn f() {
    let mut a = None;
    let c = || 1;
    a = Some(c);
}
//--- type holds itself, mended
fn f() {
    let mut a = None;
    a = Some(Box::new(1));
}

//--- trait function without type
trait T {
    fn g() {}
}
impl T for u8 {}
fn f() { T::g() } //~ ERROR E0790
//--- trait function without type, mended
trait T {
    fn g() {}
}
impl T for u8 {}
fn f() { u8::g() }

//--- trait constant without type
trait T {
    const A: u8 = 0;
}
impl T for u8 {}
fn f() { T::A; } //~ ERROR E0790
//--- trait constant without type, mended
trait T {
    const A: u8 = 0;
}
impl T for u8 {}
fn f() { u8::A; }

//--- const argument unknown
fn g<const N: u8>() {}
fn f() { g() } //~ ERROR E0284
//--- const argument unknown, mended
fn g<const N: u8>() {}
fn f() { g::<1>() }

//--- late lifetime given
fn g<'a>(_: &'a u8) {}
fn f() { g::<'static>(&1) } //~ ERROR E0794
//--- late lifetime given, mended
fn g<'a: 'a>(_: &'a u8) {}
fn f() { g::<'static>(&1) }

//--- repeat of non copy
fn f(a: String) { [a; 2]; } //~ ERROR E0277
//--- repeat of non copy, mended
fn f(a: String) { [a; 1]; }

//--- repeat with generic count
fn f<const N: usize>(a: String) { [a; N]; } //~ ERROR E0277
//--- repeat with generic count, mended
fn f<const N: usize>(a: u8) { [a; N]; }

//--- unsized local
fn f(a: &str) { let b = *a; } //~ ERROR E0277
//--- unsized local, mended
fn f(a: &str) { let b = a; }
//--- unsized argument of pointer, mended
fn f(g: fn(&str), a: &str) { g(a) }

//--- unsized in struct literal
struct S<T: ?Sized>(T);
fn f(a: &str) { &S { 0: *a }; } //~ ERROR E0277
//--- unsized in struct literal, mended
struct S<T: ?Sized>(T);
fn f(a: &str) { &S { 0: a }; }

//--- unsized assignment
fn f(a: &mut [u8], b: &[u8]) { *a = *b; } //~ ERROR E0277
//--- unsized assignment, mended
fn f(a: &mut [u8], b: &[u8]) { a[0] = b[0]; }

//--- unsized statement
fn f(a: &str) { *a; } //~ ERROR E0161
//~| ERROR E0507
//--- unsized statement, mended
fn f(a: &str) { let _ = *a; }

//--- object method by value
trait T {
    fn m(self);
}
fn f(a: Box<dyn T>) { a.m() } //~ ERROR E0161
//--- object method by value, mended
trait T {
    fn m(self: Box<Self>);
}
fn f(a: Box<dyn T>) { a.m() }

//--- object method needs sized
trait T {
    fn m(&self)
    where
        Self: Sized;
}
fn f(a: &dyn T) { a.m() } //~ ERROR `m` needs `Self: Sized`, so a trait object
//--- object method needs sized, mended
trait T {
    fn m(&self);
}
fn f(a: &dyn T) { a.m() }

//--- transmute sizes differ
unsafe fn f(a: u8) -> u16 { std::mem::transmute(a) } //~ ERROR E0512
//--- transmute sizes differ, mended
unsafe fn f(a: u8) -> i8 { std::mem::transmute(a) }

//--- transmute generic
unsafe fn f<T>(a: T) -> [T; 1] { std::mem::transmute(a) } //~ ERROR E0512
//--- transmute generic, mended
unsafe fn f<T>(a: &T) -> Option<&T> { std::mem::transmute(a) }

//--- transmute unsized pointers
unsafe fn f<T: ?Sized, U: ?Sized>(a: *const T, _: &U) -> *mut U { std::mem::transmute(a) }
//~^ ERROR E0512
//--- transmute unsized pointers, mended
unsafe fn f<T: ?Sized, U: ?Sized>(a: *const T, _: &U) -> *mut T { std::mem::transmute(a) }

//--- struct field twice
struct S {
    a: u8
}
fn f() { S { a: 1, a: 2 }; } //~ ERROR E0062
//--- struct field twice, mended
struct S {
    a: u8
}
fn f() { S { a: 1 }; }

//--- struct base of other type
struct S<T> {
    a: T,
    b: u8
}
fn f(s: S<u8>) { S { a: "", ..s }; } //~ ERROR E0308
//--- struct base of other type, mended
struct S<T> {
    a: T,
    b: u8
}
fn f(s: S<u8>) { S { a: 1, ..s }; }

//--- struct base with destructor
struct S {
    a: String
}
impl Drop for S {
    fn drop(&mut self) {}
}
fn f(s: S) { S { ..s }; } //~ ERROR E0509
//--- struct base with destructor, mended
struct S {
    a: u8
}
impl Drop for S {
    fn drop(&mut self) {}
}
fn f(s: S) { S { ..s }; }

//--- union with base
union U {
    a: u8
}
fn f(u: U) { U { a: 1, ..u }; } //~ ERROR E0436
//--- union with base, mended
union U {
    a: u8
}
fn f(u: U) { U { a: 1 }; }

//--- question on other kind
fn f() -> Option<u8> {
    Ok::<u8, ()>(1)?; //~ ERROR E0277
    None
}
//--- question on other kind, mended
fn f() -> Option<u8> {
    Ok::<u8, ()>(1).ok()?;
    None
}

//--- question in async block
fn f() {
    async {
        Ok::<u8, ()>(1)?;
        Ok(()) //~ ERROR E0282
    };
}
//--- question in async block, mended
fn f() {
    async {
        Ok::<u8, ()>(1)?;
        Ok::<_, ()>(())
    };
}

//--- await of number
async fn f() { 1.await } //~ ERROR E0277
//--- await of number, mended
async fn f() { async {}.await }

//--- async recursion
async fn f() { f().await } //~ ERROR E0733
//--- async recursion, mended
async fn f() { Box::pin(f()).await }

//--- future not send
fn g(_: impl Send) {}
fn f() {
    g(async { //~ ERROR this future does not implement `Send`
        let a = std::rc::Rc::new(1);
        async {}.await;
    })
}
//--- future not send, mended
fn g(_: impl Send) {}
fn f() {
    g(async {
        let a = Box::new(1);
        async {}.await;
    })
}

//--- opaque branches differ
fn f(a: bool) -> impl Sized {
    if a {
        return 1u8
    }
    1i8 //~ ERROR E0308
}
//--- opaque branches differ, mended
fn f(a: bool) -> impl Sized {
    if a {
        return 1u8
    }
    1u8
}

//--- opaque hides methods
fn g() -> impl Sized { 1 }
fn f() {
    let a = g();
    a.clone(); //~ ERROR E0599
}
//--- opaque hides methods, mended
fn g() -> impl Clone { 1 }
fn f() {
    let a = g();
    a.clone();
}

//--- opaque leaks auto traits
fn g() -> impl Sized { 0 as *const u8 }
fn f() -> impl Send { g() } //~ ERROR E0277
//--- opaque leaks auto traits, mended
fn g() -> impl Sized { 1 }
fn f() -> impl Send { g() }

//--- opaque captures lifetime
fn f(a: &u8) -> impl Sized { a } //~ ERROR E0700
//--- opaque captures lifetime, mended
fn f(a: &u8) -> impl Sized + '_ { a }

//--- compare different references
fn f(a: &u8) -> bool { a == 1 } //~ ERROR E0277
//--- compare different references, mended
fn f(a: &u8) -> bool { *a == 1 }

//--- shift by float
fn f() { 1 << 1.0; } //~ ERROR E0277
//--- shift by float, mended
fn f() { 1 << 1; }

//--- lazy operator on numbers
fn f() { 1 && 1; } //~ ERROR E0308
//~| ERROR E0308
//--- lazy operator on numbers, mended
fn f() { 1 & 1; }

//--- assignment in condition
fn f(mut a: u8) { if a = 1 {} } //~ ERROR E0308
//--- assignment in condition, mended
fn f(mut a: u8) { if a == 1 {} }

//--- assign to static
static A: u8 = 0;
unsafe fn f() { A = 1 } //~ ERROR E0594
//--- assign to static, mended
static mut A: u8 = 0;
unsafe fn f() { A = 1 }

//--- assign to constant field
const A: (u8,) = (0,);
fn f() { A.0 = 1 }

//--- assign through fn closure
fn g(_: impl Fn()) {}
fn f(mut a: u8) { g(|| a = 1) } //~ ERROR E0594
//--- assign through fn closure, mended
fn g(_: impl FnMut()) {}
fn f(mut a: u8) { g(|| a = 1) }

//--- assign to part of uninitialised
fn f() {
    let a: (u8,);
    a.0 = 1; //~ ERROR E0381
}
//--- assign to part of uninitialised, mended
fn f() {
    let a: (u8,);
    a = (1,);
}

//--- move out of array by index
fn f(a: [String; 1]) { let b = a[0]; } //~ ERROR E0508
//--- move out of array by index, mended
fn f(a: [String; 1]) { let [b] = a; }

//--- move out of rc
fn f(a: std::rc::Rc<String>) { let b = *a; } //~ ERROR E0507
//--- move out of rc, mended
fn f(a: Box<String>) { let b = *a; }

//--- offset of unsized
struct S(u8, [u8]);
const N: usize = std::mem::offset_of!(S, 1); //~ ERROR E0277
//--- offset of unsized, mended
struct S(u8, [u8]);
const N: usize = std::mem::offset_of!(S, 0);

//--- offset through box
struct S(Box<(u8,)>);
const N: usize = std::mem::offset_of!(S, 0.0); //~ ERROR E0616
//--- offset through box, mended
struct S((u8,));
const N: usize = std::mem::offset_of!(S, 0.0);

//--- offset of private
mod m {
    pub struct S(u8);
}
const N: usize = std::mem::offset_of!(m::S, 0); //~ ERROR E0616
//--- offset of private, mended
mod m {
    pub struct S(pub u8);
}
const N: usize = std::mem::offset_of!(m::S, 0);

//--- width of wrong type
fn f() {
    format!("{:1$}", 1, 1u8); //~ ERROR E0308
}
//--- width of wrong type, mended
fn f() {
    format!("{:1$}", 1, 1usize);
}

//--- asm of wide type
unsafe fn f() { std::arch::asm!("/* {} */", in(reg) 1u128) }
//~^ ERROR a register of the class `reg` cannot hold a
//--- asm of wide type, mended
unsafe fn f() { std::arch::asm!("/* {} */", in(reg) 1u64) }

//--- pattern of wrong length
fn f(a: [u8; 2]) { let [_, _, _, ..] = a; } //~ ERROR E0528
//--- pattern of wrong length, mended
fn f(a: [u8; 2]) { let [_, _, ..] = a; }

//--- pattern on vec
fn f(a: Vec<u8>) { if let [_] = a {} } //~ ERROR E0529
//--- pattern on vec, mended
fn f(a: Vec<u8>) { if let [_] = *a {} }

//--- pattern with extra field
fn f(a: Option<u8>) { if let Some(_, _) = a {} } //~ ERROR E0023
//--- pattern with extra field, mended
fn f(a: Option<u8>) { if let Some(_, ..) = a {} }

//--- pattern mutability differs
fn f(a: &u8) { let &mut b = a; } //~ ERROR E0308
//--- pattern mutability differs, mended
fn f(a: &u8) { let &b = a; }

//--- pattern types differ
fn f(a: Result<u8, i8>) { let (Ok(b) | Err(b)) = a; } //~ ERROR E0308
//--- pattern types differ, mended
fn f(a: Result<u8, u8>) { let (Ok(b) | Err(b)) = a; }

//--- text pattern on string
fn f(a: String) { if let "" = a {} } //~ ERROR E0308
//--- text pattern on string, mended
fn f(a: String) { if let "" = &*a {} }

//--- async closure writes through a reference that it captures
async fn f(x: &mut u8) {
    let mut set = async || *x = 1;
    set().await;
    set().await;
}

//--- two futures write through one captured reference
fn f(x: &mut u8) {
    let mut set = async || *x = 1;
    let first = set();
    let second = set(); //~ ERROR E0499
    drop((first, second));
}
