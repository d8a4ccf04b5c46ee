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

//--- generic const
const A<T>: u8 = 0; //~ ERROR E0658
//--- generic const, mended
const A: u8 = 0;

//--- const where
const A: u8 = 0 where u8: Copy; //~ ERROR E0658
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

//--- default free fn
default fn f() {} //~ ERROR only an item of a trait's impl can be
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

//--- default field value
struct S { a: u8 = 1 } //~ ERROR E0658
//--- default field value, mended
struct S {
    a: u8
}

//--- unsafe field
struct S {
    unsafe a: u8 //~ ERROR E0658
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

//--- mut ref binding
fn f() { let mut ref a = 1; } //~ ERROR E0658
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

//--- never pattern
enum V {}
fn f(a: V) {
    match a { ! } //~ ERROR E0658
}
//--- never pattern, mended
enum V {}
fn f(a: V) { match a {} }

//--- guard pattern
fn f(a: u8) { match a { (b if b > 1) => {} _ => {} } }
//~^ ERROR an arm's guard goes after the parentheses
//~| ERROR E0658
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

//--- postfix match
fn f(a: u8) {
    a.match { //~ ERROR E0658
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

//--- attribute on where
fn f<T>()
where
    #[cfg(all())] //~ ERROR E0658
    T: Copy
{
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

//--- cfg removes tail
fn f() {
    let _ = #[cfg(any())] //~ ERROR E0658
    //~| ERROR `cfg` cannot remove an expression in this
    1;
}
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

//--- return type notation
trait T {
    fn m() -> impl Sized;
}
fn f<A: T<m(..): Send>>() {} //~ ERROR E0658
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

//--- const closure
fn f() { let _ = const || 1; } //~ ERROR E0658
//--- const closure, mended
fn f() { let _ = || 1; }

//--- use closure
fn f() { let _ = use || 1; } //~ ERROR E0658
//--- use closure, mended
fn f() { let _ = move || 1; }

//--- gen block
//@ edition: 2024
fn f() { let _ = gen {}; } //~ ERROR E0658
//--- gen block, mended
//@ edition: 2024
fn f() { let _ = async {}; }

//--- gen fn
//@ edition: 2024
gen fn f() {} //~ ERROR E0658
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

//--- pin reference
fn f(_: &pin mut u8) {} //~ ERROR E0658
//--- pin reference, mended
fn f(_: &mut u8) {}

//--- unsafe binder
fn f(_: unsafe<'a> &'a u8) {} //~ ERROR E0658
//--- unsafe binder, mended
fn f(_: &u8) {}

//--- for await
async fn f() { for await _ in 0..1 {} } //~ ERROR E0658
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

//--- removed default field
#[cfg(any())]
struct S { a: u8 = 1 } //~ ERROR E0658
//--- removed default field, mended
#[cfg(any())]
struct S {
    a: u8
}

//--- removed bad literal
#[cfg(any())]
const A: u8 = 1u7;

//--- removed negative bound
#[cfg(any())]
fn f<T: !Sized>() {} //~ ERROR negative bounds are not supported
//--- removed negative bound, mended
#[cfg(any())]
fn f<T: ?Sized>() {}

//--- removed const block item
#[cfg(any())]
const {} //~ ERROR E0658
//--- removed const block item, mended
#[cfg(any())]
const _: () = {};

//--- removed variadic without pattern
#[cfg(any())] unsafe extern "C" fn f(a: u8, ...) {}
//--- removed variadic without pattern, mended
#[cfg(any())] unsafe extern "C" fn f(a: u8, _: ...) {}

//--- removed generic const
#[cfg(any())]
const A<T>: u8 = 0; //~ ERROR E0658
//--- removed generic const, mended
#[cfg(any())]
const A: u8 = 0;

//--- removed gen block
//@ edition: 2024
#[cfg(any())]
fn f() { gen {}; } //~ ERROR E0658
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

//--- custom abi
unsafe extern "custom" { fn f(); } //~ ERROR E0658
//--- custom abi, mended
extern "C" fn f() {}

//--- vectorcall abi
extern "vectorcall" fn f() {} //~ ERROR E0658
//--- vectorcall abi, mended
extern "win64" fn f() {}

//--- interrupt abi
type A = extern "x86-interrupt" fn(); //~ ERROR E0658
//--- interrupt abi, mended
type A = extern "sysv64" fn();

//--- stdcall block
extern "stdcall" {} //~ ERROR E0570
//--- stdcall block, mended
extern "cdecl" {}
//--- lifetime then quote, mended
fn f() { macro_rules! m { ($($t:tt)*) => {} } m!('r#a 'b); }

//--- leading pipes
fn f(a: u8) { match a { || 1 => {} _ => {} } } //~ ERROR expected a pattern, found `||`
//--- leading pipes, mended
fn f(a: u8) { match a { | 1 => {} _ => {} } }

//--- double pipe in pattern
fn f(a: u8) { match a { 1 || 2 => {} _ => {} } } //~ ERROR expected `=>`, found `||`
//--- double pipe in pattern, mended
fn f(a: u8) {
    match a {
        1 | 2 => {}
        _ => {}
    }
}

//--- leading pipe in closure
fn f() { let _ = || a: u8| 1; } //~ ERROR expected `;`, found `:`
//--- leading pipe in closure, mended
fn f() { let _ = |(| a): u8| 1; }

//--- mut mut
fn f() { let mut mut a = 1; } //~ ERROR expected an identifier, found the keyword
//--- mut mut, mended
fn f() { let mut a = 1; }

//--- lifetime in borrow
fn f() { let _ = &'static 1; } //~ ERROR only a reference's type has a lifetime, not
//--- lifetime in borrow, mended
fn f() { let _ = &1; }

//--- lifetime in pattern
fn f() { let &'static a = &1; } //~ ERROR expected a pattern, found the lifetime
//--- lifetime in pattern, mended
fn f() { let &a = &1; }

//--- lifetime in pointer
type A = *'static const u8; //~ ERROR a raw pointer is `*const` or `*mut`
//~| ERROR expected a type, found the lifetime
//--- lifetime in pointer, mended
type A = *const u8;

//--- mut before lifetime
type A = &mut 'static u8; //~ ERROR expected a type, found the lifetime
//--- mut before lifetime, mended
type A = &'static mut u8;

//--- dyn dyn
type A = dyn dyn Send; //~ ERROR expected `;`, found `dyn`
//--- dyn dyn, mended
type A = dyn Send;

//--- impl dyn
fn f(_: impl dyn Send) {} //~ ERROR expected `,` or the end of the list, found
//--- impl dyn, mended
fn f(_: impl Send) {}

//--- impl impl
trait T {} impl impl T for u8 {} //~ ERROR expected a trait, found a type
//--- impl impl, mended
trait T {}
impl T for u8 {}

//--- impl dyn trait
trait T {} impl dyn T for u8 {} //~ ERROR expected a trait, found a type
//--- impl dyn trait, mended
trait T {}
impl T for u8 {}

//--- impl parenthesised trait
trait T {} impl (T) for u8 {} //~ ERROR expected a trait, found a type
//--- impl parenthesised trait, mended
trait T {}
impl T for u8 {}

//--- impl higher ranked trait
trait T<'a> {} impl for<'a> T<'a> for u8 {} //~ ERROR expected a trait, found a type
//--- impl higher ranked trait, mended
trait T<'a> {}
impl<'a> T<'a> for u8 {}

//--- impl macro trait
trait T {} macro_rules! m { () => { T } } impl m!() for u8 {}
//~^ ERROR expected a trait, found a type
//--- impl macro trait, mended
trait T {} macro_rules! m { () => { T } } impl T for u8 {}

//--- impl maybe trait
trait T {} impl ?T for u8 {} //~ ERROR expected a trait, found a type
//--- impl maybe trait, mended
trait T {}
impl T for u8 {}

//--- double parenthesised bound
fn f<T: ((Send))>() {} //~ ERROR a bound can have only one pair of
//--- double parenthesised bound, mended
fn f<T: (Send)>() {}

//--- parenthesised use bound
fn f() -> impl Sized + (use<>) {} //~ ERROR only a trait bound can be in parentheses
//--- parenthesised use bound, mended
fn f() -> impl Sized + use<> {}

//--- parenthesised sum then plus
type A = Box<(dyn Send) + Sync>; //~ ERROR E0178
//--- parenthesised sum then plus, mended
type A = Box<dyn Send + Sync>;

//--- bare sum in parentheses
//@ edition: 2015
type A = Box<(Send + Sync) + Unpin>; //~ ERROR E0178
//--- bare sum in parentheses, mended
//@ edition: 2015
type A = Box<(Send) + Sync + Unpin>;

//--- bare trailing plus in parentheses
//@ edition: 2015
type A = Box<(Send +) + Sync>; //~ ERROR E0178
//--- bare trailing plus in parentheses, mended
//@ edition: 2015
type A = Box<(Send) + Sync>;

//--- bare lifetime as type
//@ edition: 2015
type A = Box<'static +>; //~ ERROR E0224
//--- bare lifetime as type, mended
//@ edition: 2015
type A = Box<Send + 'static>;

//--- maybe in impl supertrait
trait T {
    type A: ?Sized + ?Sized; //~ ERROR E0203
}
//--- maybe in impl supertrait, mended
trait T {
    type A: ?Sized;
}

//--- empty where on variant
enum E { A where } //~ ERROR expected `,` or the end of the list, found
//--- empty where on variant, mended
enum E {
    A
}

//--- struct trailing semicolon
struct S {}; //~ ERROR expected an item, found `;`
//--- struct trailing semicolon, mended
struct S {}

//--- semicolon in trait
trait T { fn f() {}; } //~ ERROR expected an item, found `;`
//--- semicolon in trait, mended
trait T {
    fn f() {}
}

//--- semicolon in extern
extern "C" { ; } //~ ERROR expected an item, found `;`
//--- semicolon in extern, mended
extern "C" {  }

//--- impl without braces
struct S; impl S; //~ ERROR expected `{`, found `;`
//--- impl without braces, mended
struct S;
impl S {}

//--- static in trait
trait T { static A: u8; } //~ ERROR this kind of item cannot be in this trait
//--- static in trait, mended
trait T {
    const A: u8;
}

//--- macro rules in impl
struct S; impl S { macro_rules! m { () => {} } } //~ ERROR this kind of item cannot be in this impl
//--- macro rules in impl, mended
struct S;
impl S {}

//--- macro rules with bang
macro_rules! m! { () => {} } //~ ERROR expected `(` or `[` or `{`, found `!`
//--- macro rules with bang, mended
macro_rules! m { () => {} }

//--- macro named macro rules
macro_rules! macro_rules { () => {} }

//--- qualifier order
unsafe const fn f() {} //~ ERROR expected `fn`, found the keyword `const`
//--- qualifier order, mended
const unsafe fn f() {}

//--- qualifier twice
const const fn f() {} //~ ERROR expected `fn`, found the keyword `const`
//--- qualifier twice, mended
const fn f() {}

//--- extern before unsafe
extern "C" unsafe fn f() {} //~ ERROR expected `fn`, found the keyword `unsafe`
//--- extern before unsafe, mended
unsafe extern "C" fn f() {}

//--- async extern block
async extern "C" {} //~ ERROR expected an item, found `async`
//--- async extern block, mended
 extern "C" {}

//--- const extern block
const extern "C" {} //~ ERROR expected an identifier, found the keyword
//--- const extern block, mended
unsafe extern "C" {}

//--- safe extern block
safe extern "C" {} //~ ERROR expected `extern`, found `safe`
//--- safe extern block, mended
unsafe extern "C" {}

//--- safe trait
safe trait T {} //~ ERROR expected `trait`, found `safe`
//--- safe trait, mended
unsafe trait T {}

//--- auto impl
struct S; auto impl S {} //~ ERROR expected `impl`, found `auto`
//--- auto impl, mended
struct S;
impl S {}

//--- const inherent impl
struct S;
const impl S {} //~ ERROR E0658
//--- const inherent impl, mended
struct S;
impl S {}

//--- unsafe variadic async
async unsafe extern "C" fn f(a: u8, _: ...) {} //~ ERROR E0658
//--- unsafe variadic async, mended
 unsafe extern "C" fn f(a: u8) {}

//--- variadic in trait
trait T { unsafe extern "C" fn f(a: u8, _: ...); } //~ ERROR E0658
//--- variadic in trait, mended
trait T { unsafe extern "C" fn f(a: u8); }

//--- variadic rust pointer
type A = fn(u8, ...); //~ ERROR E0045
//--- variadic rust pointer, mended
type A = extern "C" fn(u8, ...);

//--- variadic rust block
extern "Rust" {
    fn f(a: u8, ...); //~ ERROR E0045
}
//--- variadic rust block, mended
extern "C" { fn f(a: u8, ...); }

//--- variadic pattern foreign
extern "C" { fn f(a: u8, (a, b): ...); } //~ ERROR E0130
//--- variadic pattern foreign, mended
extern "C" { fn f(a: u8, b: ...); }

//--- variadic pointer pattern
type A = extern "C" fn(u8, mut b: ...); //~ ERROR E0561
//--- variadic pointer pattern, mended
type A = extern "C" fn(u8, b: ...);

//--- self in foreign
extern "C" { fn f(self); } //~ ERROR only an associated function can take `self`
//--- self in foreign, mended
extern "C" { fn f(); }

//--- self by reference in pointer
type A = fn(&self); //~ ERROR only an associated function can take `self`
//--- self by reference in pointer, mended
type A = fn(&u8);

//--- ref self
struct S; impl S { fn f(ref self) {} } //~ ERROR expected an identifier, found the keyword
//--- ref self, mended
struct S;
impl S {
    fn f(mut self) {}
}

//--- self with reference and type
struct S; impl S { fn f(&self: &S) {} } //~ ERROR expected `,` or the end of the list, found
//--- self with reference and type, mended
struct S;
impl S {
    fn f(self: &S) {}
}

//--- let self
fn f() { let self = 1; } //~ ERROR E0424
//--- let self, mended
fn f() { let this = 1; }

//--- let capital self
fn f() { let Self = 1; } //~ ERROR E0531
//--- let capital self, mended
fn f() { let this = 1; }

//--- let crate
fn f() { let crate = 1; } //~ ERROR E0532
//--- let crate, mended
fn f() { let this = 1; }

//--- field named self
struct S { self: u8 } //~ ERROR expected an identifier, found the keyword
//--- field named self, mended
struct S {
    this: u8
}

//--- method named self
struct S;
fn f() { S.self(); } //~ ERROR E0599
//--- method named self, mended
struct S;
fn f() { S; }

//--- numbered field in hex
struct S(u8);
fn f() -> S { S { 0x0: 1 } } //~ ERROR E0560
//--- numbered field in hex, mended
struct S(u8);
fn f() -> S { S { 0: 1 } }

//--- numbered field underscore
fn f(a: (u8, u8)) -> u8 { a.0_1 } //~ ERROR E0609
//--- numbered field underscore, mended
fn f(a: (u8, u8)) -> u8 { a.1 }

//--- float exponent index
fn f(a: (u8, u8)) -> u8 { a.1e0 } //~ ERROR E0609
//--- float exponent index, mended
fn f(a: (u8, u8)) -> u8 { a.1 }

//--- float without integer
const A: f32 = .5; //~ ERROR expected an expression, found `.`
//--- float without integer, mended
const A: f32 = 0.5;

//--- hex float
const A: f32 = 0x1.5; //~ ERROR a float cannot be written in hex
//--- hex float, mended
const A: f32 = 1.5;

//--- binary float suffix
const A: f32 = 0b1f32; //~ ERROR a float cannot be written in binary
//--- binary float suffix, mended
const A: f32 = 1f32;

//--- empty exponent
const A: f32 = 1e_; //~ ERROR this exponent has no digits
//--- empty exponent, mended
const A: f32 = 1e_1;

//--- octal digit
const A: u8 = 0o8; //~ ERROR `8` is not a digit in base 8
//--- octal digit, mended
const A: u8 = 0o7;

//--- huge integer
const A: u128 = 340282366920938463463374607431768211456;
//~^ ERROR this integer is too large for any type
//--- huge integer, mended
const A: u128 = 340282366920938463463374607431768211455;

//--- capital prefix
const A: u8 = 0X1; //~ ERROR `X1` is not a suffix for a number
//--- capital prefix, mended
const A: u8 = 0x1;

//--- char suffix
const A: char = 'a'u8; //~ ERROR a char literal takes no suffix
//--- char suffix, mended
const A: char = 'a';
//--- underscore suffix, mended
macro_rules! m { ($t:tt) => {} } m!("a"b);

//--- surrogate escape
const A: char = '\u{D800}'; //~ ERROR `\u{D800}` is not a Unicode scalar value
//--- surrogate escape, mended
const A: char = '\u{D7FF}';

//--- overlong escape
const A: char = '\u{0000041}'; //~ ERROR `\u` takes one to six hexadecimal digits in
//--- overlong escape, mended
const A: char = '\u{000041}';

//--- escape leading underscore
const A: char = '\u{_41}'; //~ ERROR `\u` takes one to six hexadecimal digits in
//--- escape leading underscore, mended
const A: char = '\u{41}';

//--- high hex escape
const A: &str = "\x80"; //~ ERROR in text, `\x` goes up to `\x7f`
//--- high hex escape, mended
const A: &str = "\x7f";

//--- unicode in bytes
const A: &[u8] = b"\u{41}"; //~ ERROR a byte literal cannot hold a Unicode escape
//--- unicode in bytes, mended
const A: &[u8] = b"\x41";

//--- non ascii raw bytes
const A: &[u8] = br"é"; //~ ERROR a byte literal holds only ASCII; use `\x`
//--- non ascii raw bytes, mended
const A: &[u8] = br"e";

//--- nul in c string
const A: &std::ffi::CStr = c"a\x00"; //~ ERROR a C string cannot hold a NUL character
//--- nul in c string, mended
const A: &std::ffi::CStr = c"a\x01";

//--- bad literal in macro input
macro_rules! m { ($t:tt) => {} } m!('ab'); //~ ERROR a character literal holds exactly one
//--- bad literal in macro input, mended
macro_rules! m { ($t:tt) => {} } m!('a');

//--- bad suffix in macro literal
macro_rules! m { ($t:literal) => {} } m!(1u7);

//--- lifetime with digit
fn f<'1>() {} //~ ERROR a lifetime cannot start with a digit
//--- lifetime with digit, mended
fn f<'a>() {}

//--- emoji identifier
fn 🦀() {} //~ ERROR a name cannot hold an emoji, as `🦀` does
//--- emoji identifier, mended
fn crab() {}

//--- leading plus
const A: i8 = +1; //~ ERROR expected an expression, found `+`
//--- leading plus, mended
const A: i8 = -1;

//--- increment
fn f(mut a: u8) { a++; } //~ ERROR expected an expression, found `+`
//--- increment, mended
fn f(mut a: u8) { a += 1; }

//--- less minus
fn f(a: i8) -> bool { a<-1 } //~ ERROR expected `;`, found `<-`
//--- less minus, mended
fn f(a: i8) -> bool { a < -1 }

//--- array with braces
const A: [u8; 2] = { 1, 2 }; //~ ERROR this is a block, not an array
//--- array with braces, mended
const A: [u8; 2] = [1, 2];

//--- type ascription
fn f() { let a = 1: u8; } //~ ERROR expected `;`, found `:`
//--- type ascription, mended
fn f() { let a = 1; }
//--- compound let, mended
fn f() { let a: u8 = 1; }

//--- else without block
fn f() -> u8 { if true { 1 } else 2 } //~ ERROR expected `{`, found `2`
//--- else without block, mended
fn f() -> u8 {
    if true {
        1
    } else {
        2
    }
}

//--- loop else
fn f() { while false {} else {} } //~ ERROR expected an expression, found the keyword
//--- loop else, mended
fn f() { while false {} }

//--- block then operator
fn f() -> u8 { { 1 } + 1 } //~ ERROR expected an expression, found `+`
//~| ERROR E0308
//--- block then operator, mended
fn f() -> u8 { ({ 1 }) + 1 }
//--- match then cast, mended
fn f() -> u8 {
    (match 1 {
        a => a
    }) as u8
}

//--- attribute on if block
fn f() { if true #[allow(unused)] {} } //~ ERROR this block cannot have attributes
//--- attribute on if block, mended
fn f() { if true {} }

//--- attribute on range
fn f() {
    #[allow(unused)] //~ ERROR E0658
    1..2;
}
//--- attribute on range, mended
fn f() {
    #[allow(unused)]
    (1..2);
}

//--- attribute on method receiver
fn f() {
    let _ = #[allow(unused)] //~ ERROR E0658
    1u8.count_ones();
}
//--- attribute on method receiver, mended
fn f() { let _ = 1u8.count_ones(); }

//--- attribute on receiver in array
fn f() {
    let _ = [
        #[allow(unused)]
        1u8.count_ones()
    ];
}

//--- attribute on operand in call
fn f() {
    drop(
        #[allow(unused)] //~ ERROR E0658
        1 + 2
    );
}
//--- attribute on operand in call, mended
fn f() {
    drop(
        #[allow(unused)]
        (1 + 2)
    );
}

//--- attribute on arm body
fn f() { match 1 { _ => #[allow(unused)] () } } //~ ERROR E0658
//--- attribute on arm body, mended
fn f() {
    match 1 {
        _ => ()
    }
}

//--- attribute on field value
struct S {
    a: u8
}
fn f() -> S {
    S {
        a: #[allow(unused)] //~ ERROR E0658
        1
    }
}
//--- attribute on field value, mended
struct S {
    a: u8
}
fn f() -> S {
    S {
        #[allow(unused)]
        a: 1
    }
}

//--- attribute on closure body
fn f() { let _ = || #[allow(unused)] 1; } //~ ERROR E0658
//--- attribute on closure body, mended
fn f() { let _ = || 1; }

//--- attribute on base
struct S { a: u8 } fn f(s: S) -> S { S { #[allow(unused)] ..s } }
//~^ ERROR expected an identifier, found `..`
//--- attribute on base, mended
struct S {
    a: u8
}
fn f(s: S) -> S { S { ..s } }

//--- attribute on pattern rest
struct S { a: u8 } fn f(S { #[allow(unused)] .. }: S) {}
//~^ ERROR expected an identifier, found `..`

//--- attribute on empty statement
fn f() { #[allow(unused)] ; } //~ ERROR expected a statement after this attribute
//--- attribute on empty statement, mended
fn f() {
    #[allow(unused)]
    ();
}

//--- attribute at block end
fn f() { (); #[allow(unused)] } //~ ERROR expected a statement after this attribute
//--- attribute at block end, mended
fn f() { (); }

//--- inner attribute in operand block
fn f() {
    let _ = {
        #![allow(unused)] //~ ERROR E0658
        1
    };
}
//--- inner attribute in operand block, mended
fn f() { let _ = { 1 }; }

//--- inner attribute in operand match
fn f() {
    let _ = match 1 {
        #![allow(unused)] //~ ERROR E0658
        a => a
    };
}
//--- inner attribute in operand match, mended
fn f() {
    let _ = match 1 {
        a => a
    };
}

//--- inner attribute in closure
fn f() { let _ = || { #![allow(unused)] 1 }; } //~ ERROR E0658
//--- inner attribute in closure, mended
fn f() { let _ = || {  1 }; }

//--- inner attribute in let else
fn f() { let 1 = 1 else { #![allow(unused)] return }; }
//~^ ERROR this block cannot have inner attributes
//--- inner attribute in let else, mended
fn f() { let 1 = 1 else { return }; }

//--- inner attribute in array
fn f() { [#![allow(unused)] 1]; } //~ ERROR an inner attribute must come first in what
//--- inner attribute in array, mended
fn f() { [1]; }

//--- inner attribute in block fragment
macro_rules! m { ($b:block) => {} } m!({ #![allow(unused)] });
//~^ ERROR this block cannot have inner attributes
//--- inner attribute in block fragment, mended
macro_rules! m { ($b:block) => {} } m!({  });
//--- inner attribute in macro output, mended
macro_rules! m { () => {  } } m!();

//--- doc on expression
fn f() {
    let _ = /// One.
    //~^ ERROR E0658
    1;
}
//--- doc on expression, mended
fn f() {
    let _ =
// One.
1;
}

//--- doc on argument type
fn f(_:
/// A byte.
//~^ ERROR expected a type, found a doc comment
u8) {}
//--- doc on argument type, mended
fn f(_:
// A byte.
u8) {}

//--- labelled block fragment
macro_rules! m { ($b:block) => { 'a: $b } } //~ ERROR expected a loop or a block after the label,
fn f() {
    m!({});
}

//--- unsafe block fragment
macro_rules! m { ($b:block) => { unsafe $b } } //~ ERROR after `unsafe`, a macro's `block` fragment
fn f() {
    m!({});
}

//--- let else fragment brace
macro_rules! m { ($e:expr) => { let 1 = $e else { return }; } } fn f() { m!({ 1 }); }
//~^ ERROR `}` cannot come just before this `else`

//--- let else closure brace
fn f() { let _ = || {} else { return }; } //~ ERROR `}` cannot come just before this `else`
//--- let else closure brace, mended
fn f() { let _ = (|| {}) else { return }; }

//--- let else struct
struct S {} fn f() { let _ = &S {} else { return }; }
//~^ ERROR `}` cannot come just before this `else`
//--- let else struct, mended
struct S {}
fn f() { let _ = &(S {}) else { return }; }

//--- let else range brace
fn f() { let _ = 1..{ 2 } else { return }; } //~ ERROR `}` cannot come just before this `else`
//--- let else range brace, mended
fn f() { let _ = 1..2 else { return }; }

//--- let else return brace
fn f() { let _ = return {} else { return }; } //~ ERROR `}` cannot come just before this `else`
//--- let else return brace, mended
fn f() { let _ = return () else { return }; }

//--- let else pointer cast
macro_rules! ty { () => { u8 } } fn f() { let _ = 0 as *const ty!{} else { return }; }
//~^ ERROR `}` cannot come just before this `else`
//--- let else pointer cast, mended
macro_rules! ty { () => { u8 } } fn f() { let _ = 0 as *const ty!() else { return }; }

//--- let else attributed
fn f() { let _ = unsafe { 1 } else { return }; } //~ ERROR `}` cannot come just before this `else`
//--- let else attributed, mended
fn f() { let _ = 1 else { return }; }

//--- let in while body condition
//@ edition: 2024
fn f() { if { let 1 = 1 } {} } //~ ERROR expected `;`, found `}`
//--- let in while body condition, mended
//@ edition: 2024
fn f() { if { true } {} }

//--- let in closure condition
//@ edition: 2024
fn f() { if (|| let 1 = 1)() {} } //~ ERROR `let` is an expression only in a condition,
//--- let in closure condition, mended
//@ edition: 2024
fn f() { if (|| true)() {} }

//--- let negated
//@ edition: 2024
fn f() { if !let 1 = 1 {} } //~ ERROR `let` is an expression only in a condition,
//--- let negated, mended
//@ edition: 2024
fn f() { if let 1 = 1 {} }

//--- let in range
//@ edition: 2024
fn f() { if let _ = 1..2  {} } //~ ERROR `let` is an expression only in a condition,

//--- let from macro
macro_rules! m { () => { let 1 = 1 } } //~ ERROR `let` is an expression only in a condition,
fn f() { if m!() {} }
//--- let from macro, mended
macro_rules! m { () => { true } } fn f() { if m!() {} }

//--- break with struct in condition
struct S {} fn f() { loop { if break S {} {} }; }
//--- break with struct in condition, mended
struct S {} fn f() { loop { if break (S {}) {} }; }

//--- await as prefix
async fn f() { await async {}; } //~ ERROR expected an expression, found `await`
//--- await as prefix, mended
async fn f() { async {}.await; }

//--- try as name
//@ edition: 2018
fn try() {} //~ ERROR expected an identifier, found `try`
//--- try as name, mended
//@ edition: 2018
fn r#try() {}

//--- dyn as name
//@ edition: 2018
fn dyn() {} //~ ERROR expected an identifier, found `dyn`
//--- dyn as name, mended
//@ edition: 2018
fn r#dyn() {}

//--- gen as name
//@ edition: 2024
fn gen() {} //~ ERROR expected an identifier, found `gen`
//--- gen as name, mended
//@ edition: 2024
fn r#gen() {}

//--- gen as lifetime
//@ edition: 2024
fn f<'gen>() {} //~ ERROR a keyword cannot name a lifetime or a label
//--- gen as lifetime, mended
//@ edition: 2024
fn f<'r#gen>() {}

//--- async block too early
//@ edition: 2015
fn f() { async {}; } //~ ERROR E0422
//--- async block too early, mended
//@ edition: 2015
fn f() { {}; }

//--- raw lifetime too early
//@ edition: 2018
fn f<'r#a>() {} //~ ERROR expected `,` or `>`, found `#`
//--- raw lifetime too early, mended
//@ edition: 2018
fn f<'a>() {}

//--- c string too early
//@ edition: 2018
fn f() { c"a"; } //~ ERROR expected `;`, found `"a"`
//--- c string too early, mended
//@ edition: 2018
fn f() { b"a"; }

//--- qualified use
use <u8>::MAX; //~ ERROR expected an identifier, found `<`
//--- qualified use, mended
use std::u8::MAX;

//--- use with trailing colons
use std::; //~ ERROR expected an identifier, found `;`
//--- use with trailing colons, mended
use std::mem;

//--- use glob renamed
use std::mem::* as m; //~ ERROR expected `;`, found the keyword `as`
//--- use glob renamed, mended
use std::mem::*;

//--- use nested root
use std::{::mem}; //~ ERROR E0433
//--- use nested root, mended
use std::{mem};

//--- use nested crate
mod m {}
use self::{crate::m as n}; //~ ERROR E0433
//--- use nested crate, mended
mod m {}
use self::{m as n};

//--- use underscore
use std::_; //~ ERROR expected an identifier, found `_`
//--- use underscore, mended
use std::mem as _;

//--- pub in enum macro
macro_rules! m { ($v:vis) => { enum E { $v A } } }
m!(pub); //~ ERROR E0449

//--- pub crate path
pub( crate::m) mod m {}  //~ ERROR E0704

//--- generic lifetime default
struct S<'a = 'static>(&'a u8); //~ ERROR expected `,` or `>`, found `=`
//--- generic lifetime default, mended
struct S<'a>(&'a u8);

//--- lifetime binding
fn f<'a, T: Iterator<Item = 'a >>() {} //~ ERROR expected a type, found the lifetime `'a`
//--- lifetime binding, mended
fn f<'a, T: Iterator<Item = &'a u8>>() {}

//--- const parameter without type
struct S<const N>; //~ ERROR expected `:`, found `>`
//--- const parameter without type, mended
struct S<const N: u8>;

//--- const default expression
struct S<const N: u8 = 1 + 1>; //~ ERROR expected `,` or `>`, found `+`
//--- const default expression, mended
struct S<const N: u8 = { 1 + 1 }>;

//--- const default call
const fn g() -> u8 { 1 } struct S<const N: u8 = g()>; //~ ERROR expected `,` or `>`, found `(`
//--- const default call, mended
const fn g() -> u8 { 1 }
struct S<const N: u8 = { g() }>;

//--- const default tuple
struct S<const N: u8 = (1)>; //~ ERROR this constant argument is not a lone name
//--- const default tuple, mended
struct S<const N: u8 = 1>;

//--- const default if
struct S<const N: u8 = if true { 1 } else { 2 }>;
//~^ ERROR this constant argument is not a lone name
//--- const default if, mended
struct S<const N: u8 = 1>;

//--- const default macro
macro_rules! m { () => { 1 } } struct S<const N: u8 = m!()>;
//~^ ERROR this constant argument is not a lone name
//--- const default macro, mended
macro_rules! m { () => { 1 } } struct S<const N: u8 = { m!() }>;

//--- const default const block
struct S<const N: u8 = const { 1 }>; //~ ERROR E0658
//--- const default const block, mended
struct S<const N: u8 = { 1 }>;

//--- const default unsafe block
struct S<const N: u8 = unsafe { 1 }>;
//--- const default unsafe block, mended
struct S<const N: u8 = { 1 }>;

//--- const default qualified
struct S<const N: u8 = <u8>::MAX>; //~ ERROR this constant argument is not a lone name
//--- const default qualified, mended
struct S<const N: u8 = { <u8>::MAX }>;

//--- negated bool argument
struct S<const N: i8>; const A: i8 = 1; type B = S<-A>; //~ ERROR expected a literal, found `A`
//--- negated bool argument, mended
struct S<const N: i8>;
const A: i8 = 1;
type B = S<{ -A }>;

//--- negated text pattern
fn f() { if let -"a" = "a" {} } //~ ERROR E0277
//--- negated text pattern, mended
fn f() { if let "a" = "a" {} }

//--- parenthesised range bound
fn f() { if let (0)..=1 = 1 {} } //~ ERROR expected `=`, found `..=`
//--- parenthesised range bound, mended
fn f() { if let 0..=1 = 1 {} }

//--- macro range bound
macro_rules! m { () => { 0 } } fn f() { if let m!()..=1 = 1 {} }
//~^ ERROR expected `=`, found `..=`
//--- macro range bound, mended
macro_rules! m { () => { 0 } } fn f() { if let 0..=1 = 1 {} }

//--- pattern before at
fn f() { let (_, _) @ a = (1, 2); } //~ ERROR expected `;`, found `@`
//--- pattern before at, mended
fn f() { let a @ (_, _) = (1, 2); }

//--- box in field
struct S {
    a: Box<u8>
}
fn f(S { box a }: S) {} //~ ERROR E0658
//--- box in field, mended
struct S {
    a: Box<u8>
}
fn f(S { a }: S) {}

//--- rest with comma
struct S { a: u8 } fn f(S { .., }: S) {} //~ ERROR expected `}`, as `..` must come last, found
//--- rest with comma, mended
struct S {
    a: u8
}
fn f(S { .. }: S) {}

//--- slice open range at
fn f(a: &[u8]) { if let [b @ 1..] = a {} } //~ ERROR E0658
//--- slice open range at, mended
fn f(a: &[u8]) { if let [b @ (1..)] = a {} }

//--- union tuple
union U(u8); //~ ERROR expected `{`, found `(`
//--- union tuple, mended
union U {
    a: u8
}

//--- enum with visibility field
enum E {
    A { pub(crate) a: u8 } //~ ERROR E0449
}
//--- enum with visibility field, mended
enum E {
    A { a: u8 }
}

//--- variant macro
macro_rules! m { () => { A } } enum E { m!() } //~ ERROR expected `,` or the end of the list, found
//--- variant macro, mended
macro_rules! m { () => { A } } enum E { A }

//--- extern type generic where
extern "C" { fn f() where u8: Copy; }

//--- trait const without type
trait T { const A; } //~ ERROR a constant or static needs its type written
//--- trait const without type, mended
trait T {
    const A: u8;
}

//--- bounds on struct
struct S: Send; //~ ERROR expected `{`, `(` or `;`, found `:`
//--- bounds on struct, mended
struct S;

//--- bounds on alias parameter binder
fn f<F: for<'a, const N: u8> Fn(&'a u8)>() {} //~ ERROR E0658
//--- bounds on alias parameter binder, mended
fn f<F: for<'a> Fn(&'a u8)>() {}

//--- return arrow
fn f() : u8 { 1 } //~ ERROR expected `{` or `;`, found `:`
//--- return arrow, mended
fn f() -> u8 { 1 }

//--- default trait item
trait T {
    default fn f() {} //~ ERROR only an item of a trait's impl can be
}
//--- default trait item, mended
trait T {
    fn f() {}
}

//--- final fn
trait T {
    final fn f() {} //~ ERROR E0658
}
//--- final fn, mended
trait T {
    fn f() {}
}

//--- expression fragment as argument
struct S<const N: u8>; macro_rules! m { ($e:expr) => { type A = S<$e>; } } m!(1 + 1);
//~^ ERROR this constant argument is not a lone name

//--- path fragment as argument
struct S<const N: u8>; macro_rules! m { ($e:expr) => { type A = S<$e>; } } m!(u8::MAX);
//~^ ERROR this constant argument is not a lone name
//--- path fragment as argument, mended
struct S<const N: u8>; macro_rules! m { ($e:expr) => { type A = S<$e>; } } m!({ u8::MAX });

//--- macro fragment as argument
struct S<const N: u8>; macro_rules! one { () => { 1 } } macro_rules! m { ($e:expr) => { type A = S<$e>; } } m!(one!());
//~^ ERROR this constant argument is not a lone name

//--- parenthesised fragment as argument
struct S<const N: u8>; macro_rules! m { ($e:expr) => { type A = S<$e>; } } m!((1));
//~^ ERROR this constant argument is not a lone name
//--- keyword in lint list, mended
#[allow(r#fn)]
fn f() {}

//--- keyword as attribute
#[fn] fn f() {} //~ ERROR cannot find attribute `fn` in this scope
//--- keyword as attribute, mended
#[inline]
fn f() {}

//--- attribute with generics
#[inline::<u8>] fn f() {} //~ ERROR this path cannot have generic arguments
//--- attribute with generics, mended
#[inline]
fn f() {}

//--- attribute two groups
#[allow(unused)(a)] fn f() {} //~ ERROR expected `]`, found `(`
//--- attribute two groups, mended
#[allow(unused)]
fn f() {}

//--- attribute empty
#[] fn f() {} //~ ERROR expected an identifier, found `]`
//--- attribute empty, mended
#[inline]
fn f() {}

//--- attribute with tail
#[inline a] fn f() {} //~ ERROR expected `]`, found `a`
//--- attribute with tail, mended
#[inline]
fn f() {}

//--- tool attribute with tail
#[rustfmt::skip a] fn f() {} //~ ERROR expected `]`, found `a`
//--- tool attribute with tail, mended
#[rustfmt::skip ] fn f() {}

//--- tool attribute two groups
#[rustfmt::skip(a)(b)] fn f() {} //~ ERROR expected `]`, found `(`
//--- tool attribute two groups, mended
#[rustfmt::skip(a)]
fn f() {}

//--- removed attribute with tail
#[cfg(any())] #[a b] fn f() {} //~ ERROR expected `]`, found `b`
//--- removed attribute with tail, mended
#[cfg(any())]
#[a]
fn f() {}

//--- removed attribute bad expression
#[cfg(any())] #[a = +] fn f() {} //~ ERROR expected an expression, found `+`
//--- removed attribute bad expression, mended
#[cfg(any())]
#[a = 1 + 1]
fn f() {}

//--- removed unsafe attribute
#[cfg(any())]
#[unsafe(a)]
fn f() {}

//--- attribute list two commas
#[allow(unused,,)] //~ ERROR expected an identifier, found `,`
fn f() {}
//--- attribute list two commas, mended
#[allow(unused)]
fn f() {}

//--- removed patterns without body
#[cfg(any())]
trait T {
    fn f((a, b): (u8, u8));
}
//--- removed old trait pattern, mended
//@ edition: 2015
#[cfg(any())]
trait T {
    fn f(&a: &(u8, u8));
}

//--- removed self in function
#[cfg(any())]
fn f(self) {}

//--- removed self second
#[cfg(any())] fn f(a: u8, self); //~ ERROR `self` must be the first parameter
//--- removed self second, mended
#[cfg(any())]
fn f(self);

//--- removed visible impl items
#[cfg(any())] trait T { pub const async unsafe extern "a" fn f(); pub default type A: B = C; }

//--- removed foreign const
#[cfg(any())] extern "C" { const A: u8 = 1; }
//~^ ERROR this kind of item cannot be in this `extern`
//--- removed foreign const, mended
#[cfg(any())] extern "C" { static A: u8 = 1; }

//--- removed static in impl
#[cfg(any())] impl S { static A: u8; } //~ ERROR this kind of item cannot be in this impl
//--- removed static in impl, mended
#[cfg(any())]
impl S {
    const A: u8;
}
//--- removed inherent unsafe, mended
#[cfg(any())]
impl S {}
//--- removed inherent negative, mended
#[cfg(any())]
impl S {}

//--- removed lifetime after type
#[cfg(any())]
fn f<T, 'a>(_: A<B = u8, 'a>) {}

//--- removed binder bounds
#[cfg(any())]
type A = for<'a: 'b, T> fn();

//--- removed maybe lifetime
#[cfg(any())] type A = dyn ?'a; //~ ERROR expected an identifier, found the lifetime
//--- removed maybe lifetime, mended
#[cfg(any())]
type A = dyn 'a;

//--- removed rest patterns
#[cfg(any())]
fn f(..: u8, (a @ .., ..): u8) { let .. = 1; }

//--- removed underscore expression
#[cfg(any())]
fn f() { _ + S { .. }; }

//--- removed open range in slice
#[cfg(any())]
fn f() { let [1..] = a; }
//--- removed open range in slice, mended
#[cfg(any())]
fn f() { let [..1] = a; }

//--- removed try block
#[cfg(any())]
fn f() { try {}; }

//--- removed macro item
#[cfg(any())]
macro m() {}

//--- removed trait alias
#[cfg(any())]
trait A = B;

//--- removed typeof
#[cfg(any())] type A = typeof(1); //~ ERROR E0516

//--- removed keyword label
#[cfg(any())] fn f() { 'fn: loop {} } //~ ERROR a keyword cannot name a lifetime or a label
//--- removed keyword label, mended
#[cfg(any())]
fn f() { 'a: loop {} }

//--- removed static label
#[cfg(any())] fn f() { 'static: loop {} } //~ ERROR `'static` cannot be a label
//--- removed static label, mended
#[cfg(any())]
fn f() { 'a: loop {} }

//--- removed const without type
#[cfg(any())] const A = 1; //~ ERROR a constant or static needs its type written

//--- removed tuple suffix
#[cfg(any())] fn f() { a.0u8; } //~ ERROR expected a field or method name, found `0u8`
//--- removed tuple suffix, mended
#[cfg(any())]
fn f() { a.0; }

//--- removed misplaced let
#[cfg(any())] fn f() { (let a = 1); } //~ ERROR `let` is an expression only in a condition,
//--- removed misplaced let, mended
#[cfg(any())]
fn f() { (1); }

//--- removed arm without body
#[cfg(any())]
fn f() {
    match 1 { _  } //~ ERROR this arm has no body
}
//--- removed arm without body, mended
#[cfg(any())]
fn f() {
    match 1 {
        _ => {}
    }
}

//--- removed old range
//@ edition: 2021
#[cfg(any())]
fn f() { let 0...1 = 1; }

//--- removed old async
//@ edition: 2015
#[cfg(any())] async fn f() {} //~ ERROR E0670
//--- removed old async, mended
//@ edition: 2015
#[cfg(any())]
fn f() {}

//--- removed inclusive without end
#[cfg(any())] fn f() { 1..=; } //~ ERROR E0586
//--- removed inclusive without end, mended
#[cfg(any())]
fn f() { 1..; }

//--- removed nested variadic
#[cfg(any())] type A = &...; //~ ERROR E0743
//--- removed nested variadic, mended
#[cfg(any())]
type A = &u8;

//--- removed cfg arm gate
fn f() {
    match 1 {
        #[cfg(any())]
        _ => yield 1, //~ ERROR E0658
        _ => {}
    }
}
//--- removed cfg arm gate, mended
fn f() {
    match 1 {
        #[cfg(any())]
        _ => return 1,
        _ => {}
    }
}

//--- removed field gate
struct S {
    #[cfg(any())]
    a: impl const Copy //~ ERROR E0658
}
//--- removed field gate, mended
struct S {
    #[cfg(any())]
    a: impl Copy
}

//--- removed safe item
#[cfg(any())]
safe fn f() {}

//--- removed unsafe module
#[cfg(any())]
unsafe mod m {}

//--- removed use bound
#[cfg(any())]
type A = dyn use<'a, T, 'b>;

//--- removed union empty
#[cfg(any())]
union U {}

//--- removed late where
#[cfg(any())]
type A
    = u8
where
    u8: Copy;
//--- removed parenthesised constraint, mended
#[cfg(any())]
type A = B<C<u8> = u8>;
//--- unused fragment gate, mended
macro_rules! m { ($e:expr) => {} } m!(return 1);
//--- unused fragment closure binder, mended
macro_rules! m { ($e:expr) => {} } m!( || 1);
//--- unused fragment const bound, mended
macro_rules! m { ($t:ty) => {} } m!(impl  T);
//--- unused fragment qualified, mended
macro_rules! m { ($p:pat) => {} } m!(A {});
//--- unused item gate, mended
macro_rules! m { ($i:item) => {} } m!( trait T {});

//--- gate from local macro
macro_rules! m { () => { let box _a = Box::new(1); } } fn f() { m!(); } //~ ERROR E0658
//--- gate from local macro, mended
macro_rules! m { () => { let  _a = Box::new(1); } } fn f() { m!(); }

//--- never as argument
fn f(_: !) {} //~ ERROR E0658
//--- never as argument, mended
fn f(_: ()) {}

//--- never in parentheses
fn f() -> (!) { loop {} } //~ ERROR E0658
//--- never in parentheses, mended
fn f() -> ! { loop {} }

//--- never in fn sugar
fn f(_: impl Fn() -> !) {} //~ ERROR E0658

//--- never in binding
fn f(_: impl Iterator<Item = !>) {} //~ ERROR E0658
//--- never in binding, mended
fn f(_: impl Iterator<Item = ()>) {}

//--- never from macro
macro_rules! m { () => { ! } }
fn f() -> m!() { loop {} }

//--- never in async
async fn f() -> ! { loop {} }

//--- never in cast
fn f() { loop {} as !; } //~ ERROR expected an expression, found the keyword

//--- half precision literal
fn f() { 1.0f16; } //~ ERROR E0658
//--- half precision literal, mended
fn f() { 1.0f32; }

//--- half precision pattern
fn f() { if let 1.0f128 = 1.0 {} } //~ ERROR E0658
//--- half precision pattern, mended
fn f() { if let 1.0f32 = 1.0 {} }

//--- async bound
fn f(_: impl async Fn()) {} //~ ERROR E0658
//--- async bound, mended
fn f(_: impl AsyncFn()) {}

//--- unsafe closure
fn f() { let _ = unsafe || 1; } //~ ERROR expected `{`, found `||`
//--- unsafe closure, mended
fn f() { let _ = || 1; }

//--- move async
fn f() { let _ = move async {}; } //~ ERROR expected `|`, found `async`
//--- move async, mended
fn f() { let _ = async move {}; }

//--- move block
fn f() { let _ = move {}; } //~ ERROR expected `|`, found `{`
//--- move block, mended
fn f() { let _ = {}; }

//--- raw without qualifier
fn f(a: u8) { let _ = &raw  a; } //~ ERROR expected `;`, found `a`
//--- raw without qualifier, mended
fn f(a: u8) { let _ = &raw const a; }

//--- raw as name
fn f(raw: u8) { let _ = &raw; }

//--- weak keywords
fn f(
    union: u8,
    auto: u8,
    default: u8,
    safe: u8,
    macro_rules: u8,
    builtin: u8,
    reuse: u8,
    pin: u8
) {
    union;
    auto;
    default;
    safe;
    macro_rules;
    builtin;
    reuse;
    &pin;
}

//--- weak keyword types
struct pin;
struct safe;
fn f(_: &pin, _: safe, _: &mut pin) {}

//--- old keywords as names
//@ edition: 2015
struct dyn;
fn async(await: u8, try: dyn) -> dyn {
    await;
    try
}

//--- old gen as struct
struct gen {}
fn f() -> gen {
    let gen = gen {};
    gen
}

//--- old anonymous reference parameter
//@ edition: 2015
trait T {
    fn f(&u8, (u8, u8), &mut [u8], Vec<u8>) {}
}

//--- anonymous parameter too late
//@ edition: 2018
trait T { fn f( u8); } //~ ERROR expected `:`, found `)`
//--- anonymous parameter too late, mended
//@ edition: 2018
trait T {
    fn f(_: u8);
}

//--- anonymous parameter in impl
//@ edition: 2015
struct S; impl S { fn f( u8) {} } //~ ERROR expected `:`, found `)`
//--- anonymous parameter in impl, mended
//@ edition: 2015
struct S;
impl S {
    fn f(_: u8) {}
}

//--- anonymous parameter in foreign
//@ edition: 2015
extern "C" { fn f( u8); } //~ ERROR expected `:`, found `)`
//--- anonymous parameter in foreign, mended
//@ edition: 2015
extern "C" { fn f(_: u8); }

//--- shifted generics
fn f<T: Iterator>(a: Vec<<T>::Item>) {
    let _: Vec<Vec<u8>> = Vec::<Vec<u8>>::new();
    drop::<<T>::Item>;
}

//--- split tokens
fn f(a: &&u8) {
    let &&b = a;
    let _ = &&b;
    let _ = |c: u8| || c; //~ ERROR E0373
    let _: &&'static str;
}

//--- empty lists
fn f<>() where {} struct S<T:, U: ?Sized +>(T, U) where T:, for<> T: ; trait A: {} type B = S<u8, u8,>;

//--- empty turbofish
fn f() { f::<>(); 1u8.count_ones::<>(); }

//--- range forms
fn f() {
    let _ = (.., ..1, 1.., ..=1, ..-1, ..&1, .. ..);
    for _ in 1.. {}
}

//--- return forms
fn f() {
    if (return) {}
    let _ = || return;
    [return, return];
    return return;
}

//--- statement macro then operator
macro_rules! m { () => { 1 } } fn f() -> u8 { m!{} + 1 }
//~^ ERROR expected an expression, found `+`
//~| ERROR E0308
//--- statement macro then operator, mended
macro_rules! m { () => { 1 } } fn f() -> u8 { m!() + 1 }

//--- statement macro then method
macro_rules! m { () => { 1u8 } } fn f() -> u32 { m! {}.count_ones() }

//--- block then index
fn f() -> u8 {
    {
        [1] //~ ERROR E0308
    }
    [0] //~ ERROR E0308
}
//--- block then index, mended
fn f() -> u8 { ({ [1] })[0] }

//--- arm block then pattern
fn f(a: (u8,)) {
    match a {
        (0,) => {}
        (_,) => {}
    }
}

//--- arm unsafe without comma
fn f(a: u8) { match a { 0 => unsafe {} 1 => if true {} 2 => loop {} _ => const {} } }

//--- arm macro without comma
fn f(a: u8) { match a { 0 => println! {} _ => {} } }
//~^ ERROR expected `,` after this arm, found `_`
//--- arm macro without comma, mended
fn f(a: u8) {
    match a {
        0 => println! {},
        _ => {}
    }
}

//--- arm async without comma
fn f(a: u8) { match a { 0 => async {} _ => loop {} }; }
//~^ ERROR expected `,` after this arm, found `_`
//--- arm async without comma, mended
fn f(a: u8) {
    match a {
        0 => async {},
        _ => loop {}
    };
}

//--- tuple of fields
fn f(a: ((u8,),)) -> u8 { a.0 .0 + a.0 .0 + a.0 .0 }

//--- negative literal fragment
macro_rules! m { ($l:literal) => { if let -$l = 1 {} } }
//~^ ERROR a pattern cannot hold an arbitrary
fn f() {
    m!(-1);
}
//--- negative literal fragment, mended
macro_rules! m { ($l:literal) => { if let $l = 1 {} } } fn f() { m!(-1); }

//--- type fragment as trait
macro_rules! m { ($t:ty) => { impl $t for S {} } } struct S; m!(Unpin);

//--- type fragment as bound
macro_rules! m { ($t:ty) => { fn f<T: $t>() {} } } m!(Unpin);
//~^ ERROR expected `,` or `>`, found a macro's `ty`
//--- type fragment as bound, mended
macro_rules! m { ($t:path) => { fn f<T: $t>() {} } } m!(Unpin);

//--- type fragment as prefix
macro_rules! m { ($t:ty) => { $t::default() } } fn f() { m!(u8); }
//~^ ERROR expected an expression, found a macro's `ty`
//--- type fragment as prefix, mended
macro_rules! m { ($t:ty) => { <$t>::default() } } fn f() { m!(u8); }

//--- type fragment as literal
struct S {} macro_rules! m { ($t:ty) => { $t {} } } fn f() { m!(S); }
//~^ ERROR expected an expression, found a macro's `ty`
//--- type fragment as literal, mended
struct S {} macro_rules! m { ($t:path) => { $t {} } } fn f() { m!(S); }

//--- path fragment extended
macro_rules! m { ($p:path) => { $p::mem::drop(1) } } fn f() { m!(std); }
//~^ ERROR expected `;`, found `::`
//--- path fragment extended, mended
macro_rules! m { ($p:ident) => { $p::mem::drop(1) } } fn f() { m!(std); }

//--- path fragment imported
macro_rules! m { ($p:path) => { use $p; } } m!(std::vec::Vec<u8>);
//~^ ERROR this path cannot have generic arguments
//--- path fragment imported, mended
macro_rules! m { ($p:path) => { use $p; } } m!(std::vec::Vec);

//--- path fragment with braces
macro_rules! m { ($p:path) => { use $p::{self}; } } m!(std::vec);

//--- pattern fragment after mut
macro_rules! m { ($p:pat) => { let mut $p = 1; } } fn f() { m!(a); }
//~^ ERROR expected an identifier, found a macro's
//--- pattern fragment after mut, mended
macro_rules! m { ($p:ident) => { let mut $p = 1; } } fn f() { m!(a); }

//--- pattern fragment or in let
macro_rules! m { ($p:pat) => { let $p = 1u8; } } fn f() { m!(0 | 1..); }
//~^ ERROR alternatives are not allowed here

//--- expression fragment as field
macro_rules! m { ($e:expr) => { S { a: 1 }.$e } } struct S { a: u8 } fn f() { m!(a); }
//~^ ERROR expected a field or method name, found `a`
//--- expression fragment as field, mended
macro_rules! m { ($e:ident) => { S { a: 1 }.$e } } struct S { a: u8 } fn f() { m!(a); }

//--- expression fragment as abi
macro_rules! m { ($e:expr) => { extern $e fn f() {} } }
m!("C");

//--- visibility fragment on impl
macro_rules! m { ($v:vis,) => { $v impl S {} } }
struct S;
m!(pub,); //~ ERROR E0449
//--- visibility fragment on impl, mended
macro_rules! m { ($v:vis,) => { $v impl S {} } }
struct S;
m!(,);

//--- item fragment with visibility
macro_rules! m { ($i:item) => { pub $i } } //~ ERROR expected an item after this
m!(
    struct S;
);
//--- item fragment with visibility, mended
macro_rules! m { ($i:item) => {  $i } } m!(struct S;);

//--- item fragment in trait
macro_rules! m { ($i:item) => { trait T { $i } } }
m!(
    struct S; //~ ERROR this kind of item cannot be in this trait
);
//--- item fragment in trait, mended
macro_rules! m { ($i:item) => { trait T { $i } } }
m!(
    fn f();
);

//--- statement fragment as expression
macro_rules! m { ($s:stmt) => { let _ = $s; } } fn f() { m!(1); }
//~^ ERROR expected an expression, found a macro's
//--- statement fragment as expression, mended
macro_rules! m { ($s:expr) => { let _ = $s; } } fn f() { m!(1); }

//--- lifetime fragment as label
macro_rules! m { ($l:lifetime) => { $l: loop { break $l } } }
fn f() {
    m!('static); //~ ERROR `'static` cannot be a label
}
//--- lifetime fragment as label, mended
macro_rules! m { ($l:lifetime) => { $l: loop { break $l } } }
fn f() {
    m!('a);
}

//--- underscore as a string's suffix
macro_rules! m { ($t:tt) => {} }
m!("a"_); //~ ERROR suffix

//--- name as a string's suffix
macro_rules! m { ($t:tt) => {} }
m!("a"_b);

//--- raw lifetime closed by a quote
macro_rules! m { ($($t:tt)*) => {} }
m!('r#a'b); //~ ERROR character

//--- raw lifetime before another
macro_rules! m { ($($t:tt)*) => {} }
m!('r#a 'b);
