// Imports, paths, labels, lifetimes and bindings, and where `impl Trait` may stand.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- import meets crate
extern crate core;
mod m {
    pub struct core;
    pub fn alloc() {}
}
use m::core; //~ ERROR E0254
//--- import meets crate, mended
extern crate core;
mod m {
    pub struct core;
    pub fn alloc() {}
}
use m::alloc;

//--- crate twice
extern crate core;
extern crate std as core; //~ ERROR E0259
//--- crate twice, mended
extern crate core;
extern crate std as other;

//--- crate meets module
extern crate core;
mod core {} //~ ERROR E0260
//--- crate meets module, mended
extern crate core;
mod other {}

//--- import meets item
use std::mem::swap;
fn swap() {} //~ ERROR E0255
//--- import meets item, mended
use std::mem::swap;
fn other() {}

//--- two imports
use std::fmt::Result;
use std::io::Result; //~ ERROR E0252
//--- two imports, mended
use std::fmt::Result;
use std::io::Result as _;

//--- same import twice
use std::mem;
use std::mem; //~ ERROR E0252
//--- same import twice, mended
use std::mem;
use std::{mem as _};

//--- reexport private module
mod m {
    mod n {}
    pub use self::n as o; //~ ERROR E0365
}
//--- reexport private module, mended
mod m {
    pub mod n {}
    pub use self::n as o;
}

//--- reexport private fn
mod m {
    pub(crate) fn f() {}
}
pub use m::f; //~ ERROR E0364
//--- reexport private fn, mended
mod m {
    pub fn f() {}
}
pub use m::f;

//--- reexport private variant
enum E {
    A
}
pub use self::E::A; //~ ERROR E0364
//--- reexport private variant, mended
pub enum E {
    A
}
pub use self::E::A;

//--- reexport private macro
macro_rules! m { () => {} } pub use m as n; //~ ERROR E0364
//--- reexport private macro, mended
macro_rules! m { () => {} } pub(crate) use m as n;
//--- reexport private crate, mended
pub extern crate core;
pub use self::core as other;

//--- reexport one namespace
mod m {
    pub fn a() {}
    pub(super) mod a {}
}
pub use m::a;

//--- self outside braces
use std::fmt::self; //~ ERROR E0429
//--- self outside braces, mended
use std::fmt::{self};

//--- self twice
use std::fmt::{self, self}; //~ ERROR E0252
//--- self twice, mended
use std::fmt::{self, self as other};

//--- self without prefix
use {self}; //~ ERROR an import of `self` needs a name
//--- self without prefix, mended
use {self as me};

//--- self of function
use std::mem::swap::{self}; //~ ERROR E0432
//--- self of function, mended
use std::mem::swap;

//--- crate unnamed
use crate; //~ ERROR an import of `crate` needs a name
//--- crate unnamed, mended
use crate as root;

//--- super of root
use super::f as g; //~ ERROR E0433
fn f() {}
//--- super of root, mended
use self::f as g;
fn f() {}

//--- super in middle
mod a {
    pub mod b {}
}
use a::b::super::*; //~ ERROR E0433
//--- super in middle, mended
mod a {
    pub mod b {}
}
use a::b::*;

//--- crate in middle
fn f() { self::crate::f() } //~ ERROR E0433
//--- crate in middle, mended
fn f() { crate::f() }

//--- global self
fn f() { ::self::f() } //~ ERROR E0433
//--- global self, mended
fn f() { self::f() }

//--- glob of everything
use ::*; //~ ERROR the list of all crates cannot be imported
//--- glob of everything, mended
use std::*;

//--- glob of trait
use std::default::Default::*; //~ ERROR E0658
//--- glob of trait, mended
use std::default::*;

//--- glob of itself
mod m {
    pub use self::*; //~ ERROR E0432
}
//--- glob of itself, mended
mod m {
    pub use super::*;
}

//--- glob of struct
struct S;
use S::*; //~ ERROR E0432
//--- glob of struct, mended
struct S;
use std::mem::*;

//--- import trait method
use std::default::Default::default; //~ ERROR E0658
//--- import trait method, mended
use std::default::Default;

//--- import associated type
use std::iter::Iterator::Item; //~ ERROR E0658
//--- import associated type, mended
use std::iter::Iterator;

//--- import through alias
enum E {
    A
}
type F = E;
use F::A; //~ ERROR E0432
//--- import through alias, mended
enum E {
    A
}
type F = E;
use E::A;

//--- import local
fn f() {
    let a = 1;
    use a as b; //~ ERROR E0432
}
//--- import local, mended
fn f() {
    fn a() {}
    use a as b;
}

//--- import generic
fn f<T>() {
    use T as U; //~ ERROR E0432
}
//--- import generic, mended
fn f<T>() {
    use u8 as U;
}

//--- import self type
enum E {
    A
}
impl E {
    fn f() {
        use Self::A; //~ ERROR E0432
    }
}
//--- import self type, mended
enum E {
    A
}
impl E {
    fn f() {
        use E::A;
    }
}

//--- import tool
use rustfmt::skip; //~ ERROR E0432
#[skip]
fn f() {}
//--- import tool, mended
#[rustfmt::skip] fn f() {}

//--- import cycle
mod a {
    pub use super::b::X;
}
mod b {
    pub use super::a::X; //~ ERROR E0432
}
//--- import cycle, mended
mod a {
    pub use super::b::X;
}
mod b {
    pub struct X;
}

//--- macro use in module
mod m {
    #[macro_use]
    extern crate core; //~ ERROR E0468
}
//--- macro use in module, mended
mod m {
    extern crate core;
}

//--- macro use unknown
#[macro_use(unheard_of)] //~ ERROR E0469
extern crate core;
//--- macro use unknown, mended
#[macro_use(assert)]
extern crate core;

//--- macro use self
#[macro_use] //~ ERROR `#[macro_use]` is not supported on `extern
extern crate self as me;
//--- macro use self, mended
extern crate self as me;

//--- static parameter
fn f<'static>() {} //~ ERROR E0262
//--- static parameter, mended
fn f<'a>() {}

//--- static in binder
type A = for<'static> fn(); //~ ERROR E0262
//--- static in binder, mended
type A = for<'a> fn();
//--- underscore parameter, mended
struct S<'a>(&'static u8, &'a u8);

//--- method for const
trait T {
    const N: u8 = 0;
}
impl T for u8 {
    fn N() {} //~ ERROR E0324
}
//--- method for const, mended
trait T {
    const N: u8 = 0;
}
impl T for u8 {
    const N: u8 = 1;
}

//--- type for const
trait T {
    const N: u8 = 0;
}
impl T for u8 {
    type N = u8; //~ ERROR E0325
}
//--- type for const, mended
trait T {
    const N: u8 = 0;
}
impl T for u8 {}

//--- const for type
trait T {
    type N;
}
impl T for u8 { //~ ERROR E0046
    const N: u8 = 0; //~ ERROR E0323
}
//--- const for type, mended
trait T {
    type N;
}
impl T for u8 {
    type N = u8;
}

//--- const not in trait
trait T {
    const N: u8 = 0;
}
impl T for u8 {
    const M: u8 = 0; //~ ERROR E0438
}
//--- const not in trait, mended
trait T {
    const N: u8 = 0;
}
impl T for u8 {
    const N: u8 = 0;
}

//--- const of supertrait
trait B {
    const N: u8 = 0;
}
trait T: B {}
impl B for u8 {}
impl T for u8 {
    const N: u8 = 1; //~ ERROR E0438
}
//--- const of supertrait, mended
trait B {
    const N: u8 = 0;
}
trait T: B {}
impl B for u8 {}
impl T for u8 {}

//--- impl member twice
trait T {
    type A;
}
impl T for u8 {
    type A = u8;
    type A = u8; //~ ERROR E0201
}
//--- impl member twice, mended
trait T {
    type A;
}
impl T for u8 {
    type A = u8;
}

//--- trait member twice
trait T {
    fn a();
    const a: u8; //~ ERROR E0428
}
//--- trait member twice, mended
trait T {
    fn a();
    type a;
}

//--- unknown tuple pattern
fn f(a: Option<u8>) { if let Sum(_) = a {} } //~ ERROR E0531
//--- unknown tuple pattern, mended
fn f(a: Option<u8>) { if let Some(_) = a {} }

//--- unknown path pattern
mod m {
    pub const A: u8 = 0;
}
fn f(a: u8) { if let m::B = a {} } //~ ERROR E0531
//--- unknown path pattern, mended
mod m {
    pub const A: u8 = 0;
}
fn f(a: u8) { if let m::A = a {} }

//--- function as pattern
fn g(_: u8) {}
struct G(u8);
fn f(a: G) { let g(_) = a; } //~ ERROR E0532
//--- function as pattern, mended
fn g(_: u8) {}
struct G(u8);
fn f(a: G) { let G(_) = a; }

//--- module as struct
mod m {
    pub struct S {}
}
fn f() { m {}; } //~ ERROR E0574
//--- module as struct, mended
mod m {
    pub struct S {}
}
fn f() { m::S {}; }

//--- enum as struct pattern
enum E {
    A {}
}
fn f(E {}: E) {} //~ ERROR E0574
//--- enum as struct pattern, mended
enum E {
    A {}
}
fn f(E::A {}: E) {}

//--- parameter as struct
fn f<T>() { T {}; } //~ ERROR E0574
//--- parameter as struct, mended
fn f<T>() { ; }

//--- qualified variant
enum E {
    A
}
fn f() { let _: <u8 as E>::A; } //~ ERROR E0404
//--- qualified variant, mended
enum E {
    A
}
fn f() { let _: <u8 as std::ops::Not>::Output; }

//--- qualified method as type
trait T {
    fn m();
    type A;
}
fn f<U: T>(_: <U as T>::m) {} //~ ERROR E0575
//--- qualified method as type, mended
trait T {
    fn m();
    type A;
}
fn f<U: T>(_: <U as T>::A) {}

//--- qualified missing
fn f<U: Iterator>(_: <U as Iterator>::Thing) {} //~ ERROR E0576
//--- qualified missing, mended
fn f<U: Iterator>(_: <U as Iterator>::Item) {}

//--- restricted to enum
pub enum E {}
pub mod m {
    pub(in crate::E) struct S; //~ ERROR E0577
}
//--- restricted to enum, mended
pub enum E {}
pub mod m {
    pub(in crate::m) struct S;
}

//--- restricted to sibling
pub mod a {}
pub mod m {
    pub(in crate::a) struct S; //~ ERROR E0742
}
//--- restricted to sibling, mended
pub mod a {}
pub mod m {
    pub(in crate::m) struct S;
}

//--- restricted relative
pub mod m {
    pub(in m) struct S; //~ ERROR a visibility's path must start with `crate`,
}
//--- restricted relative, mended
pub mod m {
    pub(in crate::m) struct S;
}

//--- restricted to foreign
pub(in ::std) struct S; //~ ERROR E0742
//--- restricted to foreign, mended
pub(in crate) struct S;

//--- self in default
struct S<A = Box<Self>>(A); //~ ERROR E0735
//--- self in default, mended
struct S<A = u8>(A);

//--- self in enum default
enum E<A = fn(Self)> { //~ ERROR E0735
    V(A)
}
//--- self in enum default, mended
enum E<A = u8> {
    V(A)
}

//--- self in trait default
trait T<A: ?Sized = Self> {}

//--- forward default
struct S<A = B, B = u8>(A, B); //~ ERROR E0128
//--- forward default, mended
struct S<A = u8, B = u8>(A, B);

//--- forward const default
struct S<const A: u8 = B, const B: u8 = 1>; //~ ERROR E0128
//--- forward const default, mended
struct S<const A: u8 = 1, const B: u8 = 1>;

//--- own default
struct S<A = Box<A>>(A); //~ ERROR E0128
//--- own default, mended
struct S<A = u8>(A);

//--- label across closure
fn f() { 'a: loop { || { break 'a }; } } //~ ERROR E0767
//--- label across closure, mended
fn f() {
    'a: loop {
        {
            break 'a
        };
    }
}

//--- label across async
fn f() {
    'a: loop {
        async { continue 'a }; //~ ERROR E0767
    }
}
//--- label across async, mended
fn f() {
    'a: loop {
        {
            continue 'a
        };
    }
}

//--- label across const
fn f() {
    'a: loop {
        const { break 'a }; //~ ERROR E0767
    }
}
//--- label across const, mended
fn f() {
    'a: loop {
        {
            break 'a
        };
    }
}

//--- label across length
fn f() {
    'a: loop {
        [0; break 'a]; //~ ERROR E0767
    }
}
//--- label across length, mended
fn f() {
    'a: loop {
        [0; 1];
    }
}

//--- label across item
fn f() {
    'a: loop {
        fn g() { break 'a } //~ ERROR E0767
    }
}
//--- label across item, mended
fn f() {
    'a: loop {
        {
            break 'a
        }
    }
}

//--- break in labelled block
fn f() {
    loop {
        'a: {
            break; //~ ERROR E0695
        }
    }
}
//--- break in labelled block, mended
fn f() {
    loop {
        'a: {
            break 'a;
        }
    }
}

//--- continue in labelled block
fn f() {
    'b: loop {
        'a: {
            continue; //~ ERROR E0695
        }
    }
}
//--- continue in labelled block, mended
fn f() {
    'b: loop {
        'a: {
            continue 'b;
        }
    }
}

//--- continue to block
fn f() {
    'a: {
        continue 'a; //~ ERROR E0696
    }
}
//--- continue to block, mended
fn f() {
    'a: loop {
        continue 'a;
    }
}

//--- break in condition
fn f() { 'a: while break {} } //~ ERROR E0590
//--- break in condition, mended
fn f() { 'a: while break 'a {} }

//--- break value in for
fn f() {
    for _ in 0..1 {
        break (); //~ ERROR E0571
    }
}
//--- break value in for, mended
fn f() {
    for _ in 0..1 {
        break;
    }
}

//--- break in for head
fn f() {
    {
        for _ in {
            break; //~ ERROR E0268
            0..1
        } {}
    }
}
//--- break in for head, mended
fn f() {
    loop {
        for _ in {
            break;
            0..1
        } {}
    }
}

//--- await in fn
fn f() { async {}.await } //~ ERROR E0728
//--- await in fn, mended
async fn f() { async {}.await }

//--- await in closure
async fn f() { let _ = || async {}.await; } //~ ERROR E0728
//--- await in closure, mended
async fn f() { let _ = async || async {}.await; }

//--- await in const
async fn f() { const { async {}.await }; } //~ ERROR E0728
//--- await in const, mended
async fn f() {
    {
        async {}.await
    };
}

//--- await in length
async fn f() { [0; async { 1 }.await]; } //~ ERROR E0728
//--- await in length, mended
async fn f() { [0; 1]; }

//--- base in assignment
struct S {
    a: u8
}
fn f(s: S, t: S) {
    let a;
    S { a, ..t } = s; //~ ERROR `..value` cannot stand on the left of an
}
//--- base in assignment, mended
struct S {
    a: u8
}
fn f(s: S, t: S) {
    let a;
    S { a, .. } = s;
}
//--- base without value, mended
enum E {
    A { a: u8 }
}
fn f() { let _ = E::A { a: 1 }; }

//--- underscore as value
fn f() {
    let a;
    a = _; //~ ERROR in an expression, `_` can stand only on the
}
//--- underscore as value, mended
fn f() {
    let a;
    (a, _) = (1, 2);
}

//--- capture self type
struct S;
impl S {
    fn f() -> impl Sized + use<Self> {} //~ ERROR E0799
}
//--- capture self type, mended
struct S;
impl S {
    fn f() -> impl Sized + use<> {}
}

//--- capture function
fn g() {}
fn f() -> impl Sized + use<g> {} //~ ERROR E0799
//--- capture function, mended
fn g() {}
fn f() -> impl Sized + use<> {}

//--- capture struct
struct S;
fn f() -> impl Sized + use<S> {} //~ ERROR E0799
//--- capture struct, mended
struct S;
fn f() -> impl Sized + use<> {}

//--- capture unknown
fn f() -> impl Sized + use<T> {} //~ ERROR E0800
//--- capture unknown, mended
fn f() -> impl Sized + use<> {}

//--- capture self of trait
trait T {
    fn f() -> impl Sized + use<>; //~ ERROR `use<..>` must list the parameter `Self`
}
//--- capture self of trait, mended
trait T {
    fn f() -> impl Sized + use<Self>;
}

//--- capture anonymous
fn f(_: impl Sized) -> impl Sized + use<> {} //~ ERROR `use<..>` must list every type parameter, so
//--- capture anonymous, mended
fn f(_: u8) -> impl Sized + use<> {}

//--- impl in let
fn f() { let _: impl Copy = 1; } //~ ERROR E0562
//--- impl in let, mended
fn f() { let _: u8 = 1; }

//--- impl in field
struct S(impl Copy); //~ ERROR E0562
//--- impl in field, mended
struct S(u8);

//--- impl in pointer
fn f(_: fn(impl Copy)) {} //~ ERROR E0562
//--- impl in pointer, mended
fn f(_: fn(u8)) {}

//--- impl in fn bound
fn f(_: impl Fn(impl Copy)) {} //~ ERROR E0666
//~| ERROR E0562
//--- impl in fn bound, mended
fn f(_: impl Fn(u8)) {}

//--- impl in fn output
fn f(_: impl Fn() -> impl Copy) {} //~ ERROR E0562
//--- impl in fn output, mended
fn f(_: impl Fn() -> u8) {}

//--- impl in where
fn f()
where
    impl Copy: Copy //~ ERROR E0562
{
}
//--- impl in where, mended
fn f()
where
    u8: Copy
{
}

//--- impl in foreign
extern "C" { fn f(_: impl Copy); } //~ ERROR E0562
//--- impl in foreign, mended
extern "C" { fn f(_: u8); }

//--- impl in closure
fn f() { let _ = || -> impl Copy { 1 }; } //~ ERROR E0562
//--- impl in closure, mended
fn f() { let _ = || -> u8 { 1 }; }

//--- impl in header
trait T {}
impl T for impl Copy {} //~ ERROR E0562
//--- impl in header, mended
trait T {}
impl T for u8 {}

//--- impl in cast
fn f() { 1 as impl Copy; } //~ ERROR E0562
//--- impl in cast, mended
fn f() { 1 as u8; }

//--- impl in default
struct S<T = impl Copy>(T); //~ ERROR E0562
//--- impl in default, mended
struct S<T = u8>(T);

//--- impl in alias
type A = impl Copy; //~ ERROR E0658
//~| ERROR nothing defines this opaque type
//--- impl in alias, mended
type A = u8;

//--- impl in turbofish
fn f() { size_of::<impl Copy>(); } //~ ERROR E0562
//--- impl in turbofish, mended
fn f() { size_of::<u8>(); }

//--- impl captures binder
trait T<'a> {
    type A;
}
impl<'a> T<'a> for () {
    type A = &'a ();
}
fn f() -> impl for<'a> T<'a, A = impl Sized + 'a> {} //~ ERROR E0657
//--- impl captures binder, mended
trait T<'a> {
    type A;
}
impl<'a> T<'a> for () {
    type A = &'a ();
}
fn f() -> impl for<'a> T<'a, A = &'a ()> {}

//--- parentheses on struct
type A = Vec(u8); //~ ERROR E0214
//--- parentheses on struct, mended
type A = Vec<u8>;

//--- parentheses on method
fn f() { "1".parse::(u8)(); } //~ ERROR E0214
//--- parentheses on method, mended
fn f() { "1".parse::<u8>(); }

//--- parentheses on module
type A = std::vec()::Vec<u8>; //~ ERROR E0214
//--- parentheses on module, mended
type A = std::vec::Vec<u8>;

//--- parentheses on other trait
fn f<T: Into(u8)>() {} //~ ERROR E0658
//~| ERROR E0220
//--- parentheses on other trait, mended
fn f<T: Into<u8>>() {}

//--- angle brackets on fn
fn f<T: Fn<(u8,)>>() {} //~ ERROR E0658
//--- angle brackets on fn, mended
fn f<T: Fn(u8)>() {}

//--- bare trait
fn f(_: &Send) {} //~ ERROR E0782
//--- bare trait, mended
fn f(_: &dyn Send) {}

//--- bare trait in path
fn f() { <std::any::Any>::is::<u8>(&1u8); } //~ ERROR E0782
//--- bare trait in path, mended
fn f() { <dyn std::any::Any>::is::<u8>(&1u8); }

//--- bare trait in impl
trait T {}
impl T {} //~ ERROR E0782
//--- bare trait in impl, mended
trait T {}
impl dyn T {}

//--- bare trait sum
type A = Box<Send + Sync>; //~ ERROR E0782
//--- bare trait sum, mended
type A = Box<dyn Send + Sync>;

//--- binding shadows static
static A: u8 = 0;
fn f(A: u8) {} //~ ERROR E0530
//--- binding shadows static, mended
static A: u8 = 0;
fn f(a: u8) {}

//--- binding shadows tuple struct
struct A(u8);
fn f() { let A = 1; } //~ ERROR E0530
//--- binding shadows tuple struct, mended
struct A(u8);
fn f() { let a = 1; }

//--- binding shadows const by ref
const A: u8 = 0;
fn f() { let ref A = 1; } //~ ERROR E0530
//--- binding shadows const by ref, mended
const A: u8 = 0;
fn f() { let ref a = 1; }

//--- binding shadows unit at
fn f() { let None @ _ = Some(1); } //~ ERROR E0530
//--- binding shadows unit at, mended
fn f() { let a @ _ = Some(1); }

//--- binding shadows const parameter
fn f<const N: u8>() { let mut N = 1; } //~ ERROR E0530
//--- binding shadows const parameter, mended
fn f<const N: u8>() { let mut n = 1; }

//--- binding twice at
fn f() { let a @ (a, _) = (1, 2); } //~ ERROR E0416
//--- binding twice at, mended
fn f() { let a @ (b, _) = (1, 2); }

//--- binding twice in closure
fn f() { let _ = |a: u8, a: u8| 1; } //~ ERROR E0415
//--- binding twice in closure, mended
fn f() { let _ = |a: u8, b: u8| 1; }

//--- binding twice across or
fn f() { let (a, (a | a)) = (1, 2); } //~ ERROR E0416
//~| ERROR E0416
//--- binding twice across or, mended
fn f() { let (a, (b | b)) = (1, 2); }

//--- binding twice in required
trait T {
    fn f(a: u8, a: u8);
}
//--- binding twice in required, mended
trait T {
    fn f(a: u8, b: u8);
}

//--- binding twice in foreign
extern "C" { fn f(a: u8, a: u8); }

//--- binding missing in nested or
fn f(a: (Result<u8, u8>,)) { let ((Ok(b) | Err(_)),) = a; } //~ ERROR E0408
//--- binding missing in nested or, mended
fn f(a: (Result<u8, u8>,)) { let ((Ok(b) | Err(b)),) = a; }

//--- binding mode differs
fn f(a: Result<u8, u8>) { let (Ok(mut b) | Err(b)) = a; } //~ ERROR E0409
//--- binding mode differs, mended
fn f(a: Result<u8, u8>) { let (Ok(mut b) | Err(mut b)) = a; }

//--- range to local
fn f(a: u8) {
    let B = 1;
    if let 0..=B = a {} //~ ERROR E0080
}
//--- range to local, mended
fn f(a: u8) {
    const B: u8 = 1;
    if let 0..=B = a {}
}

//--- range to static
static B: u8 = 1;
fn f(a: u8) { if let 0..=B = a {} } //~ ERROR E0158
//--- range to static, mended
const B: u8 = 1;
fn f(a: u8) { if let 0..=B = a {} }

//--- local in length
fn f() {
    let n = 1;
    [0; n]; //~ ERROR E0435
}
//--- local in length, mended
fn f() {
    const n: usize = 1;
    [0; n];
}

//--- local in const block
fn f() {
    let n = 1;
    const { n }; //~ ERROR E0435
}
//--- local in const block, mended
fn f() {
    const n: usize = 1;
    const { n };
}

//--- parameter in length
fn f<T>() { let _: [u8; size_of::<T>()]; } //~ ERROR this constant expression cannot depend on
//--- parameter in length, mended
fn f<T>() { let _: [u8; size_of::<u8>()]; }

//--- parameter in const expression
fn f<const N: usize>() -> [u8; N + 1] { loop {} }
//~^ ERROR this constant expression cannot depend on
//--- parameter in const expression, mended
fn f<const N: usize>() -> [u8; { N }] { loop {} }

//--- parameter in double braces
fn f<const N: usize>() -> [u8; {
       {
           N //~ ERROR this constant expression cannot depend on
       }
   }] {
    loop {}
}
//--- parameter in double braces, mended
fn f<const N: usize>() -> [u8; { N }] { loop {} }

//--- lifetime in length
fn f<'a>(_: [u8; size_of::<&'a u8>()]) {} //~ ERROR this constant expression cannot depend on
//--- lifetime in length, mended
fn f<'a>(_: [u8; size_of::<&'static u8>()]) {}

//--- parameter in discriminant
#[repr(u8)]
enum E<const N: u8> {
    A = N //~ ERROR this constant expression cannot depend on
}
//--- parameter in discriminant, mended
#[repr(u8)]
enum E<const N: u8> {
    A = 1
}

//--- self in generic length
struct S<T>(T);
impl<T> S<T> {
    const N: usize = 1;
    fn f(_: [u8; Self::N]) {} //~ ERROR a generic `Self` type cannot be used in this
}
//--- self in generic length, mended
struct S<T>(T);
impl<T> S<T> {
    const N: usize = 1;
    fn f(_: [u8; S::<u8>::N]) {}
}

//--- parameter in const type
struct S<T, const N: T>(T); //~ ERROR E0770
//--- parameter in const type, mended
struct S<T, const N: u8>(T);

//--- lifetime in const type
struct S<'a, const N: &'a u8>(&'a u8); //~ ERROR E0770
//--- lifetime in const type, mended
struct S<'a, const N: u8>(&'a u8);

//--- outer self in item
struct S;
impl S {
    fn f() {
        fn g(_: Self) {} //~ ERROR E0401
    }
}
//--- outer self in item, mended
struct S;
impl S {
    fn f() {
        fn g(_: S) {}
    }
}

//--- outer self constructor
struct S<T>(T);
impl<T> S<T> {
    fn f() {
        fn g() { Self(1); } //~ ERROR E0401
    }
}
//--- outer self constructor, mended
struct S<T>(T);
impl<T> S<T> {
    fn f() {
        fn g() { S(1); }
    }
}

//--- outer parameter in static
fn f<T>() {
    static A: Option<T> = None; //~ ERROR E0401
}
//--- outer parameter in static, mended
fn f<T>() {
    static A: Option<u8> = None;
}

//--- outer lifetime in item
fn f<'a>() {
    struct S(&'a u8); //~ ERROR E0401
}
//--- outer lifetime in item, mended
fn f<'a>() {
    struct S(&'static u8);
}

//--- method parameter shadows
struct S<T>(T);
impl<T> S<T> {
    fn f<T>() {} //~ ERROR E0403
}
//--- method parameter shadows, mended
struct S<T>(T);
impl<T> S<T> {
    fn f<U>() {}
}

//--- const and type share name
fn f<T, const T: u8>() {} //~ ERROR E0403
//--- const and type share name, mended
fn f<T, const N: u8>() {}

//--- binder shadows
fn f<'a>(_: for<'a> fn()) {} //~ ERROR E0496
//--- binder shadows, mended
fn f<'a>(_: for<'b> fn()) {}

//--- gat parameter shadows
trait T<'a> {
    type A<'a>; //~ ERROR E0496
}
//--- gat parameter shadows, mended
trait T<'a> {
    type A<'b>;
}

//--- self value in function
struct S;
impl S {
    fn f() { self; } //~ ERROR E0424
}
//--- self value in function, mended
struct S;
impl S {
    fn f(self) { self; }
}

//--- self type in own header
trait T {}
impl T for Self {} //~ ERROR `Self` cannot be part of the type that an
//--- self type in own header, mended
trait T {}
impl T for u8 {}

//--- self inside own header
trait T {}
impl T for Vec<Self> {} //~ ERROR `Self` cannot be part of the type that an
//--- self inside own header, mended
trait T {}
impl T for Vec<u8> {}

//--- self as trait
trait T {
    fn f<U: Self>(); //~ ERROR E0411
}
//--- self as trait, mended
trait T {
    fn f<U: T>();
}

//--- alias as trait
type A = dyn Send;
fn f<U: A>() {} //~ ERROR E0404
//--- alias as trait, mended
type A = dyn Send;
fn f<U: Send>() {}

//--- elided in impl header
struct S<'a>(&'a u8);
impl S {} //~ ERROR E0726
//--- elided in impl header, mended
struct S<'a>(&'a u8);
impl S<'_> {}

//--- elided in async
struct S<'a>(&'a u8);
async fn f(_: S) {} //~ ERROR E0726
//--- elided in async, mended
struct S<'a>(&'a u8);
async fn f(_: S<'_>) {}

//--- elided in bound
fn f<T: Into<&u8>>() {} //~ ERROR E0637
//--- elided in bound, mended
fn f<T: Into<&'static u8>>() {}

//--- elided in where
fn f<T>()
where
    &T: Copy //~ ERROR E0637
{
}

//--- elided outlives
fn f<T: '_>() {} //~ ERROR E0637
//--- elided outlives, mended
fn f<T: 'static>() {}

//--- elided in associated type
struct S;
impl Iterator for &S {
    type Item = &u8; //~ ERROR missing lifetime
    fn next(&mut self) -> Option<Self::Item> { None }
}
//--- elided in associated type, mended
struct S;
impl Iterator for &S {
    type Item = &'static u8;
    fn next(&mut self) -> Option<Self::Item> { None }
}

//--- elided in impl argument
fn f(_: impl Iterator<Item = &u8>) {} //~ ERROR E0658
//--- elided in impl argument, mended
fn f(_: impl Iterator<Item = &'static u8>) {}

//--- elided from two
fn f<'a>(a: &'a u8, b: &'a u8) -> &u8 { a } //~ ERROR E0106
//--- elided from two, mended
fn f<'a>(a: &'a u8, b: &'a u8) -> &'a u8 { a }

//--- elided from value self
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    fn f(self) -> &u8 { self.0 } //~ ERROR E0106
}
//--- elided from value self, mended
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    fn f(&self) -> &u8 { self.0 }
}

//--- elided from two selves
struct S;
impl S {
    fn f(self: &&Self) -> &u8 { &1 } //~ ERROR E0106
}
//--- elided from two selves, mended
struct S;
impl S {
    fn f(self: &Self) -> &u8 { &1 }
}

//--- elided in foreign static
extern "C" { static A: & u8; } //~ ERROR E0106
//--- elided in foreign static, mended
extern "C" { static A: &'static u8; }

//--- elided in associated const
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    const A: &u8 = &1; //~ ERROR elided_lifetimes_in_associated_constant
}
//--- elided in associated const, mended
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    const A: &'static u8 = &1;
}

//--- private tuple constructor
mod m {
    pub struct S(u8);
}
fn f() { m::S(1); } //~ ERROR E0603
//--- private tuple constructor, mended
mod m {
    pub struct S(pub u8);
}
fn f() { m::S(1); }

//--- private tuple import
mod m {
    pub struct S(u8);
}
use m::S;
fn f() { S(1); } //~ ERROR E0423
//--- private tuple import, mended
mod m {
    pub struct S(pub u8);
}
use m::S;
fn f() { S(1); }

//--- private import
mod m {
    use std::mem;
}
use m::mem::swap; //~ ERROR E0603
//--- private import, mended
mod m {
    pub use std::mem;
}
use m::mem::swap;

//--- private field in literal
mod m {
    pub struct S {
        a: u8
    }
}
fn f() { m::S { a: 1 }; } //~ ERROR E0451
//--- private field in literal, mended
mod m {
    pub struct S {
        pub a: u8
    }
}
fn f() { m::S { a: 1 }; }

//--- private field in pattern
mod m {
    pub struct S {
        a: u8
    }
}
fn f(m::S { a }: m::S) {} //~ ERROR E0451
//--- private field in pattern, mended
mod m {
    pub struct S {
        pub a: u8
    }
}
fn f(m::S { a }: m::S) {}

//--- private field in base
mod m {
    pub struct S {
        pub a: u8,
        b: u8
    }
}
fn f(s: m::S) { m::S { a: 1, ..s }; } //~ ERROR E0451
//--- private field in base, mended
mod m {
    pub struct S {
        pub a: u8,
        pub b: u8
    }
}
fn f(s: m::S) { m::S { a: 1, ..s }; }

//--- private field of union
mod m {
    pub union U {
        a: u8
    }
}
fn f() { m::U { a: 1 }; } //~ ERROR E0451
//--- private field of union, mended
mod m {
    pub union U {
        pub a: u8
    }
}
fn f() { m::U { a: 1 }; }

//--- globs collide
mod a {
    pub fn f() {}
}
mod b {
    pub fn f() {}
}
use a::*;
use b::*;
fn g() { f() } //~ ERROR E0659
//--- globs collide, mended
mod a {
    pub fn f() {}
}
mod b {
    pub use super::a::f;
}
use a::*;
use b::*;
fn g() { f() }

//--- glob meets outer in import
mod a {
    pub mod std {
        pub struct iter;
    }
}
use a::*;
use std::iter; //~ ERROR E0659
//--- glob meets outer in import, mended
mod a {
    pub mod other {
        pub struct iter;
    }
}
use a::*;
use std::iter;

//--- macro name meets outer
macro_rules! m { () => {} } macro_rules! d { () => { macro_rules! m { () => {} } } } d!(); m!();
//~^ ERROR E0659
//--- macro name meets outer, mended
macro_rules! m { () => {} } macro_rules! d { () => { macro_rules! n { () => {} } } } d!(); m!();
//--- expanded export by path, mended
macro_rules! d { () => { #[macro_export] macro_rules! m { () => {} } } } d!(); m!();

//--- exported twice
#[macro_export] macro_rules! m { () => {} } #[macro_export] macro_rules! m { () => {} }
//~^ ERROR E0428
//--- exported twice, mended
#[macro_export] macro_rules! m { () => {} }  macro_rules! m { () => {} }

//--- macro named cfg
macro_rules! a { () => {} } use a as cfg_attr;
//--- macro named cfg, mended
macro_rules! a { () => {} } use a as b;

//--- variant as type
enum E {
    A
}
fn f(_: E::A) {} //~ ERROR E0573
//--- variant as type, mended
enum E {
    A
}
fn f(_: E) {}

//--- variant twice
enum E {
    A,
    A {} //~ ERROR E0428
}
//--- variant twice, mended
enum E {
    A,
    B {}
}

//--- field twice
union U {
    a: u8,
    a: u8 //~ ERROR E0124
}
//--- field twice, mended
union U {
    a: u8,
    b: u8
}

//--- struct meets function
struct f;
fn f() {} //~ ERROR E0428
//--- struct meets function, mended
struct f {}
fn f() {}

//--- foreign meets function
extern "C" { fn f(); } fn f() {} //~ ERROR E0428
//--- foreign meets function, mended
extern "C" { fn f(); } fn g() {}

//--- no prelude
#[no_implicit_prelude]
mod m {
    fn f() -> Option<u8> { loop {} } //~ ERROR E0425
}
//--- no prelude, mended
mod m {
    fn f() -> Option<u8> { loop {} }
}

//--- no prelude crate
#[no_implicit_prelude]
mod m {
    fn f() { std::mem::drop(1) } //~ ERROR E0433
}
//--- no prelude crate, mended
#[no_implicit_prelude]
mod m {
    fn f() { ::std::mem::drop(1) }
}

//--- block item by self
fn f() {
    fn g() {}
    self::g() //~ ERROR E0425
}
//--- block item by self, mended
fn f() {
    fn g() {}
    g()
}

//--- primitive module
use std::u8;
fn f() -> u8 { u8::max_value() }

//--- shadowed crate by macro
macro_rules! d { () => { extern crate std as core; } } d!();
//~^ ERROR an `extern crate` that a macro wrote cannot
//--- shadowed crate by macro, mended
macro_rules! d { () => { extern crate std as other; } } d!();

//--- unknown crate
extern crate unheard_of; //~ ERROR E0463
//--- unknown crate, mended
extern crate alloc;

//--- unstable crate
extern crate test; //~ ERROR E0658
//--- unstable crate, mended
extern crate alloc;

//--- unstable import
use std::intrinsics::abort; //~ ERROR E0658
//--- unstable import, mended
use std::process::abort;

//--- missing file
mod unheard_of; //~ ERROR E0583
//--- missing file, mended
mod unheard_of {}

//--- file module in block
fn f() {
    mod m; //~ ERROR a module in a block needs a body, or a
}
//--- file module in block, mended
fn f() {
    mod m {}
}
