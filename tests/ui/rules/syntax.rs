// Rules of form: what the parser and validation refuse.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- foreign pattern
extern "C" { fn f((a, b): (u8, u8)); } //~ ERROR E0130
//--- foreign pattern, mended
extern "C" { fn f(a: (u8, u8)); }

//--- foreign mut param
extern "C" { fn f(mut a: u8); } //~ ERROR E0130
//--- foreign mut param, mended
extern "C" { fn f(_: u8); }

//--- foreign ref pattern
extern "C" { fn f(&a: &u8); } //~ ERROR E0130
//--- foreign ref pattern, mended
extern "C" { fn f(a: &u8); }

//--- plus after reference
fn f(_: &dyn Send + Sync) {} //~ ERROR a `+` here is ambiguous; put parentheses
//--- plus after reference, mended
fn f(_: &(dyn Send + Sync)) {}

//--- plus after bare reference
type A<'a> = &'a Send + 'a; //~ ERROR E0178
//--- plus after bare reference, mended
type A<'a> = &'a (dyn Send + 'a);

//--- plus after pointer
type A = fn() -> u8 + Send; //~ ERROR E0178
//--- plus after pointer, mended
type A = fn() -> u8;

//--- unsafe inherent impl
struct S; unsafe impl S {} //~ ERROR E0197
//--- unsafe inherent impl, mended
struct S;
impl S {}

//--- two object lifetimes
type A<'a> = dyn Send + 'a + 'a; //~ ERROR E0226
//--- two object lifetimes, mended
type A<'a> = dyn Send + 'a;

//--- const trait method
trait T {
    const fn f(); //~ ERROR E0379
}
//--- const trait method, mended
trait T {
    fn f();
}

//--- const trait impl method
struct S;
impl Default for S {
    const fn default() -> S { S } //~ ERROR E0379
}
//--- const trait impl method, mended
struct S;
impl Default for S {
    fn default() -> S { S }
}

//--- visible impl
struct S;
pub impl S {} //~ ERROR E0449
//--- visible impl, mended
struct S;
impl S {}

//--- visible trait item
trait T {
    pub(crate) const N: u8; //~ ERROR E0449
}
//--- visible trait item, mended
trait T {
    const N: u8;
}

//--- visible variant field
enum E {
    A(pub u8) //~ ERROR E0449
}
//--- visible variant field, mended
enum E {
    A(u8)
}

//--- visible extern block
pub extern "C" {} //~ ERROR E0449
//--- visible extern block, mended
 extern "C" {}

//--- visible self trait impl item
struct S;
impl Default for S {
    pub(self) fn default() -> S { S } //~ ERROR E0449
}
//--- visible self trait impl item, mended
struct S;
impl Default for S {
    fn default() -> S { S }
}

//--- typeof type
const A: typeof(1) = 1; //~ ERROR E0516
//--- typeof type, mended
const A: i32 = 1;

//--- pointer pattern
type A = fn(mut a: u8); //~ ERROR E0561
//--- pointer pattern, mended
type A = fn(a: u8);

//--- pointer reference pattern
type A = fn(&a: &u8); //~ ERROR E0561
//--- pointer reference pattern, mended
type A = fn(_: &u8);

//--- dangling doc in trait
trait T { fn f();
/// Nothing follows.
//~^ ERROR E0584
}
//--- dangling doc in trait, mended
trait T {
    fn f();
}

//--- dangling doc in block
fn f() { let _a = 1;
/// Nothing follows.
//~^ ERROR E0585
}
//--- dangling doc in block, mended
fn f() { let _a = 1; }

//--- dangling doc in struct
struct S { a: u8,
/// Nothing follows.
//~^ ERROR E0585
}
//--- dangling doc in struct, mended
struct S {
    a: u8
}

//--- inclusive without end
fn f() { let _ = 1..=; } //~ ERROR E0586
//--- inclusive without end, mended
fn f() { let _ = 1..; }

//--- inclusive pattern without end
fn f(a: u8) { if let 1..= = a {} } //~ ERROR E0586
//--- inclusive pattern without end, mended
fn f(a: u8) { if let 1.. = a {} }

//--- bodiless pattern
trait T {
    fn f((a, b): (u8, u8)); //~ ERROR E0642
}
//--- bodiless pattern, mended
trait T {
    fn f((a, b): (u8, u8)) {}
}

//--- old trait pattern
//@ edition: 2015
trait T {
    fn f((a, b): (u8, u8)) {} //~ ERROR E0642
}
//--- old trait pattern, mended
//@ edition: 2015
trait T {
    fn f(a: (u8, u8)) {}
}

//--- nested impl
fn f(_: impl Into<impl Send>) {} //~ ERROR E0666
//--- nested impl, mended
fn f(_: impl Into<u8>) {}

//--- nested impl in binding
fn f(_: impl Iterator<Item = impl Into<impl Send>>) {} //~ ERROR E0666
//--- nested impl in binding, mended
fn f(_: impl Iterator<Item = impl Into<u8>>) {}

//--- nested impl in tuple
fn f() -> impl Into<(u8, impl Send)> { (1, 1) } //~ ERROR E0666
//~| ERROR E0277
//--- nested impl in tuple, mended
fn f() -> impl Into<(u8, u8)> { (1, 1) }

//--- old async fn
//@ edition: 2015
async fn f() {} //~ ERROR E0670
//--- old async fn, mended
//@ edition: 2015
fn f() {}

//--- old async method
//@ edition: 2015
struct S; impl S { async fn f() {} } //~ ERROR E0670
//--- old async method, mended
//@ edition: 2015
struct S;
impl S {
    fn f() {}
}

//--- unknown abi
extern "c" fn f() {} //~ ERROR E0703
//--- unknown abi, mended
extern "C" fn f() {}

//--- unknown abi of pointer
type A = extern "Rust-unwind" fn(); //~ ERROR E0703
//--- unknown abi of pointer, mended
type A = extern "C-unwind" fn();

//--- unknown abi of block
extern "" {} //~ ERROR E0703
//--- unknown abi of block, mended
extern "system" {}

//--- bad restriction
pub mod a { pub(a) struct S; } //~ ERROR E0704
//--- bad restriction, mended
pub mod a { pub(in super) struct S; }

//--- nested variadic
fn f(_: &...) {} //~ ERROR E0743
//--- nested variadic, mended
fn f(_: &u8) {}

//--- open raw string
const A: &str = r##"a"#; //~ ERROR E0748
//--- open raw string, mended
const A: &str = r##"a"##;

//--- inner doc after item
fn f() {}
//! About the module.
//~^ ERROR E0753
fn g() {}
//--- inner doc after item, mended
fn f() {}
// About the module.
fn g() {}

//--- open comment
/* a /* b */  //~ ERROR E0758
//--- open comment, mended
/* a /* b */ */

//--- open char
const A: char = 'a\'; //~ ERROR no token starts with U+005C (reverse
//~| ERROR E0762
//--- open char, mended
const A: char = 'a';

//--- open char2
static C: char = '\n; //~ ERROR E0762
//--- open char2, mended
static C: char = '\n';

//--- open byte
const A: u8 = b'a; //~ ERROR E0763
//--- open byte, mended
const A: u8 = b'a';

//--- open string
const A: &str = "a; //~ ERROR E0765
//--- open string, mended
const A: &str = "a";

//--- open byte string
const A: &[u8] = b"a; //~ ERROR E0766
//--- open byte string, mended
const A: &[u8] = b"a";

//--- no digits
const A: u8 = 0x_; //~ ERROR E0768
//--- no digits, mended
const A: u8 = 0x_1;

//--- no binary digits
const A: u8 = 0bu8; //~ ERROR E0768
//--- no binary digits, mended
const A: u8 = 0b0u8;

//--- dotted range pattern
fn f(a: u8) { if let 0...9 = a {} } //~ ERROR E0783
//--- dotted range pattern, mended
fn f(a: u8) { if let 0..=9 = a {} }

//--- tuple variant as struct
enum E {
    A(u8)
}
fn f(E::A { a }: E) {} //~ ERROR E0769
//--- tuple variant as struct, mended
enum E {
    A(u8)
}
fn f(E::A { 0: a }: E) {}

//--- variadic not last
extern "C" { fn f(a: u8, ..., b: u8); } //~ ERROR `...` must be the last parameter
//--- variadic not last, mended
extern "C" { fn f(a: u8, ...); }

//--- variadic pointer not last
type A = unsafe extern "C" fn(u8, ..., u8); //~ ERROR `...` must be the last parameter
//--- variadic pointer not last, mended
type A = unsafe extern "C" fn(u8, ...);

//--- variadic definition
pub unsafe extern "C" fn f(a: u8, _: ...) {} //~ ERROR E0658
//--- variadic definition, mended
pub unsafe extern "C" fn f(a: u8) {}

//--- variadic safe foreign
unsafe extern "C" { safe fn f(a: u8, ...); }

//--- variadic alone
extern "C" { fn f(...); }

//--- safe pointer
type A = safe fn(); //~ ERROR a function pointer type cannot be `safe`
//--- safe pointer, mended
type A = unsafe fn();

//--- const pointer
type A = const fn(); //~ ERROR expected a type, found the keyword `const`
//--- const pointer, mended
type A = fn();

//--- async pointer
type A = async fn(); //~ ERROR expected a type, found `async`
//--- async pointer, mended
type A = fn();

//--- generic pointer
type A = fn<'a>(&'a u8); //~ ERROR expected `(`, found `<`
//--- generic pointer, mended
type A = for<'a> fn(&'a u8);

//--- where equality
fn f<T: Iterator>()
where
    T::Item = u8 //~ ERROR a `where` clause cannot say that types are
{
}
//--- where equality, mended
fn f<T: Iterator>()
where
    T::Item: Copy
{
}

//--- where generics
fn f<T>() where <'a> &'a T: Copy {} //~ ERROR a `where` clause cannot have parameters; is
//--- where generics, mended
fn f<T>()
where
    for<'a> &'a T: Copy
{
}

//--- maybe supertrait
trait T: ?Sized {} //~ ERROR `?` applies only to `Sized`, where a type
//--- maybe supertrait, mended
trait T: Sized {}

//--- maybe in where on other
fn f<T>()
where
    Box<T>: ?Sized //~ ERROR `?` applies only to `Sized`, where a type
{
}
//--- maybe in where on other, mended
fn f<T>()
where
    Box<T>: Sized
{
}

//--- maybe on outer parameter
struct S<T>(Box<T>);
impl<T> S<T> {
    fn f()
    where
        T: ?Sized //~ ERROR `?` applies only to `Sized`, where a type
    {
    }
}
//--- maybe on outer parameter, mended
struct S<T>(Box<T>);
impl<T> S<T> {
    fn f()
    where
        T: Sized
    {
    }
}

//--- maybe lifetime
fn f<'a, T: ?'a>() {} //~ ERROR expected an identifier, found the lifetime
//--- maybe lifetime, mended
fn f<'a, T: 'a>() {}

//--- maybe with binder
fn f<T: for<'a> ?Sized>() {} //~ ERROR a `?` bound cannot have other modifiers
//--- maybe with binder, mended
fn f<T: ?Sized>() {}

//--- maybe other trait
fn f<T: ?Send>() {} //~ ERROR `?` applies only to `Sized`, where a type
//--- maybe other trait, mended
fn f<T: ?Sized>() {}

//--- maybe in associated bound
fn f<T: std::ops::Deref<Target: ?Sized>>() {} //~ ERROR `?` applies only to `Sized`, where a type
//--- maybe in associated bound, mended
fn f<T: std::ops::Deref<Target: Sized>>() {}

//--- maybe on self
trait T where
    Self: ?Sized //~ ERROR `?` applies only to `Sized`, where a type
{
}
//--- maybe on self, mended
trait T where
    Self: Sized
{
}

//--- maybe impl alone
fn f() -> &'static (impl ?Sized) { "" }

//--- nested binders
fn f<T>()
where
    for<'a> T: for<'b> Fn(&'a u8) //~ ERROR E0316
{
}
//--- nested binders, mended
fn f<T>()
where
    for<'a> T: Fn(&'a u8)
{
}

//--- binder type parameter
fn f()
where
    for<T> u8: Copy //~ ERROR E0658
{
}
//--- binder type parameter, mended
fn f()
where
    for<'a> u8: Copy
{
}

//--- lifetime bound is trait
fn f<'a: Copy>() {} //~ ERROR expected `,` or `>`, found `Copy`
//--- lifetime bound is trait, mended
fn f<'a: 'static>() {}

//--- parenthesised lifetime
fn f<'a, T: ('a)>() {} //~ ERROR only a trait bound can be in parentheses
//--- parenthesised lifetime, mended
fn f<'a, T: 'a>() {}

//--- keyword lifetime
fn f<'fn>() {} //~ ERROR a keyword cannot name a lifetime or a label
//--- keyword lifetime, mended
fn f<'r#fn>() {}

//--- keyword label
fn f() { 'loop: loop {} } //~ ERROR a keyword cannot name a lifetime or a label
//--- keyword label, mended
fn f() { 'turn: loop {} }

//--- static label
fn f() { 'static: loop {} } //~ ERROR `'static` cannot be a label
//--- static label, mended
fn f() { 'turn: loop {} }

//--- underscore label
fn f() { '_: loop {} } //~ ERROR `'_` cannot be a label
//--- underscore label, mended
fn f() { '_a: loop {} }

//--- raw self lifetime
fn f<'r#self>() {} //~ ERROR `self` cannot be written with `r#`
//--- raw self lifetime, mended
fn f<'r#a>() {}

//--- raw crate name
fn r#crate() {} //~ ERROR `crate` cannot be written with `r#`
//--- raw crate name, mended
fn r#fn() {}

//--- static underscore
static _: u8 = 0; //~ ERROR expected an identifier, found `_`
//--- static underscore, mended
static A: u8 = 0;

//--- const without type
const A = 0; //~ ERROR a constant or static needs its type written
//--- const without type, mended
const A: u8 = 0;

//--- const mut
const mut A: u8 = 0; //~ ERROR expected an identifier, found the keyword
//--- const mut, mended
const A: u8 = 0;
//--- generic const, mended
const A: u8 = 0;
//--- const where, mended
const A: u8 = 0;

//--- generic static
static A<T>: u8 = 0; //~ ERROR expected `:`, found `<`
//--- generic static, mended
static A: u8 = 0;

//--- foreign const
extern "C" { const A: u8; } //~ ERROR this kind of item cannot be in this `extern`
//--- foreign const, mended
extern "C" { static A: u8; }

//--- non ascii module file
mod é; //~ ERROR E0754
//--- non ascii module file, mended
mod é {}
//--- default free fn, mended
fn f() {}

//--- self not first
struct S; impl S { fn f(a: u8, self) {} } //~ ERROR `self` must be the first parameter
//--- self not first, mended
struct S;
impl S {
    fn f(self, a: u8) {}
}

//--- self in closure
fn f() { let _ = |self: u8| 1; } //~ ERROR E0424
//--- self in closure, mended
fn f() { let _ = |a: u8| 1; }

//--- raw pointer self
struct S; impl S { fn f(*const self) {} } //~ ERROR `self` cannot be passed by raw pointer
//--- raw pointer self, mended
struct S;
impl S {
    fn f(&self) {}
}

//--- impl for dots
trait T {}
impl T for .. {} //~ ERROR expected a type, found `..`
//--- impl for dots, mended
trait T {}
impl T for u8 {}

//--- impl without for
trait T {} impl T  u8 {} //~ ERROR expected `{`, found `u8`
//--- impl without for, mended
trait T {}
impl T for u8 {}

//--- impl non trait
impl &Send for S {} struct S;  //~ ERROR expected a trait, found a type
//--- default field value, mended
struct S {
    a: u8
}
//--- unsafe field, mended
struct S {
    a: u8
}

//--- unnamed field
struct S { _: u8 } //~ ERROR expected an identifier, found `_`
//--- unnamed field, mended
struct S {
    a: u8
}

//--- chained comparison
fn f() -> bool { 1 < 2 == true } //~ ERROR comparisons cannot be chained
//--- chained comparison, mended
fn f() -> bool { (1 < 2) == true }

//--- chained range
fn f() { let _ = 1..2..3; } //~ ERROR expected `;`, found `..`

//--- cast then less
fn f(a: u8) -> bool { a as usize < 3 } //~ ERROR after a type, `<` starts generic arguments
//--- cast then less, mended
fn f(a: u8) -> bool { (a as usize) < 3 }

//--- cast then method
fn f(a: u8) { a as u32.pow(2); } //~ ERROR a cast needs parentheses before `.`
//--- cast then method, mended
fn f(a: u8) { (a as u32).pow(2); }

//--- let else brace
fn f(a: Option<u8>) { let Some(_) = { a } else { return }; }
//~^ ERROR `}` cannot come just before this `else`
//--- let else brace, mended
fn f(a: Option<u8>) { let Some(_) = ({ a }) else { return }; }

//--- let else lazy
fn f(a: bool) { let true = a && a else { return }; }
//~^ ERROR `&&` cannot come just before this `else`
//--- let else lazy, mended
fn f(a: bool) { let true = (a && a) else { return }; }

//--- let else macro brace
fn f() { let [_] = vec!{1}[..] else { return }; }
//--- let else macro brace, mended
fn f() { let [_] = vec![1][..] else { return }; }

//--- let else macro brace2
macro_rules! one { () => { 1 } } fn f() { let 1 = one!{} else { return }; }
//~^ ERROR `}` cannot come just before this `else`
//--- let else macro brace2, mended
macro_rules! one { () => { 1 } } fn f() { let 1 = one!() else { return }; }

//--- let else cast brace
macro_rules! ty { () => { u8 } } fn f() { let 1 = 1 as ty!{} else { return }; }
//~^ ERROR `}` cannot come just before this `else`
//--- let else cast brace, mended
macro_rules! ty { () => { u8 } } fn f() { let 1 = 1 as ty!() else { return }; }

//--- let else if
fn f(a: bool) { let true = a else if a { return } else { return }; }
//~^ ERROR expected `{`, found the keyword `if`
//--- let else if, mended
fn f(a: bool) { let true = a else { return }; }

//--- let else without value
fn f() { let Some(_): Option<u8>  else { return }; }
//~^ ERROR expected `;`, found the keyword `else`
//--- let else without value, mended
fn f() { let Some(_): Option<u8> = None else { return }; }

//--- old let chain
fn f(a: Option<u8>) { if let Some(b) = a && b > 1 {} }
//~^ ERROR `let` in a chain of `&&` needs edition 2024
//--- old let chain, mended
fn f(a: Option<u8>) { if let Some(b) = a {} }

//--- let in or
//@ edition: 2024
fn f(a: Option<u8>) { if let Some(_) = a || true {} }
//~^ ERROR `let` is an expression only in a condition,
//--- let in or, mended
//@ edition: 2024
fn f(a: Option<u8>) {
    if let Some(_) = a
        && true
    {}
}

//--- let in parentheses
//@ edition: 2024
fn f(a: Option<u8>) { if (let Some(_) = a) {} }
//~^ ERROR `let` is an expression only in a condition,
//--- let in parentheses, mended
//@ edition: 2024
fn f(a: Option<u8>) { if let Some(_) = (a) {} }

//--- let in guard
fn f(a: Option<u8>) {
    match 1 {
        _ if let Some(_) = a
            && true => {}
        _ => {}
    }
}

//--- top level or in let
fn f(a: Result<u8, u8>) { let Ok(b) | Err(b) = a; } //~ ERROR alternatives are not allowed here
//--- top level or in let, mended
fn f(a: Result<u8, u8>) { let (Ok(b) | Err(b)) = a; }

//--- top level or in parameter
fn f(Ok(b) | Err(b): Result<u8, u8>) {} //~ ERROR alternatives are not allowed here
//--- top level or in parameter, mended
fn f((Ok(b) | Err(b)): Result<u8, u8>) {}

//--- reference to range
fn f(a: &u8) { if let &0..=9 = a {} } //~ ERROR a range here is ambiguous
//--- reference to range, mended
fn f(a: &u8) { if let &(0..=9) = a {} }

//--- mut on pattern
fn f() { let mut (a, b) = (1, 2); } //~ ERROR `mut` goes directly before the name of each
//--- mut on pattern, mended
fn f() { let (mut a, mut b) = (1, 2); }
//--- mut ref binding, mended
fn f() { let ref mut a = 1; }

//--- two rests
fn f() { let (.., a, ..) = (1, 2, 3); } //~ ERROR `..` can stand only once in a tuple or slice
//--- two rests, mended
fn f() { let (.., a, _) = (1, 2, 3); }

//--- two slice rests
fn f() { let [a @ .., ..] = [1, 2, 3]; } //~ ERROR `..` can stand only once in a tuple or slice
//--- two slice rests, mended
fn f() { let [a @ .., _] = [1, 2, 3]; }

//--- bound rest in tuple
fn f() { let (a @ .., _) = (1, 2, 3); } //~ ERROR `..` is not allowed here
//~| ERROR E0308
//--- bound rest in tuple, mended
fn f() { let (.., _) = (1, 2, 3); }

//--- rest alone
fn f() { let .. = (1, 2); } //~ ERROR `..` is not allowed here
//--- rest alone, mended
fn f() { let (..) = (1, 2); }

//--- rest not last field
struct S { a: u8 } fn f(S { .., a }: S) {} //~ ERROR expected `}`, as `..` must come last, found
//--- rest not last field, mended
struct S {
    a: u8
}
fn f(S { a, .. }: S) {}

//--- parenthesised slice rest
fn f() { let [(..)] = [1, 2]; } //~ ERROR E0527
//~| ERROR E0308
//--- parenthesised slice rest, mended
fn f() { let [..] = [1, 2]; }

//--- arm without body
fn f(a: u8) {
    match a { _  } //~ ERROR this arm has no body
}
//--- arm without body, mended
fn f(a: u8) {
    match a {
        _ => {}
    }
}
//--- never pattern, mended
enum V {}
fn f(a: V) { match a {} }

//--- guard pattern
fn f(a: u8) { match a { (b if b > 1) => {} _ => {} } }
//~^ ERROR expected `,` or the end of the list, found
//--- guard pattern, mended
fn f(a: u8) {
    match a {
        b if b > 1 => {}
        _ => {}
    }
}

//--- const block pattern
fn f(a: u8) { match a { const { 1 } => {} _ => {} } }
//~^ ERROR expected a pattern, found the keyword
//--- const block pattern, mended
fn f(a: u8) {
    match a {
        1 => {}
        _ => {}
    }
}
//--- postfix match, mended
fn f(a: u8) {
    match a {
        _ => {}
    }
}

//--- struct literal in condition
#[derive(PartialEq)]
struct S {}
fn f(a: S) {
    if a == S {} //~ ERROR E0423
    {}
}
//--- struct literal in condition, mended
#[derive(PartialEq)]
struct S {}
fn f(a: S) { if a == (S {}) {} }

//--- base with comma
struct S { a: u8 } fn f(s: S) -> S { S { ..s, } }
//~^ ERROR `..value` comes last, with no `,` after it
//--- base with comma, mended
struct S {
    a: u8
}
fn f(s: S) -> S { S { ..s } }

//--- base missing
struct S {
    a: u8
}
fn f(s: S) -> S { S { .. } } //~ ERROR E0797
//--- base missing, mended
struct S {
    a: u8
}
fn f(s: S) -> S { S { ..s } }

//--- tuple index suffix
fn f(a: (u8,)) -> u8 { a.0u8 } //~ ERROR expected a field or method name, found `0u8`
//--- tuple index suffix, mended
fn f(a: (u8,)) -> u8 { a.0 }

//--- tuple index usize suffix
fn f(a: (u8,)) -> u8 { a.0usize } //~ ERROR expected a field or method name, found
//--- tuple index usize suffix, mended
fn f(a: (u8,)) -> u8 { a.0 }

//--- tuple index leading zero
fn f(a: (u8,)) -> u8 { a.00 } //~ ERROR E0609
//--- tuple index leading zero, mended
fn f(a: (u8,)) -> u8 { a.0 }

//--- field turbofish
struct S { a: u8 } fn f(s: S) { s.a::<u8>; } //~ ERROR a field cannot have generic arguments
//--- field turbofish, mended
struct S {
    a: u8
}
fn f(s: S) { s.a; }

//--- attribute on expression
fn f() -> u8 {
    let a = #[allow(unused)] //~ ERROR E0658
    1;
    a
}
//--- attribute on expression, mended
fn f() -> u8 {
    let a = 1;
    a
}

//--- attribute on binary operand
fn f() {
    #[allow(unused)] //~ ERROR E0658
    1 + 2;
}
//--- attribute on binary operand, mended
fn f() {
    #[allow(unused)]
    (1 + 2);
}

//--- attribute on else
fn f() { if true {} else #[allow(unused)] {} } //~ ERROR this block cannot have attributes
//--- attribute on else, mended
fn f() {
    if true {
    } else {
    }
}
//--- attribute on where, mended
fn f<T>()
where
    T: Copy
{
}

//--- attribute on type
fn f(_: #[allow(unused)] u8) {} //~ ERROR expected a type, found `#`
//--- attribute on type, mended
fn f(_: u8) {}

//--- attribute on argument type
fn f(_: Vec<#[allow(unused)] u8>) {} //~ ERROR expected a type, found `#`
//--- attribute on argument type, mended
fn f(_: Vec<u8>) {}

//--- inner attribute in if
fn f() { if true { #![allow(unused)] } } //~ ERROR this block cannot have inner attributes
//--- inner attribute in if, mended
fn f() { if true {} }

//--- inner attribute after outer
fn f() { #[allow(unused)] #![allow(unused)] let a = 1; }
//~^ ERROR an inner attribute must come first in what
//--- inner attribute after outer, mended
fn f() {
    #[allow(unused)]
    let a = 1;
}

//--- inner attribute in struct
struct S { #![allow(unused)] a: u8 } //~ ERROR an inner attribute must come first in what
//--- inner attribute in struct, mended
struct S {
    a: u8
}

//--- trailing generic attribute
fn f<T, #[allow(unused)]>() {} //~ ERROR expected a generic parameter after this
//--- trailing generic attribute, mended
fn f<T>() {}
//--- cfg removes tail, mended
fn f() { let _ = 1; }

//--- visibility on macro rules
pub macro_rules! m { () => {} } //~ ERROR `macro_rules!` takes no visibility; export
//--- visibility on macro rules, mended
 macro_rules! m { () => {} }

//--- visibility on macro call
macro_rules! m { () => {} } pub m!(); //~ ERROR a macro call cannot have a visibility
//--- visibility on macro call, mended
macro_rules! m { () => {} }  m!();

//--- macro path arguments
fn f() { println::<u8>!(); } //~ ERROR a macro's path cannot have generic arguments
//--- macro path arguments, mended
fn f() {
    println!();
}

//--- use path arguments
use std::vec::Vec::<u8>; //~ ERROR this path cannot have generic arguments
//--- use path arguments, mended
use std::vec::Vec;

//--- const argument expression
struct S<const N: usize>; type A = S<1 + 2>; //~ ERROR expected `,` or `>`, found `+`
//--- const argument expression, mended
struct S<const N: usize>;
type A = S<{ 1 + 2 }>;

//--- constraint before argument
trait T<A> {
    type B;
}
fn f(_: &dyn T<B = u8, u8>) {} //~ ERROR generic arguments must come before
//--- constraint before argument, mended
trait T<A> {
    type B;
}
fn f(_: &dyn T<u8, B = u8>) {}
//--- associated const equality, mended
trait T {
    const N: u8;
}
fn f<A: T>() {}
//--- return type notation, mended
trait T {
    fn m() -> impl Sized;
}
fn f<A: T>() {}

//--- impl in qualified path
fn f(_: <impl Iterator as Iterator>::Item) {} //~ ERROR E0562
//--- impl in qualified path, mended
fn f(_: <std::ops::Range<u8> as Iterator>::Item) {}

//--- impl in path prefix
fn f(_: <std::vec::IntoIter<impl Sized> as Iterator>::Item) {} //~ ERROR E0562
//--- impl in path prefix, mended
fn f(_: <std::vec::IntoIter<u8> as Iterator>::Item) {}

//--- dyn without bounds
type A = Box<dyn >; //~ ERROR E0224
//--- dyn without bounds, mended
type A = Box<dyn Send>;

//--- ambiguous plus
fn f() -> &'static impl Send + Sync { &1 } //~ ERROR a `+` here is ambiguous; put parentheses
//--- ambiguous plus, mended
fn f() -> &'static (impl Send + Sync) { &1 }

//--- ambiguous plus in output
fn f() -> impl Fn() -> impl Send + Sync { || 1 } //~ ERROR a `+` here is ambiguous; put parentheses
//~| ERROR E0562
//--- ambiguous plus in output, mended
fn f() -> impl Fn() -> u8 { || 1 }

//--- use bound in argument
fn f(_: impl Sized + use<>) {} //~ ERROR `use<..>` has no meaning in a parameter's
//--- use bound in argument, mended
fn f(_: impl Sized) {}

//--- use bound order
fn f<'a, T>(_: &'a T) -> impl Sized + use<T, 'a> {} //~ ERROR lifetimes come first in `use<..>`
//--- use bound order, mended
fn f<'a, T>(_: &'a T) -> impl Sized + use<'a, T> {}

//--- use bound repeats
fn f<T>() -> impl Sized + use<T, T> {} //~ ERROR `T` is listed twice in `use<..>`
//--- use bound repeats, mended
fn f<T>() -> impl Sized + use<T> {}

//--- use bound static
fn f() -> impl Sized + use<'static> {} //~ ERROR `use<..>` lists parameters, not `'static`
//--- use bound static, mended
fn f() -> impl Sized + use<> {}

//--- use bound omits type
fn f<T>() -> impl Sized + use<> {} //~ ERROR `use<..>` must list the parameter `T`
//--- use bound omits type, mended
fn f<T>() -> impl Sized + use<T> {}

//--- static closure
fn f() { let _ = static || 1; } //~ ERROR E0658
//--- static closure, mended
fn f() { let _ = move || 1; }
//--- const closure, mended
fn f() { let _ = || 1; }
//--- use closure, mended
fn f() { let _ = move || 1; }
//--- gen block, mended
//@ edition: 2024
fn f() { let _ = async {}; }
//--- gen fn, mended
//@ edition: 2024
async fn f() {}

//--- reserved prefix
macro_rules! m { ($($t:tt)*) => {} } m!(a"b");
//~^ ERROR `a` is not a known prefix; put a space after
//--- reserved prefix, mended
macro_rules! m { ($($t:tt)*) => {} } m!(a "b");

//--- guarded string
//@ edition: 2024
macro_rules! m { ($($t:tt)*) => {} } m!(#"b"); //~ ERROR `##` and `#"` are reserved since edition
//--- guarded string, mended
//@ edition: 2024
macro_rules! m { ($($t:tt)*) => {} } m!(# "b");

//--- string suffix on abi
extern "C"x fn f() {} //~ ERROR an ABI is named by a string
//--- string suffix on abi, mended
extern "C" fn f() {}

//--- byte string abi
extern b"C" fn f() {} //~ ERROR an ABI is named by a string
//--- byte string abi, mended
extern r"C" fn f() {}

//--- extern crate self
extern crate self; //~ ERROR an import of `self` needs a name
//--- extern crate self, mended
extern crate self as me;

//--- extern crate dashes
extern crate proc-macro; //~ ERROR in a crate's name, each `-` is written `_`
//--- extern crate dashes, mended
extern crate core;

//--- auto trait removed
#[cfg(any())]
auto trait T {}
//--- pin reference, mended
fn f(_: &mut u8) {}
//--- unsafe binder, mended
fn f(_: &u8) {}
//--- for await, mended
async fn f() { for _ in 0..1 {} }

//--- labelled if
fn f() { 'a: if true {} } //~ ERROR expected a loop or a block after the label,
//--- labelled if, mended
fn f() { 'a: {} }

//--- labelled unsafe
fn f() { 'a: unsafe {} } //~ ERROR expected a loop or a block after the label,
//--- labelled unsafe, mended
fn f() { 'a: {} }

//--- closure return without block
fn f() { let _ = || -> u8 1; } //~ ERROR expected `{`, as this closure has a return
//--- closure return without block, mended
fn f() { let _ = || -> u8 { 1 }; }

//--- fn sugar named
fn f(_: impl Fn(a: u8)) {} //~ ERROR expected `,` or the end of the list, found
//--- fn sugar named, mended
fn f(_: impl Fn(u8)) {}
//--- delegation, mended
fn g() {}
mod m {
    use super::g;
}

//--- trait alias where
trait A = Send; //~ ERROR E0658
//--- trait alias where, mended
trait A: Send {}

//--- late where on associated
trait T {
    type A<U>
    where
        U: Copy;
}
impl T for u8 {
    type A<U>
    where
        U: Copy
    = u8;
}

//--- tuple where before fields
struct S<T> //~ ERROR E0392
where
    T: Copy(T); //~ ERROR E0658
    //~| ERROR E0107
    //~| ERROR E0220
//--- tuple where before fields, mended
struct S<T>(T)
where
    T: Copy;

//--- enum nested struct
enum E { struct A {} } //~ ERROR expected an identifier, found the keyword
//--- enum nested struct, mended
enum E {
    A {}
}

//--- removed let chain
#[cfg(any())] fn f() { if let 1 = 1 && true {} }
//~^ ERROR `let` in a chain of `&&` needs edition 2024
//--- removed let chain, mended
#[cfg(any())]
fn f() { if let 1 = 1 {} }
//--- removed default field, mended
#[cfg(any())]
struct S {
    a: u8
}

//--- removed bad literal
#[cfg(any())]
const A: u8 = 1u7;
//--- removed negative bound, mended
#[cfg(any())]
fn f<T: ?Sized>() {}
//--- removed const block item, mended
#[cfg(any())]
const _: () = {};

//--- removed variadic without pattern
#[cfg(any())] unsafe extern "C" fn f(a: u8, ...) {}
//--- removed variadic without pattern, mended
#[cfg(any())] unsafe extern "C" fn f(a: u8, _: ...) {}
//--- removed generic const, mended
#[cfg(any())]
const A: u8 = 0;
//--- removed gen block, mended
//@ edition: 2024
#[cfg(any())]
fn f() { async {}; }

//--- removed box pattern
#[cfg(any())]
fn f(box a: Box<u8>) {}

//--- binder in dyn bounds
type A = dyn for<'a: 'static> Fn(&'a u8); //~ ERROR a lifetime in `for<...>` cannot have bounds
//--- binder in dyn bounds, mended
type A = dyn for<'a> Fn(&'a u8);

//--- binder empty bounds
type A = for<'a:> fn(&'a u8);

//--- default on fn parameter
fn f<T = u8>() {} //~ ERROR invalid_type_param_default
//--- default on fn parameter, mended
fn f<T>() {}

//--- default on impl parameter
struct S<const N: u8>;
impl<const N: u8 = 1> S<N> {} //~ ERROR a parameter can have a default only on a
//--- default on impl parameter, mended
struct S<const N: u8>;
impl<const N: u8> S<N> {}

//--- default on gat parameter
trait T {
    type A<U = u8>; //~ ERROR a parameter can have a default only on a
}
//--- default on gat parameter, mended
trait T {
    type A<U>;
}

//--- self type parameter
struct S<Self>(u8); //~ ERROR expected an identifier, found the keyword

//--- unsafe static
unsafe static A: u8 = 0; //~ ERROR only a static in an `extern` block can be
//--- unsafe static, mended
static A: u8 = 0;

//--- unsafe extern crate
unsafe extern crate core; //~ ERROR expected `{`, found the keyword `crate`
//--- unsafe extern crate, mended
extern crate core;
//--- custom abi, mended
extern "C" fn f() {}
//--- vectorcall abi, mended
extern "win64" fn f() {}
//--- interrupt abi, mended
type A = extern "sysv64" fn();

//--- stdcall block
extern "stdcall" {} //~ ERROR E0570
//--- stdcall block, mended
extern "cdecl" {}
