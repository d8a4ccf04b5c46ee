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

//--- reexport private crate
extern crate core;
pub use self::core as other; //~ ERROR E0365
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
    //~| ERROR an import cannot name `a`, which is a
}
//--- import local, mended
fn f() {
    fn a() {}
    use a as b;
}

//--- import generic
fn f<T>() {
    use T as U; //~ ERROR E0432
    //~| ERROR an import cannot name `T`, which is a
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

//--- expanded export by path
macro_rules! d { () => { #[macro_export] macro_rules! m { () => {} } } } d!(); crate::m!();
//~^ ERROR macro_expanded_macro_exports_accessed_by_absolute_paths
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

//--- import local beside item
fn a() {}
fn f() {
    let a = 1;
    {
        use a as b; //~ ERROR an import cannot name `a`, which is a
    }
}
//--- import local beside item, mended
fn a() {}
fn f() {
    {
        use a as b;
    }
}

//--- import generic beside item
struct T;
fn f<T>() {
    use T as U; //~ ERROR an import cannot name `T`, which is a
}
//--- import generic beside item, mended
struct T;
fn f() {
    use T as U;
}

//--- import through generic
mod T {
    pub struct A;
}
fn f<T>() {
    use T::A; //~ ERROR an import cannot name `T`, which is a
}
//--- import through generic, mended
mod T {
    pub struct A;
}
fn f() {
    use T::A;
}

//--- import const parameter
const N: u8 = 0;
fn f<const N: u8>() {
    use N as M; //~ ERROR an import cannot name `N`, which is a
}
//--- import const parameter, mended
const N: u8 = 0;
fn f() {
    use N as M;
}

//--- import macro beside local
fn f() {
    let vec = 1;
    use vec as v; //~ ERROR an import cannot name `vec`, which is a
}

//--- glob of enum too private
mod m {
    enum E {
        A
    }
    pub use self::E::*;
}
use m::A; //~ ERROR E0603
//--- glob of enum too private, mended
mod m {
    enum E {
        A
    }
    pub use self::E::*;
}
use m::*;

//--- glob of private enum
mod m {
    enum E {
        A
    }
}
use m::E::*; //~ ERROR E0603
//--- glob of private enum, mended
mod m {
    pub enum E {
        A
    }
}
use m::E::*;

//--- glob cycle
mod a {
    pub use super::b::*;
}
mod b {
    pub use super::a::*;
}
use a::S; //~ ERROR E0432
//--- glob cycle, mended
mod a {
    pub use super::b::*;
}
mod b {
    pub use super::a::*;
    pub struct S;
}
use a::S;

//--- empty braces of missing
use unheard_of::{}; //~ ERROR E0432
//--- empty braces of missing, mended
use std::{};

//--- empty braces of private
mod m {
    mod n {}
}
use m::n::{}; //~ ERROR E0603
//--- empty braces of private, mended
mod m {
    pub mod n {}
}
use m::n::{};

//--- empty braces of fn
fn f() {}
use f::{}; //~ ERROR E0432
//--- empty braces of fn, mended
fn f() {}
use std::{};

//--- empty braces of unstable
use std::intrinsics::{}; //~ ERROR E0658
//--- empty braces of unstable, mended
use std::mem::{};

//--- glob of unstable
use std::intrinsics::*; //~ ERROR E0658
//--- glob of unstable, mended
use std::mem::*;

//--- unstable through glob
use std::iter::*;
fn f<T: Step>() {} //~ ERROR E0658
//--- unstable through glob, mended
use std::iter::*;
fn f<T: Iterator>() {}

//--- unstable macro
fn f() {
    concat_bytes!("a"); //~ ERROR limonite does not support `concat_bytes!`
    //~| ERROR E0658
}
//--- unstable macro, mended
fn f() {
    concat!("a");
}

//--- unstable variant
fn f() { std::io::ErrorKind::InProgress; } //~ ERROR E0658
//--- unstable variant, mended
fn f() { std::io::ErrorKind::Other; }

//--- unstable primitive
fn f(_: f16) {} //~ ERROR E0658
//--- unstable primitive, mended
fn f(_: f32) {}

//--- unstable primitive import
use f128 as float; //~ ERROR E0658
//--- unstable primitive import, mended
use f64 as float;

//--- unstable trait item defined
struct S;
impl Iterator for S {
    type Item = u8;
    fn next(&mut self) -> Option<u8> { None }
    fn advance_by(&mut self, _: usize) -> Result<(), std::num::NonZeroUsize> { Ok(()) }
    //~^ ERROR E0658
}
//--- unstable trait item defined, mended
struct S;
impl Iterator for S {
    type Item = u8;
    fn next(&mut self) -> Option<u8> { None }
}

//--- private extern crate
mod m {
    extern crate core;
}
use m::core::mem; //~ ERROR E0603
//--- private extern crate, mended
mod m {
    pub extern crate core;
}
use m::core::mem;

//--- private std module
use std::sys; //~ ERROR E0603
//--- private std module, mended
use std::os;

//--- private macro import
mod m { macro_rules! a { () => {} }  use a; } m::a!(); //~ ERROR E0603
//--- private macro import, mended
mod m { macro_rules! a { () => {} } pub(crate) use a; } m::a!();

//--- macro before definition
a!(); macro_rules! a { () => {} } //~ ERROR cannot find macro `a` in this scope
//--- macro before definition, mended
 macro_rules! a { () => {} }

//--- macro outside module
 mod m { macro_rules! a { () => {} } } a!(); //~ ERROR cannot find macro `a` in this scope
//--- macro outside module, mended
#[macro_use] mod m { macro_rules! a { () => {} } } a!();

//--- macro outside block
fn f() { { macro_rules! a { () => {} } } a!(); } //~ ERROR cannot find macro `a` in this scope
//--- macro outside block, mended
fn f() { { macro_rules! a { () => {} } }  }

//--- macro rules meets import
macro_rules! a { () => {} } mod m { use std::vec as a; a!(); } //~ ERROR E0659
//--- macro rules meets import, mended
macro_rules! a { () => {} } mod m {  a!(); }

//--- macro rules meets block import
macro_rules! a { () => {} } fn f() { use std::vec as a; a!(); } //~ ERROR E0659
//--- macro rules meets block import, mended
macro_rules! a { () => {} } fn f() {  a!(); }

//--- glob macro meets prelude
mod m {
    pub use std::vec as line;
}
use m::*;
const A: u32 = line!(); //~ ERROR E0659
//~| ERROR E0308
//--- glob macro meets prelude, mended
mod m {
    pub use std::vec as other;
}
use m::*;
const A: u32 = line!();

//--- expanded macro meets prelude
macro_rules! d { () => { macro_rules! line { () => { 1 } } } } d!(); const A: u32 = line!();
//~^ ERROR E0659
//--- expanded macro meets prelude, mended
macro_rules! d { () => { macro_rules! other { () => { 1 } } } } d!(); const A: u32 = line!();

//--- expanded item meets glob in import
mod a { pub mod m { pub struct S; } } use a::*; macro_rules! d { () => { mod m { pub struct S; } } } d!(); use m::S;
//~^ ERROR E0659
//--- expanded item meets glob in import, mended
mod a { pub mod m { pub struct S; } } use a::*; macro_rules! d { () => { mod n { pub struct S; } } } d!(); use m::S;

//--- expanded item meets glob in path
mod a { pub mod m { pub struct S; } } use a::*; macro_rules! d { () => { mod m { pub struct S; } } } d!(); use self::m::S;

//--- expanded macro meets glob by path
mod a { pub use std::vec as v; } mod b { pub use super::a::*; macro_rules! d { () => { pub use std::line as v; } } d!(); } fn f() { let _: Vec<u8> = b::v![]; }
//~^ ERROR E0659
//~| ERROR E0308
//--- expanded macro meets glob by path, mended
mod a { pub use std::vec as v; } mod b { pub use super::a::*; macro_rules! d { () => { pub use std::line as w; } } d!(); } fn f() { let _: Vec<u8> = b::v![]; }

//--- expanded module meets crate
macro_rules! d { () => { mod std { pub struct iter; } } } d!(); use std::iter; //~ ERROR E0659
//--- expanded module meets crate, mended
macro_rules! d { () => { mod other { pub struct iter; } } } d!(); use std::iter;

//--- expanded export imported
macro_rules! d { () => { #[macro_export] macro_rules! m { () => {} } } } d!(); mod a { use crate::m; }
//~^ ERROR macro_expanded_macro_exports_accessed_by_absolute_paths
//--- expanded export imported, mended
macro_rules! d { () => { #[macro_export] macro_rules! m { () => {} } } } d!(); mod a { m!(); }

//--- block glob meets outer
mod a {
    pub mod m {}
}
mod m {}
fn f() {
    use a::*;
    use m as n; //~ ERROR E0659
}
//--- block glob meets outer, mended
mod a {
    pub mod m {}
}
mod m {}
fn f() {
    use a::*;
}

//--- glob ambiguity reexported
mod a {
    pub struct S;
}
mod b {
    pub struct S;
}
pub use a::*;
pub use b::*;

//--- glob ambiguity in pattern
mod a {
    pub const N: u8 = 0;
}
mod b {
    pub const N: u8 = 0;
}
use a::*;
use b::*;
fn f() { if let N = 1 {} } //~ ERROR E0659
//--- glob ambiguity in pattern, mended
mod a {
    pub const N: u8 = 0;
}
mod b {
    pub const M: u8 = 0;
}
use a::*;
use b::*;
fn f() { if let N = 1 {} }

//--- glob ambiguity in binding
mod a {
    pub fn n() {}
}
mod b {
    pub fn n() {}
}
use a::*;
use b::*;
fn f() { let n = 1; } //~ ERROR E0659

//--- glob ambiguity of trait
mod a {
    pub trait T {}
}
mod b {
    pub trait T {}
}
use a::*;
use b::*;
impl T for u8 {} //~ ERROR E0659
//--- glob ambiguity of trait, mended
mod a {
    pub trait T {}
}
mod b {
    pub trait U {}
}
use a::*;
use b::*;
impl T for u8 {}

//--- underscore import unnamed
mod m {
    pub struct S;
}
use m::S as _;
fn f(_: S) {} //~ ERROR E0425
//--- underscore import unnamed, mended
mod m { pub struct S; } use m::S as S; fn f(_: S) {}

//--- underscore const path
const _: u8 = 0; const A: u8 = self::_; //~ ERROR expected an identifier, found `_`
//--- underscore const path, mended
const _: u8 = 0;
const A: u8 = 0;

//--- old path to crate
//@ edition: 2015
mod m {
    use core; //~ ERROR E0432
}

//--- old import is from root
//@ edition: 2015
mod m {
    mod n {}
    use n as o; //~ ERROR E0432
}
//--- old import is from root, mended
//@ edition: 2015
mod m {
    mod n {}
    use self::n as o;
}

//--- old global path
//@ edition: 2018
fn g() {}
fn f() { ::g() } //~ ERROR E0425
//--- old global path, mended
//@ edition: 2018
fn g() {}
fn f() { g() }

//--- crate as type
fn f(_: crate) {} //~ ERROR E0573
//--- crate as type, mended
fn f(_: u8) {}

//--- self module as value
fn f() { self; } //~ ERROR E0424
//--- self module as value, mended
fn f() { (); }

//--- super in block module
fn f() {
    struct S;
    mod m {
        use super::S; //~ ERROR E0432
    }
}
//--- super in block module, mended
fn f() {
    struct S;
    mod m {}
}

//--- super in type path
struct S;
fn f(_: S::super) {} //~ ERROR E0223
//--- super in type path, mended
struct S;
fn f(_: S) {}
//--- self type in middle, mended
struct S;
impl S {
    fn f(_: Self) {}
}

//--- dollar crate import
macro_rules! m { () => { use $crate ; } } m!(); //~ ERROR an import of `$crate` needs a name
//--- dollar crate import, mended
macro_rules! m { () => { use $crate as root; } } m!();

//--- dollar crate in middle
macro_rules! m { () => { use self::$crate::f as g; } } fn f() {} m!(); //~ ERROR E0433
//--- dollar crate in middle, mended
macro_rules! m { () => { use $crate::f as g; } } fn f() {} m!();

//--- enum alias variant import
enum E {
    A
}
use E as F;
use F::A;

//--- restricted through import
pub mod a {
    pub mod b {
        pub(in crate::c) struct S; //~ ERROR E0433
    }
}
use a as c;

//--- restricted to super of root
pub(super) struct S; //~ ERROR E0433
//--- restricted to super of root, mended
pub(self) struct S;

//--- restricted field to sibling
pub mod a {}
pub mod m {
    struct S(pub(in crate::a) u8); //~ ERROR E0742
}
//--- restricted field to sibling, mended
pub mod a {}
pub mod m {
    struct S(pub(in crate::m) u8);
}

//--- restricted in block
fn f() {
    mod m {
        pub(in crate::m) struct S; //~ ERROR E0433
    }
}
//--- restricted in block, mended
fn f() { mod m { pub(in self) struct S; } }

//--- restricted method
pub mod a {}
struct S;
impl S {
    pub(in crate::a) fn f() {} //~ ERROR E0742
}
//--- restricted method, mended
pub mod a {} struct S; impl S { pub(in crate) fn f() {} }

//--- restricted use
pub mod a {}
pub(in crate::a) use std::mem; //~ ERROR E0742
//--- restricted use, mended
pub mod a {} pub(in crate) use std::mem;

//--- restricted in string
pub(in crate::String::new) struct S; //~ ERROR E0433

//--- label hygiene
macro_rules! m { () => { break 'a } } fn f() { 'a: loop { m!() } } //~ ERROR E0426
//--- label hygiene, mended
macro_rules! m { () => { break 'a } } fn f() { 'a: loop { break 'a } }

//--- local hygiene
macro_rules! m { () => { a } } fn f(a: u8) { m!(); } //~ ERROR E0425
//--- local hygiene, mended
macro_rules! m { () => { a } } fn f(a: u8) { a; }

//--- self hygiene
macro_rules! m { () => { self } } struct S; impl S { fn f(self) { m!(); } } //~ ERROR E0424
//--- self hygiene, mended
macro_rules! m { () => { self } } struct S; impl S { fn f(self) { self; } }

//--- label as value
fn f() {
    'a: loop {
        break a; //~ ERROR E0425
    }
}
//--- label as value, mended
fn f() {
    'a: loop {
        break 'a;
    }
}

//--- label in own iterable
fn f() {
    'a: for _ in {
        break 'a; //~ ERROR E0426
        0..1
    } {}
}
//--- label in own iterable, mended
fn f() {}

//--- break in const block
fn f() {
    loop {
        const { break } //~ ERROR E0268
    }
}
//--- break in const block, mended
fn f() {
    loop {
        {
            break
        }
    }
}

//--- break in async closure
fn f() { loop { async || { break }; } } //~ ERROR E0267
//--- break in async closure, mended
fn f() {
    loop {
        {
            break
        };
    }
}

//--- break in argument constant
fn g<const N: u8>() {}
fn f() {
    loop {
        g::<{ break }>() //~ ERROR E0268
    }
}
//--- break in argument constant, mended
fn g<const N: u8>() {}
fn f() {
    loop {
        g::<{ 1 }>()
    }
}

//--- break value to while label
fn f() {
    'a: while true {
        loop {
            break 'a () //~ ERROR E0571
        }
    }
}
//--- break value to while label, mended
fn f() {
    'a: loop {
        loop {
            break 'a ()
        }
    }
}

//--- question in const
const A: Option<u8> = {
    None?; //~ ERROR E0572
    None
};
//--- question in const, mended
const A: Option<u8> = { None };
//--- closure parameter in type, mended
fn f() { let _ = |n: usize, a: [u8; 1]| 1; }

//--- parameter in own signature
fn f(n: usize) -> [u8; n] { loop {} } //~ ERROR E0435
//--- parameter in own signature, mended
fn f(n: usize) -> [u8; 1] { loop {} }
//--- self value in signature, mended
struct S(usize);
impl S {
    fn f(self, _: [u8; 1]) {}
}

//--- binding in own else
fn f() {
    let Some(a) = Some(1) else {
        a; //~ ERROR E0425
        return
    };
}
//--- binding in own else, mended
fn f() { let Some(a) = Some(1) else { return }; }

//--- binding in if else
fn f() {
    if let Some(a) = Some(1) {
    } else {
        a; //~ ERROR E0425
    }
}
//--- binding in if else, mended
fn f() {
    if let Some(a) = Some(1) {
    } else {
    }
}

//--- binding in own range
fn f() { if let (a, 0..=a) = (1, 1) {} } //~ ERROR E0425
//--- binding in own range, mended
fn f() { if let (a, 0..=1) = (1, 1) {} }

//--- constant in one alternative
const A: u8 = 0;
fn f() { if let a | A = 1 {} } //~ ERROR E0408
//--- constant in one alternative, mended
const A: u8 = 0;
fn f() { if let 0 | A = 1 {} }

//--- variant constructor shadowed
fn f() { let Some = 1; } //~ ERROR E0530
//--- variant constructor shadowed, mended
fn f() { let some = 1; }

//--- struct shorthand names constant
const a: u8 = 0;
struct S {
    a: u8
}
fn f(s: S) { if let S { ref a } = s {} } //~ ERROR E0530
//--- struct shorthand names constant, mended
const a: u8 = 0;
struct S {
    a: u8
}
fn f(s: S) { if let S { a } = s {} }

//--- const parameter named as unit
struct N;
fn f<const N: u8>() -> u8 { N }

//--- const parameter as type
fn f<const N: u8>(_: N) {} //~ ERROR E0573
//--- const parameter as type, mended
fn f<const N: u8>(_: u8) {}

//--- type parameter as value
fn f<T>() { T; } //~ ERROR E0423
//--- type parameter as value, mended
fn f<T>() { (); }

//--- type parameter as trait
fn f<T, U: T>() {} //~ ERROR E0404
//--- type parameter as trait, mended
fn f<T, U: Send>() {}

//--- parameter named like primitive
fn f<u8>(a: u8) -> u8 { a }

//--- self in free const
const A: Self = 0; //~ ERROR E0411
//--- self in free const, mended
const A: u8 = 0;

//--- self in foreign fn
extern "C" { fn f(_: Self); } //~ ERROR E0411
//--- self in foreign fn, mended
extern "C" { fn f(_: u8); }

//--- self in alias
type A = Box<Self>; //~ ERROR E0411
//--- self in alias, mended
type A = Box<u8>;

//--- self in struct bound
struct S<T: Into<Self>>(T)
where
    Self: Sized;

//--- self in own length
struct S<T>(T, [u8; size_of::<&Self>()]); //~ ERROR a generic `Self` type cannot be used in this
//--- self in own length, mended
struct S<T>(T, [u8; size_of::<u8>()]);

//--- self in const parameter type
struct S<const N: Self>; //~ ERROR E0770
//--- self in const parameter type, mended
struct S<const N: u8>;

//--- self in const default
trait T<const N: usize = { size_of::<&Self>() }> {}
//~^ ERROR this constant expression cannot depend on
//--- self in const default, mended
trait T<const N: usize = { size_of::<u8>() }> {}

//--- self constructor of enum
enum E {
    A
}
impl E {
    fn f() { Self; } //~ ERROR `Self` is a constructor only for a tuple or
}
//--- self constructor of enum, mended
enum E {
    A
}
impl E {
    fn f() { Self::A; }
}

//--- self constructor of braces
struct S {}
impl S {
    fn f() { Self; } //~ ERROR `Self` is a constructor only for a tuple or
}
//--- self constructor of braces, mended
struct S {}
impl S {
    fn f() { Self {}; }
}

//--- self constructor in trait
trait T {
    fn f() { Self; } //~ ERROR E0423
}
//--- self constructor in trait, mended
trait T {
    fn f() { (); }
}

//--- self constructor private
mod m {
    pub struct S(u8);
}
impl m::S {
    fn f() { Self(1); } //~ ERROR E0603
}
//--- self constructor private, mended
mod m {
    pub struct S(pub u8);
}
impl m::S {
    fn f() { Self(1); }
}

//--- parameter in closure in length
fn f<T>(
    _: [u8; {
        let _ = |_: T| 1; //~ ERROR this constant expression cannot depend on
        1
    }]
) {
}
//--- parameter in closure in length, mended
fn f<T>(
    _: [u8; {
        let _ = |_: u8| 1;
        1
    }]
) {
}

//--- parameter in const block in length
fn f<T>(_: [u8; const { size_of::<T>() }]) {} //~ ERROR this constant expression cannot depend on
//--- parameter in const block in length, mended
fn f<T>(_: [u8; const { size_of::<u8>() }]) {}

//--- parameter in repeat
fn f<const N: usize>() { [0; N + 1]; } //~ ERROR this constant expression depends on a
//--- parameter in repeat, mended
fn f<const N: usize>() { [0; N]; }

//--- parameter in parentheses
fn f<const N: usize>(_: [u8; (N)]) {} //~ ERROR this constant expression cannot depend on
//--- parameter in parentheses, mended
fn f<const N: usize>(_: [u8; N]) {}

//--- parameter through macro
macro_rules! m { ($n:expr) => { $n } } fn f<const N: usize>(_: [u8; m!(N)]) {}

//--- parameter through braced macro
macro_rules! m { () => { { N } } } fn f<const N: usize>(_: [u8; { m!() }]) {}
//~^ ERROR this constant expression cannot depend on
//--- parameter through braced macro, mended
macro_rules! m { () => { { N } } } fn f<const N: usize>(_: [u8; m!()]) {}

//--- parameter with statement
fn f<const N: usize>(_: [u8; { ; N }]) {} //~ ERROR this constant expression cannot depend on
//--- parameter with statement, mended
fn f<const N: usize>(_: [u8; { N }]) {}

//--- parameter in unsafe block
fn f<const N: usize>(_: [u8; unsafe { N }]) {}
//--- parameter in unsafe block, mended
fn f<const N: usize>(_: [u8; { N }]) {}

//--- parameter in labelled block
fn f<const N: usize>(_: [u8; 'a: { N }]) {} //~ ERROR this constant expression cannot depend on
//--- parameter in labelled block, mended
fn f<const N: usize>(_: [u8; { N }]) {}

//--- parameter with arguments
fn f<const N: usize>(_: [u8; N::<u8>]) {} //~ ERROR this constant expression cannot depend on
//--- parameter with arguments, mended
fn f<const N: usize>(_: [u8; N]) {}

//--- lifetime in discriminant
#[repr(usize)]
enum E<'a> {
    A(&'a u8) = size_of::<&'a u8>() //~ ERROR this constant expression cannot depend on
}
//--- lifetime in discriminant, mended
#[repr(usize)]
enum E<'a> {
    A(&'a u8) = size_of::<&'static u8>()
}

//--- lifetime in repeat
fn f<'a>() { [0; size_of::<&'a u8>()]; } //~ ERROR this constant expression cannot depend on
//--- lifetime in repeat, mended
fn f<'a>() { [0; size_of::<&'static u8>()]; }

//--- binder lifetime in length
type A = for<'a> fn([u8; size_of::<&'a u8>()]); //~ ERROR this constant expression cannot depend on
//--- binder lifetime in length, mended
type A = for<'a> fn([u8; size_of::<&'static u8>()]);

//--- lifetime twice
fn f<'a, 'a>() {} //~ ERROR E0403
//--- lifetime twice, mended
fn f<'a, 'b>() {}

//--- lifetime twice in binder
type A = for<'a, 'a> fn(); //~ ERROR E0403
//--- lifetime twice in binder, mended
type A = for<'a, 'b> fn();

//--- lifetime of binder escapes
fn f<F: for<'a> Fn(&'a u8) + 'a>() {} //~ ERROR E0261
//--- lifetime of binder escapes, mended
fn f<F: for<'a> Fn(&'a u8) + 'static>() {}

//--- lifetime in own where binder
fn f<T>()
where
    for<'a> T: 'a
{
}

//--- underscore in bound of lifetime
fn f<'a: '_>() {} //~ ERROR E0637
//--- underscore in bound of lifetime, mended
fn f<'a: 'static>() {}

//--- underscore as where subject
fn f()
where
    '_: 'static //~ ERROR E0637
{
}
//--- underscore as where subject, mended
fn f()
where
    'static: 'static
{
}

//--- underscore in struct
struct S(std::cell::Ref<'_, u8>); //~ ERROR E0106
//--- underscore in struct, mended
struct S(std::cell::Ref<'static, u8>);

//--- underscore in supertrait
trait B<'a> {}
trait T: B<'_> {} //~ ERROR E0106
//--- underscore in supertrait, mended
trait B<'a> {}
trait T: B<'static> {}

//--- underscore in default
struct S<T = &u8>(T); //~ ERROR E0637
//--- underscore in default, mended
struct S<T = &'static u8>(T);

//--- hidden in trait reference
trait T<'a> {}
impl T for u8 {} //~ ERROR E0726
//--- hidden in trait reference, mended
trait T<'a> {}
impl T<'_> for u8 {}

//--- hidden in bound
trait T<'a> {}
fn f<U: T>() {} //~ ERROR E0106
//--- hidden in bound, mended
trait T<'a> {}
fn f<U: T<'static>>() {}

//--- elided in pointer output
type A = fn(&u8, &u8) -> &u8; //~ ERROR E0106
//--- elided in pointer output, mended
type A = fn(&u8, u8) -> &u8;

//--- elided in fn sugar output
fn f(_: impl Fn() -> &u8) {} //~ ERROR E0106
//--- elided in fn sugar output, mended
fn f(_: impl Fn(&u8) -> &u8) {}

//--- elided from inner pointer
fn f(_: fn(&u8)) -> &u8 { &1 } //~ ERROR E0106
//--- elided from inner pointer, mended
fn f(_: fn(&u8)) -> &'static u8 { &1 }

//--- elided from static
fn f(_: &'static u8) -> &u8 { &1 }

//--- elided from impl argument
fn f<'a>(_: impl Into<&'a u8>) -> &u8 { &1 } //~ ERROR E0106
//--- elided from impl argument, mended
fn f<'a>(_: impl Into<&'a u8>) -> &'a u8 { &1 }

//--- elided from one twice
fn f<'a>(_: &'a &'a u8) -> &u8 { &1 }

//--- elided from alias receiver
struct S;
type A = S;
impl S {
    fn f(self: &A, _: &u8) -> &u8 { &1 }
}
//--- elided from alias receiver, mended
struct S;
type A = S;
impl S {
    fn f(self: &A, _: &u8) -> &'static u8 { &1 }
}

//--- elided in returned impl
fn f() -> impl Sized + '_ {} //~ ERROR E0106
//--- elided in returned impl, mended
fn f() -> impl Sized + 'static {}

//--- elided in use bound
fn f() -> impl Sized + use<'_> {} //~ ERROR E0106
//--- elided in use bound, mended
fn f(_: &u8) -> impl Sized + use<'_> {}

//--- elided in trait constant
trait T<'a> {
    const A: &u8; //~ ERROR E0106
}
//--- elided in trait constant, mended
trait T<'a> {
    const A: &'static u8;
}

//--- impl in foreign output
extern "C" { fn f() -> impl Copy; } //~ ERROR E0562
//--- impl in foreign output, mended
extern "C" { fn f() -> u8; }

//--- impl in const
const A: impl Copy = 1; //~ ERROR E0562
//--- impl in const, mended
const A: u8 = 1;

//--- impl in bound
fn f<T: Into<impl Copy>>() {}
//--- impl in bound, mended
fn f<T: Into<u8>>() {}

//--- impl in length
fn f(_: [u8; size_of::<impl Copy>()]) {} //~ ERROR E0562
//--- impl in length, mended
fn f(_: [u8; size_of::<u8>()]) {}
//--- impl in associated type, mended
struct S;
impl std::ops::Not for S {
    type Output = u8;
    fn not(self) -> Self::Output { 1 }
}

//--- impl in returned fn output
fn f() -> impl Fn() -> impl Copy { || 1 } //~ ERROR E0562
//--- impl in returned fn output, mended
fn f() -> impl Fn() -> u8 { || 1 }

//--- impl in dyn fn output
fn f() -> Box<dyn Fn() -> impl Copy> { Box::new(|| 1) } //~ ERROR E0562
//--- impl in dyn fn output, mended
fn f() -> Box<dyn Fn() -> u8> { Box::new(|| 1) }

//--- impl in gat argument
trait T {
    type A<U>;
}
fn f(_: impl T<A<impl Copy> = u8>) {}
//--- impl in gat argument, mended
trait T {
    type A<U>;
}
fn f(_: impl T<A<u8> = u8>) {}

//--- impl in projection argument
trait T {
    type A<U>;
}
fn f<V: T>(_: V::A<impl Copy>) {}

//--- impl in trait argument of path
fn f(_: <u8 as std::ops::Add<impl Copy>>::Output) {} //~ ERROR E0562
//--- impl in trait argument of path, mended
fn f(_: <u8 as std::ops::Add<u8>>::Output) {}

//--- impl as receiver
struct S;
impl S {
    fn f(self: impl std::ops::Deref<Target = S>) {} //~ ERROR E0801
}
//--- impl as receiver, mended
struct S;
impl S {
    fn f(self: &S) {}
}

//--- use bound omits const
fn f<const N: u8>() -> impl Sized + use<> {} //~ ERROR `use<..>` must list the parameter `N`
//--- use bound omits const, mended
fn f<const N: u8>() -> impl Sized + use<N> {}

//--- use bound omits trait lifetime
trait T<'a> {
    fn f() -> impl Sized + use<Self>; //~ ERROR `use<..>` must list the parameter `'a`
}
//--- use bound omits trait lifetime, mended
trait T<'a> {
    fn f() -> impl Sized + use<'a, Self>;
}

//--- use bound in dyn
type A = dyn Send + use<>; //~ ERROR `use<..>` can only be a bound of `impl
//--- use bound in dyn, mended
type A = dyn Send;

//--- use bound in binding
fn f() -> impl Iterator<Item: Sized + use<>> { 0..1 }
//~^ ERROR `use<..>` can only be a bound of `impl
//--- use bound in binding, mended
fn f() -> impl Iterator<Item: Sized> { 0..1 }

//--- duplicate inherent items
struct S;
impl S {
    fn f() {} //~ ERROR E0592
}
impl S {
    const f: u8 = 0;
}
//--- duplicate inherent items, mended
struct S;
impl S {
    fn f() {}
}
impl S {
    const g: u8 = 0;
}

//--- duplicate in block
fn f() {
    struct S;
    enum S {} //~ ERROR E0428
}
//--- duplicate in block, mended
fn f() {
    struct S;
    enum E {}
}

//--- duplicate type and module
mod S {}
trait S {} //~ ERROR E0428
//--- duplicate type and module, mended
mod S {}
trait T {}

//--- duplicate unit and const
struct S;
static S: u8 = 0; //~ ERROR E0428
//--- duplicate unit and const, mended
struct S;
static T: u8 = 0;

//--- duplicate unnormalised
fn é() {}
fn é() {} //~ ERROR E0428
//--- duplicate unnormalised, mended
fn é() {}
fn e() {}

//--- duplicate macro and import
#[macro_export] macro_rules! a { () => {} } use std::vec as a; //~ ERROR E0255
//--- duplicate macro and import, mended
#[macro_export] macro_rules! a { () => {} } use std::vec as b;

//--- duplicate std
//@ edition: 2015
mod std {} //~ ERROR E0260
//--- duplicate std, mended
//@ edition: 2015
mod other {}
//--- assignment to call, mended
fn g(a: u8) {}
struct G(u8);
fn f(mut a: u8) { G(a) = G(1); }

//--- assignment two rests
fn f(mut a: u8) { (.., a, ..) = (1, 2, 3); } //~ ERROR `..` can stand only once in a tuple or slice
//--- assignment two rests, mended
fn f(mut a: u8) { (.., a, _) = (1, 2, 3); }

//--- assignment to constant
const A: u8 = 0;
fn f(mut a: u8) { (A,) = (1,); } //~ ERROR E0070
//--- assignment to constant, mended
const A: u8 = 0;
fn f(mut a: u8) { (a,) = (1,); }

//--- assignment to unit struct
struct S;
fn f() { S = S; }

//--- assignment compound tuple
fn f(mut a: u8) { (a,) += (1,); } //~ ERROR E0368
//~| ERROR E0067
//--- assignment compound tuple, mended
fn f(mut a: u8) { (a,) = (1,); }
//--- assignment with bound rest, mended
fn f(mut a: [u8; 1]) { [..] = [1]; }

//--- restricted past a type
extern crate alloc as b;
mod m {
    pub(in crate::b::string::String::new) struct S; //~ ERROR E0433
}
//--- restricted past a type, mended
extern crate alloc as b;
mod m {
    pub(in crate::m) struct S;
}

//--- restricted to missing
mod a {}
mod m {
    pub(in crate::a::b) struct S; //~ ERROR E0433
}
//--- restricted to missing, mended
mod a {}
mod m {
    pub(in crate::m) struct S;
}

//--- expanded name meets outer block
macro_rules! d { () => { mod m { pub struct S; } } } mod m { pub struct S; } fn f() { d!(); use m::S; }
//~^ ERROR E0659
//--- expanded name meets outer block, mended
macro_rules! d { () => { mod n { pub struct S; } } } mod m { pub struct S; } fn f() { d!(); use m::S; }

//--- expanded macro shadows later
macro_rules! d { () => { macro_rules! m { () => {} } } } d!(); macro_rules! m { () => {} } m!();

//--- expanded macro called inside
macro_rules! m { () => {} } macro_rules! d { () => { macro_rules! m { () => {} } m!(); } } d!();

//--- macro use meets glob
mod a {
    pub use std::line as panic;
}
use a::*;
fn f() { let _ = || panic!(); } //~ ERROR E0659
//--- macro use meets glob, mended
mod a {
    pub use std::line as other;
}
use a::*;
fn f() { let _ = || panic!(); }

//--- derive meets glob
mod a {
    pub use std::fmt::Debug as Clone;
}
use a::*;
#[derive(Clone)] //~ ERROR E0659
struct S;
//--- derive meets glob, mended
mod a {
    pub use std::fmt::Debug as Other;
}
use a::*;
#[derive(Clone)]
struct S;

//--- derive imported as attribute
#[Clone] //~ ERROR expected attribute, found derive macro
struct S;
//--- derive imported as attribute, mended
#[derive(Clone)]
struct S;

//--- derive of bang macro
#[derive(println)] //~ ERROR cannot find derive macro `println` in this
struct S;
//--- derive of bang macro, mended
#[derive(Clone)]
struct S;

//--- derive of attribute
#[derive(inline)] //~ ERROR expected derive macro, found attribute
struct S;
//--- derive of attribute, mended
#[derive(Clone)]
struct S;

//--- derive of tool
#[derive(rustfmt::skip)] //~ ERROR expected derive macro, found attribute
struct S;
//--- derive of tool, mended
#[derive(Clone)]
struct S;

//--- derive of trait
trait T {}
#[derive(T)] //~ ERROR cannot find derive macro `T` in this scope
struct S;
//--- derive of trait, mended
trait T {}
#[derive(Clone)]
struct S;

//--- call of derive
fn f() {
    Clone!(); //~ ERROR cannot find macro `Clone` in this scope
}
//--- call of derive, mended
fn f() {
    println!();
}

//--- call of attribute
fn f() {
    inline!(); //~ ERROR cannot find macro `inline` in this scope
}
//--- call of attribute, mended
fn f() {
    println!();
}

//--- call of tool
fn f() {
    rustfmt::skip!(); //~ ERROR expected macro, found attribute
}
//--- call of tool, mended
fn f() {
    println!();
}

//--- macro through enum
enum E {}
fn f() {
    E::println!(); //~ ERROR E0433
}
//--- macro through enum, mended
enum E {}
fn f() {
    std::println!();
}

//--- macro through parameter
fn f<T>() {
    T::println!(); //~ ERROR E0433
}
//--- macro through parameter, mended
fn f<T>() {
    std::println!();
}

//--- helper outside item
#[derive(Default)]
enum E {
    #[default]
    A
}
#[default] //~ ERROR cannot find attribute `default` in this
struct S;
//--- helper outside item, mended
#[derive(Default)]
enum E {
    #[default]
    A
}
struct S;

//--- helper in nested item
#[derive(Default)]
enum E {
    #[default]
    A = {
        #[default] //~ ERROR `#[default]` applies only to unit variants
        struct S;
        0
    }
}

//--- tool as type
type A = rustfmt; //~ ERROR E0573
//--- tool as type, mended
type A = u8;

//--- tool imported
use clippy as other;
//--- tool imported, mended
use std as other;

//--- tool glob
use rustfmt::*; //~ ERROR E0432
//--- tool glob, mended
use std::*;

//--- primitive glob
use u8::*; //~ ERROR E0432
//--- primitive glob, mended
use std::u8::*;

//--- primitive item imported
use u8::MAX; //~ ERROR E0432
//--- primitive item imported, mended
use std::u8::MAX;

//--- primitive reexported
pub use bool as flag;

//--- extern prelude by self
use self::std::mem; //~ ERROR E0432
//--- extern prelude by self, mended
use std::mem;

//--- extern prelude by crate
fn f() { crate::std::mem::drop(1) } //~ ERROR E0433
//--- extern prelude by crate, mended
fn f() { std::mem::drop(1) }

//--- old std at root
//@ edition: 2015
mod m {
    fn f() {
        ::std::mem::drop(1);
        ::core::mem::drop(1) //~ ERROR E0433
    }
}
//--- old std at root, mended
//@ edition: 2015
mod m {
    fn f() {
        ::std::mem::drop(1);
        ::std::mem::drop(1)
    }
}

//--- old core in expression
//@ edition: 2015
mod m {
    fn f() { core::mem::drop(1) }
}

//--- old core import
//@ edition: 2015
use core::mem; //~ ERROR E0432
//--- old core import, mended
//@ edition: 2015
extern crate core;
use core::mem;

//--- no std hides std
#![no_std]
use std::mem; //~ ERROR E0432
//--- no std hides std, mended
#![no_std]
use core::mem;

//--- alloc needs declaring
use alloc::vec::Vec; //~ ERROR E0433
//--- alloc needs declaring, mended
extern crate alloc;
use alloc::vec::Vec;

//--- crate in module is local
mod a {
    extern crate alloc;
}
mod b {
    use alloc::vec; //~ ERROR E0432
}

//--- crate as underscore
extern crate alloc as _;
use alloc::vec; //~ ERROR E0432
//--- crate as underscore, mended
extern crate alloc as alloc;
use alloc::vec;

//--- crate renamed self keyword
extern crate core as self; //~ ERROR expected an identifier, found the keyword
//--- crate renamed self keyword, mended
extern crate core as this;

//--- import renamed to crate
use std as crate; //~ ERROR expected an identifier, found the keyword
//--- import renamed to crate, mended
use std as root;

//--- import renamed raw self
use std as r#self; //~ ERROR `self` cannot be written with `r#`
//--- import renamed raw self, mended
use std as this;

//--- import of capital self
struct S;
use Self as T; //~ ERROR E0432
//--- import of capital self, mended
struct S;
use S as T;

//--- self import of enum
enum E {
    A
}
mod m {
    use super::E::{self, A};
}

//--- self import of struct
struct S;
mod m {
    use super::S::{self};
}
//--- self import of struct, mended
struct S;
mod m {
    use super::S;
}

//--- self import takes only types
mod a {
    pub mod f {}
    pub fn f() {}
}
use a::f::{self};
fn g() { f() } //~ ERROR E0423
//--- self import takes only types, mended
mod a {
    pub mod f {}
    pub fn f() {}
}
use a::f;
fn g() { f() }

//--- super import renamed
mod m {
    use super as up;
}

//--- super in braces
mod m {
    use super::{self as up};
    use {super::m as me};
}

//--- super after crate
mod m {
    use crate::super::m; //~ ERROR E0433
}
//--- super after crate, mended
mod m {
    use super::m;
}

//--- super after self
mod m {
    use self::super::m;
}

//--- glob shadowed by private item
mod a {
    pub struct S;
}
mod b {
    pub use super::a::*;
    struct S;
}
use b::S; //~ ERROR E0603
//--- glob shadowed by private item, mended
mod a {
    pub struct S;
}
mod b {
    pub use super::a::*;
}
use b::S;

//--- glob keeps narrow visibility
mod a {
    pub(crate) struct S;
}
mod b {
    pub use super::a::*;
}
pub use b::S; //~ ERROR E0364
//--- glob keeps narrow visibility, mended
mod a {
    pub struct S;
}
mod b {
    pub use super::a::*;
}
pub use b::S;

//--- glob skips private
mod a {
    fn f() {}
}
use a::*;
fn g() { f() } //~ ERROR E0425
//--- glob skips private, mended
mod a {
    pub fn f() {}
}
use a::*;
fn g() { f() }

//--- glob of private import
mod a {
    use std::mem;
}
use a::*;
fn g() { mem::drop(1) } //~ ERROR E0433
//--- glob of private import, mended
mod a {
    pub use std::mem;
}
use a::*;
fn g() { mem::drop(1) }

//--- glob from parent sees private
use std::mem;
mod a {
    use super::*;
    fn g() { mem::drop(1) }
}

//--- trait by underscore glob
mod a {
    use std::fmt::Write as _;
}
use a::*;
fn f(s: &mut String) { s.write_str(""); } //~ ERROR E0599
//--- trait by underscore glob, mended
mod a {
    pub use std::fmt::Write as _;
}
use a::*;
fn f(s: &mut String) { s.write_str(""); }

//--- trait shadowed by struct
mod a {
    pub trait T {
        fn m(&self) {}
    }
    impl T for u8 {}
}
use a::*;
struct T;
fn f() { 1u8.m() } //~ ERROR E0599
//--- trait shadowed by struct, mended
mod a {
    pub trait T {
        fn m(&self) {}
    }
    impl T for u8 {}
}
use a::*;
fn f() { 1u8.m() }

//--- trait in outer module
trait T {
    fn m(&self) {}
}
impl T for u8 {}
mod a {
    fn f() { 1u8.m() } //~ ERROR E0599
}
//--- trait in outer module, mended
trait T {
    fn m(&self) {}
}
impl T for u8 {}
mod a {
    use super::T;
    fn f() { 1u8.m() }
}

//--- trait in sibling block
fn f(s: &mut String) {
    {
        use std::fmt::Write;
    }
    s.write_str(""); //~ ERROR E0599
}
//--- trait in sibling block, mended
fn f(s: &mut String) {
    use std::fmt::Write;
    s.write_str("");
}

//--- prelude trait too early
//@ edition: 2018
fn f() { u8::try_from(1u16); } //~ ERROR E0599
//--- prelude trait too early, mended
//@ edition: 2018
use std::convert::TryFrom;
fn f() { u8::try_from(1u16); }

//--- prelude future too early
fn f(_: impl Future) {} //~ ERROR E0405
//--- prelude future too early, mended
use std::future::Future;
fn f(_: impl Future) {}

//--- private module in middle
mod a {
    mod b {
        pub fn f() {}
    }
}
fn g() { a::b::f() } //~ ERROR E0603
//--- private module in middle, mended
mod a {
    pub mod b {
        pub fn f() {}
    }
}
fn g() { a::b::f() }

//--- private through reexport
mod a {
    mod b {
        pub fn f() {}
    }
    pub use self::b::f;
}
fn g() { a::f() }

//--- private trait method path
mod a {
    trait T {
        fn f() {}
    }
    impl T for u8 {}
}
fn g() { <u8 as a::T>::f() } //~ ERROR E0603
//--- private trait method path, mended
mod a {
    pub trait T {
        fn f() {}
    }
    impl T for u8 {}
}
fn g() { <u8 as a::T>::f() }

//--- private unit constructor pattern
mod a {
    pub struct S(());
}
fn g(a::S(_): a::S) {} //~ ERROR E0603
//--- private unit constructor pattern, mended
mod a {
    pub struct S(pub ());
}
fn g(a::S(_): a::S) {}

//--- private constructor through alias
mod a {
    pub struct S(u8);
}
type A = a::S;
fn g() { A { 0: 1 }; } //~ ERROR E0451
//--- private constructor through alias, mended
mod a {
    pub struct S(pub u8);
}
type A = a::S;
fn g() { A { 0: 1 }; }

//--- private to ancestor
mod a {
    pub mod b {
        pub(super) fn f() {}
    }
}
fn g() { a::b::f() } //~ ERROR E0603
//--- private to ancestor, mended
mod a {
    pub mod b {
        pub(crate) fn f() {}
    }
}
fn g() { a::b::f() }

//--- private in visibility path
mod a {
    mod b {
        pub(in crate::a::b) fn f() {}
    }
}

//--- private in macro path
mod a {
    mod b {
        pub use std::line;
    }
}
const A: u32 = a::b::line!(); //~ ERROR E0603
//--- private in macro path, mended
mod a {
    pub mod b {
        pub use std::line;
    }
}
const A: u32 = a::b::line!();

//--- private in derive path
mod a {
    use std::fmt::Debug;
}
#[derive(a::Debug)] //~ ERROR E0603
struct S;
//--- private in derive path, mended
mod a {
    pub use std::fmt::Debug;
}
#[derive(a::Debug)]
struct S;

//--- foreign non exhaustive constructor
fn f() { let _ = std::alloc::LayoutError; } //~ ERROR E0423
//--- foreign non exhaustive constructor, mended
fn f() { let _ = std::alloc::System; }

//--- alias as constructor
struct S(u8);
type A = S;
fn f() { A(1); } //~ ERROR E0423
//--- alias as constructor, mended
struct S(u8);
type A = S;
fn f() { S(1); }

//--- alias as pattern
struct S(u8);
type A = S;
fn f(A(_): S) {} //~ ERROR E0532
//--- alias as pattern, mended
struct S(u8);
type A = S;
fn f(A { .. }: S) {}

//--- struct as function
struct S {
    a: u8
}
fn f() { S(1); } //~ ERROR E0423
//--- struct as function, mended
struct S {
    a: u8
}
fn f() { S { a: 1 }; }

//--- enum as value
fn f() { let _ = Option(1); } //~ ERROR E0423
//--- enum as value, mended
fn f() { let _ = Option::Some(1); }

//--- module as value
fn f() { std.mem::drop(1); } //~ ERROR expected `;`, found `::`
//--- module as value, mended
fn f() { std::mem::drop(1); }

//--- trait as value
fn f() { let _: u8 = Default(); } //~ ERROR E0423
//--- trait as value, mended
fn f() { let _: u8 = Default::default(); }

//--- macro as function
fn f() { println(); } //~ ERROR E0423
//--- macro as function, mended
fn f() {
    println!();
}

//--- value as type
const A: u8 = 0;
fn f(_: A) {} //~ ERROR E0573
//--- value as type, mended
const A: u8 = 0;
fn f(_: u8) {}

//--- module as trait
mod m {}
impl m for S {} //~ ERROR E0404
struct S;
//--- module as trait, mended
mod m {}
impl Unpin for S {}
struct S;

//--- static as path pattern
mod m {
    pub static A: u8 = 0;
}
fn f() { if let m::A = 1 {} } //~ ERROR E0532
//--- static as path pattern, mended
mod m {
    pub const A: u8 = 0;
}
fn f() { if let m::A = 1 {} }

//--- foreign static as pattern
extern "C" { static A: u8; } fn f() { if let self::A = 1 {} } //~ ERROR E0532
//--- foreign static as pattern, mended
extern "C" { static A: u8; } fn f() { if let 0 = 1 {} }

//--- unit variant as tuple pattern
fn f(a: Option<u8>) { if let None() = a {} } //~ ERROR E0532
//--- unit variant as tuple pattern, mended
fn f(a: Option<u8>) { if let None = a {} }

//--- tuple variant as path pattern
fn f(a: Option<u8>) { if let Option::Some = a {} } //~ ERROR E0532
//--- tuple variant as path pattern, mended
fn f(a: Option<u8>) { if let Option::Some(_) = a {} }

//--- local as tuple pattern
fn f(g: fn(u8)) { if let g(_) = Some(1) {} } //~ ERROR E0532
//--- local as tuple pattern, mended
fn f(g: fn(u8)) { if let Some(_) = Some(1) {} }

//--- const parameter as tuple pattern
fn f<const N: u8>() { if let N(_) = Some(1) {} } //~ ERROR E0532
//--- const parameter as tuple pattern, mended
fn f<const N: u8>() { if let Some(_) = Some(1) {} }

//--- field without self
struct S {
    a: u8
}
impl S {
    fn f(&self) -> u8 { a } //~ ERROR E0425
}
//--- field without self, mended
struct S {
    a: u8
}
impl S {
    fn f(&self) -> u8 { self.a }
}

//--- associated type without self
trait T {
    type A;
    fn f() -> A; //~ ERROR E0425
}
//--- associated type without self, mended
trait T {
    type A;
    fn f() -> Self::A;
}

//--- associated constant without self
trait T {
    const A: u8;
    const B: u8 = A; //~ ERROR E0425
}
//--- associated constant without self, mended
trait T {
    const A: u8;
    const B: u8 = Self::A;
}

//--- variant through trait path
trait T {
    type A;
}
enum E {
    V
}
impl T for u8 {
    type A = E;
}
fn f() { <u8 as T>::A::V; }

//--- qualified through struct
struct S;
fn f() { <u8 as S>::default(); } //~ ERROR E0404
//--- qualified through struct, mended
struct S;
fn f() { <u8 as Default>::default(); }

//--- qualified supertrait item
fn f<T: Copy>(a: T) { <T as Copy>::clone(&a); } //~ ERROR E0576
//--- qualified supertrait item, mended
fn f<T: Copy>(a: T) { <T as Clone>::clone(&a); }

//--- arguments on trait module
fn f() { <u8 as std::<>::default::Default>::default(); }
//--- arguments on trait module, mended
fn f() { <u8 as std::default::Default>::default(); }

//--- arguments on crate keyword
fn g() {}
fn f() { crate::<u8>::g() } //~ ERROR E0109
//--- arguments on crate keyword, mended
fn g() {}
fn f() { crate::g() }

//--- outer generic in nested const
fn f<const N: u8>() {
    const A: u8 = N; //~ ERROR E0401
}
//--- outer generic in nested const, mended
fn f<const N: u8>() {
    const A: u8 = 1;
}

//--- outer generic in nested impl
struct S;
fn f<T>() {
    impl S {
        fn g(_: T) {} //~ ERROR E0401
    }
}
//--- outer generic in nested impl, mended
struct S;
fn f<T>() {
    impl S {
        fn g(_: u8) {}
    }
}

//--- outer generic in nested module
fn f<T>() {
    mod m {
        fn g(_: T) {} //~ ERROR E0425
    }
}
//--- outer generic in nested module, mended
fn f<T>() {
    mod m {
        fn g(_: u8) {}
    }
}

//--- outer self in nested trait const
trait T {
    fn f() {
        const A: usize = size_of::<&Self>(); //~ ERROR E0401
    }
}
//--- outer self in nested trait const, mended
trait T {
    fn f() {
        const A: usize = size_of::<&u8>();
    }
}

//--- outer local in nested static
fn f(a: u8) {
    static A: u8 = a; //~ ERROR E0435
}
//--- outer local in nested static, mended
fn f(a: u8) {
    static A: u8 = 1;
}

//--- outer local in nested method
fn f(a: u8) {
    struct S;
    impl S {
        fn g() -> u8 { a } //~ ERROR E0434
    }
}
//--- outer local in nested method, mended
fn f(a: u8) {
    struct S;
    impl S {
        fn g() -> u8 { 1 }
    }
}

//--- outer local in discriminant
fn f(a: isize) {
    enum E {
        A = a //~ ERROR E0435
    }
}
//--- outer local in discriminant, mended
fn f(a: isize) {
    enum E {
        A = 1
    }
}

//--- outer local hides item
fn a() {}
fn f() {
    let a = 1;
    fn g() { a() } //~ ERROR E0434
}
//--- outer local hides item, mended
fn a() {}
fn f() {
    fn g() { a() }
}

//--- outer local in asm const
fn f(a: u8) { unsafe { std::arch::asm!("/* {} */", const a) } } //~ ERROR E0435
//--- outer local in asm const, mended
fn f(a: u8) { unsafe { std::arch::asm!("/* {} */", const 1) } }

//--- outer local in asm sym
fn f(a: fn()) { unsafe { std::arch::asm!("/* {} */", sym a) } }
//~^ ERROR a `sym` operand must name a function or a
//--- outer local in asm sym, mended
fn f(a: fn()) { unsafe { std::arch::asm!("/* {} */", sym f) } }

//--- inner parameter shadows outer fn
fn f<T>() {
    fn g<T>() {}
}

//--- impl lifetime shadowed
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    fn f<'a>() {} //~ ERROR E0496
}
//--- impl lifetime shadowed, mended
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    fn f<'b>() {}
}

//--- label named as lifetime
fn f<'a>() {
    'a: loop {
        'a: loop {
            break 'a
        }
    }
}

//--- lifetime as label
fn f<'a>() {
    loop {
        break 'a //~ ERROR E0426
    }
}
//--- lifetime as label, mended
fn f<'a>() {
    loop {
        break
    }
}

//--- label as lifetime
fn f() {
    'a: loop {
        let _: &'a u8; //~ ERROR E0261
    }
}
//--- label as lifetime, mended
fn f() {
    'a: loop {
        let _: &u8;
    }
}

//--- lifetime from macro
macro_rules! m { () => { &'a u8 } } fn f<>(_: m!()) {} //~ ERROR E0261
//--- lifetime from macro, mended
macro_rules! m { () => { &'a u8 } }
fn f<'a>(_: m!()) {}

//--- parameter twice from macro
macro_rules! m { ($t:ident) => { fn f<$t, T>() {} } } m!(T); //~ ERROR E0403
//--- parameter twice from macro, mended
macro_rules! m { ($t:ident) => { fn f<$t, T>() {} } } m!(U);

//--- binding twice by hygiene
macro_rules! m { ($a:ident) => { fn f($a: u8, a: u8) {} } } m!(a);

//--- field twice by macro
macro_rules! m { ($a:ident) => { struct S { $a: u8, a: u8 } } } m!(a); //~ ERROR E0124
//--- field twice by macro, mended
macro_rules! m { ($a:ident) => { struct S { $a: u8, a: u8 } } } m!(b);

//--- or binding by hygiene
macro_rules! m { ($a:ident) => { let (Ok($a) | Err(a)) = Ok::<u8, u8>(1); } } fn f() { m!(a); }
//~^ ERROR E0408
//~| ERROR E0408
//--- or binding by hygiene, mended
macro_rules! m { ($a:ident) => { let (Ok($a) | Err($a)) = Ok::<u8, u8>(1); } } fn f() { m!(a); }

//--- capture by hygiene
macro_rules! m { () => { println!("{a}") } } fn f(a: u8) { m!() } //~ ERROR E0425
//--- capture by hygiene, mended
macro_rules! m { () => { println!("{a}") } } fn f(a: u8) { println!("{a}") }

//--- later parameter in bound
fn f<T: Into<U>, U>() {}

//--- later lifetime in default
struct S<'a, T = &'a u8>(&'a T);

//--- const default uses type
struct S<T, const N: usize = { size_of::<T>() }>(T);
//~^ ERROR this constant expression cannot depend on
//--- const default uses type, mended
struct S<T, const N: usize = { size_of::<u8>() }>(T);

//--- type default uses later const
struct S<T = [u8; N], const N: usize = 1>(T); //~ ERROR E0128
//--- type default uses later const, mended
struct S<T = [u8; 1], const N: usize = 1>(T);

//--- self in impl trait argument
trait T<U> {}
impl T<Self> for u8 {}

//--- self projection in header
trait T {
    type A;
}
impl T for Self::A { //~ ERROR `Self` cannot be part of the type that an
    type A = u8;
}
//--- self projection in header, mended
trait T {
    type A;
}
impl T for u8 {
    type A = u8;
}
//--- self in impl length, mended
trait T {}
impl T for [u8; size_of::<u8>()] {}

//--- self in variant discriminant
enum E {
    A = 1,
    B = Self::C
}
impl E {
    const C: isize = 2;
}

//--- impl item in unresolved trait
impl Unheard for S {} //~ ERROR E0405
struct S;
//--- impl item in unresolved trait, mended
impl Unpin for S {}
struct S;

//--- hidden lifetime in field
struct S(std::slice::Iter<u8>); //~ ERROR E0106
//--- hidden lifetime in field, mended
struct S(std::slice::Iter<'static, u8>);

//--- hidden lifetime in associated type
impl IntoIterator for S {
    type Item = char;
    type IntoIter = std::str::Chars; //~ ERROR E0106
    fn into_iter(self) -> Self::IntoIter { "".chars() }
}
struct S;
//--- hidden lifetime in associated type, mended
impl IntoIterator for S {
    type Item = char;
    type IntoIter = std::str::Chars<'static>;
    fn into_iter(self) -> Self::IntoIter { "".chars() }
}
struct S;

//--- hidden lifetime in static
static A: Option<std::str::Chars> = None;

//--- hidden lifetime in closure output
fn f() { let _ = || -> &u8 { &1 }; }

//--- elided in const parameter
fn f<const N: &str>() {} //~ ERROR E0637
//--- elided in const parameter, mended
fn f<const N: u8>() {}

//--- elided in gat argument
trait T {
    type A<'a>;
}
fn f<U: T>(_: U::A<'_>) {}

//--- elided in gat binding
trait T {
    type A<'a>;
}
fn f(_: impl T<A<'_> = u8>) {} //~ ERROR E0637
//--- elided in gat binding, mended
trait T {
    type A<'a>;
}
fn f(_: impl T<A<'static> = u8>) {}

//--- elided in async impl argument
async fn f(_: impl Iterator<Item = &u8>) {}

//--- elided in foreign output
extern "C" { fn f() -> &u8; } //~ ERROR E0106
//--- elided in foreign output, mended
extern "C" { fn f(a: &u8) -> &u8; }

//--- elided in dyn bound
fn f(_: Box<dyn Send + '_>) -> &u8 { &1 }

//--- elided in length of signature
fn f(_: [u8; size_of::<&u8>()]) -> &u8 { &1 } //~ ERROR E0106
//--- elided in length of signature, mended
fn f(_: [u8; size_of::<&u8>()]) -> &'static u8 { &1 }

//--- elided in fn bound of struct
struct S<F: Fn(&u8) -> &u8>(F);

//--- elided in static fn pointer
static A: fn() -> &u8 = || &1; //~ ERROR E0106
//--- elided in static fn pointer, mended
static A: fn(&u8) -> &u8 = |_| &1;

//--- elided in inherent constant
struct S;
impl S {
    const A: &u8 = &1;
}

//--- private trait through glob
mod a {
    mod b {
        pub(super) trait T {
            fn f() {}
        }
        impl T for u8 {}
    }
    pub use self::b::*;
}
fn g() { <u8 as a::T>::f() } //~ ERROR E0603

//--- private trait through self path
mod a {
    pub(crate) trait T {
        fn f() {}
    }
    impl T for u8 {}
}
fn g() { <u8 as a::T>::f() }

//--- a declaration's parameter is no variable
trait T { fn f(b: b); } //~ ERROR E0425

//--- self in a constant
struct S;
impl S { fn f(&self) { let _ = [0; self]; } } //~ ERROR cannot use the variable
