// Exhaustiveness, ranges, and constants as patterns.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- usize is open
fn f(a: usize) {
    match a { //~ ERROR E0004
        0..=usize::MAX => {}
    }
}
//--- usize is open, mended
fn f(a: usize) {
    match a {
        0.. => {}
    }
}

//--- isize is open below
fn f(a: isize) {
    match a { //~ ERROR E0004
        isize::MIN..0 => {}
        0.. => {}
    }
}
//--- isize is open below, mended
fn f(a: isize) {
    match a {
        ..0 => {}
        0.. => {}
    }
}

//--- chars skip surrogates
fn f(a: char) {
    match a { //~ ERROR E0004
        '\0'..='\u{D7FF}' | '\u{E001}'..='\u{10FFFF}' => {}
    }
}
//--- chars skip surrogates, mended
fn f(a: char) {
    match a {
        '\0'..='\u{D7FF}' | '\u{E000}'..='\u{10FFFF}' => {}
    }
}

//--- floats are open
fn f(a: f32) {
    match a { //~ ERROR E0004
        ..0.0 | 0.0.. => {}
    }
}
//--- floats are open, mended
fn f(a: f32) {
    match a {
        ..0.0 | 0.0.. => {}
        _ => {}
    }
}

//--- empty behind reference
enum V {}
fn f(a: &V) { match a {} } //~ ERROR E0004
//--- empty behind reference, mended
enum V {}
fn f(a: &V) { match *a {} }

//--- empty variant behind reference
enum V {}
fn f(a: &Result<u8, V>) { let Ok(_) = a; } //~ ERROR E0005
//--- empty variant behind reference, mended
enum V {}
fn f(a: Result<u8, V>) { let Ok(_) = a; }

//--- empty variant behind pointer
enum V {}
unsafe fn f(a: *const Result<u8, V>) {
    match *a { //~ ERROR E0004
        Ok(_) => {}
    }
}
//--- empty variant behind pointer, mended
enum V {}
unsafe fn f(a: *const Result<u8, V>) {
    match *a {
        Ok(_) => {}
        Err(_) => {}
    }
}

//--- empty variant in box
enum V {}
fn f(a: Result<u8, Box<V>>) { let Ok(_) = a; } //~ ERROR E0005
//--- empty variant in box, mended
enum V {}
fn f(a: Result<u8, (V,)>) { let Ok(_) = a; }

//--- empty private field
mod m {
    pub enum V {}
    pub struct S(V);
}
fn f(a: Option<m::S>) { let None = a; } //~ ERROR E0005
//--- empty private field, mended
mod m {
    pub enum V {}
    pub struct S(pub V);
}
fn f(a: Option<m::S>) { let None = a; }

//--- empty array
enum V {}
fn f(a: Option<[V; 0]>) { let None = a; } //~ ERROR E0005
//--- empty array, mended
enum V {}
fn f(a: Option<[V; 1]>) { let None = a; }

//--- empty generic array
enum V {}
fn f<const N: usize>(a: Option<[V; N]>) { let None = a; } //~ ERROR E0005
//--- empty generic array, mended
enum V {}
fn f<const N: usize>(a: Option<[V; 2]>) { let None = a; }

//--- empty union
#[derive(Clone, Copy)]
enum V {}
union U {
    a: V
}
fn f(a: Option<U>) { let None = a; } //~ ERROR E0005
//--- empty union, mended
#[derive(Clone, Copy)]
enum V {}
struct U {
    a: V
}
fn f(a: Option<U>) { let None = a; }

//--- empty in union pattern
#[derive(Clone, Copy)]
enum V {}
union U {
    a: Option<V>
}
unsafe fn f(u: U) {
    match u { //~ ERROR E0004
        U { a: None } => {}
    }
}
//--- empty in union pattern, mended
#[derive(Clone, Copy)]
enum V {}
union U {
    a: Option<V>
}
unsafe fn f(u: U) {
    match u {
        U { a: None } => {}
        _ => {}
    }
}

//--- empty slice elements
enum V {}
fn f(a: &[V]) {
    match a { //~ ERROR E0004
        [] => {}
    }
}
//--- empty slice elements, mended
enum V {}
fn f(a: &[V]) {
    match a {
        [] => {}
        _ => {}
    }
}

//--- empty projection
enum V {}
trait T {
    type A;
}
impl T for u8 {
    type A = V;
}
struct S<U: T>(U::A);
fn f(a: Option<S<u8>>) { let None = a; }

//--- empty opaque
enum V {}
fn g() -> impl Sized {
    let v: V = loop {};
    v
}
fn f() { match g() {} } //~ ERROR E0004
//--- empty opaque, mended
enum V {}
fn g() -> V {
    let v: V = loop {};
    v
}
fn f() { match g() {} }

//--- empty static
enum V {}
static A: Option<V> = None;
fn f() {
    match A { //~ ERROR E0004
        None => {}
    }
}

//--- empty by index
enum V {}
fn f(a: [Option<V>; 1]) {
    match a[0] {
        None => {}
    }
}

//--- foreign non exhaustive
use std::sync::atomic::Ordering::{self, *};
fn f(a: Ordering) {
    match a { //~ ERROR E0004
        Relaxed | Release | Acquire | AcqRel | SeqCst => {}
    }
}
//--- foreign non exhaustive, mended
use std::sync::atomic::Ordering::{self, *};
fn f(a: Ordering) {
    match a {
        Relaxed | Release | Acquire | AcqRel | SeqCst => {}
        _ => {}
    }
}

//--- slice lengths
fn f(a: &[bool]) {
    match a { //~ ERROR E0004
        [] | [true, ..] | [.., false] => {}
    }
}
//--- slice lengths, mended
fn f(a: &[bool]) {
    match a {
        [] | [true, ..] | [.., false] => {}
        [false, .., true] => {}
    }
}

//--- byte string lengths
fn f(a: &[u8; 1]) {
    match a { //~ ERROR E0004
        b"\0" | [2..] => {} //~ ERROR E0658
    }
}

//--- strings are open
fn f(a: &str) {
    match a { //~ ERROR E0004
        "" => {}
    }
}
//--- strings are open, mended
fn f(a: &str) {
    match a {
        "" => {}
        _ => {}
    }
}

//--- guard does not count
fn f(a: bool) {
    match a { //~ ERROR E0004
        true => {}
        false if true => {}
    }
}
//--- guard does not count, mended
fn f(a: bool) {
    match a {
        true => {}
        false => {}
    }
}

//--- refutable closure parameter
fn f() { let _ = |Some(a): Option<u8>| 1; } //~ ERROR E0005
//--- refutable closure parameter, mended
fn f() { let _ = |a: Option<u8>| 1; }

//--- refutable async parameter
async fn f(Some(a): Option<u8>) {} //~ ERROR E0005
//--- refutable async parameter, mended
async fn f(a: Option<u8>) {}

//--- refutable assignment
fn f(b: &[u8; 1]) {
    let a;
    [a] = b[..]; //~ ERROR E0005
}
//--- refutable assignment, mended
fn f(b: &[u8; 1]) {
    let a;
    [a] = *b;
}

//--- refutable without value
fn f() { let Some(a): Option<u8>; } //~ ERROR E0005
//--- refutable without value, mended
fn f() { let a: Option<u8>; }

//--- refutable constant
const A: u8 = 1;
fn f() { let A = A; } //~ ERROR E0005
//--- refutable constant, mended
const A: () = ();
fn f() { let A = A; }

//--- refutable at
fn f() { let a @ 1.. = 1u8; } //~ ERROR E0005
//--- refutable at, mended
fn f() { let a @ 0.. = 1u8; }

//--- refutable in const
const A: () = {
    let 1 = 1; //~ ERROR E0005
};
//--- refutable in const, mended
const A: () = {
    let _ = 1;
};

//--- refutable in length
type A = [u8; {
    let 1 = 1; //~ ERROR E0005
    1
}];
//--- refutable in length, mended
type A = [u8; {
    let _ = 1;
    1
}];

//--- backward range
fn f(a: char) { if let 'b'..='a' = a {} } //~ ERROR E0030
//--- backward range, mended
fn f(a: char) { if let 'b'..='b' = a {} }

//--- backward float range
fn f(a: f32) { if let 1.0..=0.5 = a {} } //~ ERROR E0030
//--- backward float range, mended
fn f(a: f32) { if let 1.0..=1.0 = a {} }

//--- empty range to minimum
fn f(a: i8) { if let ..i8::MIN = a {} } //~ ERROR E0579
//--- empty range to minimum, mended
fn f(a: i8) { if let ..-127 = a {} }

//--- empty range of zeros
fn f(a: f32) { if let -0.0..0.0 = a {} } //~ ERROR E0579
//--- empty range of zeros, mended
fn f(a: f32) { if let -0.0..=0.0 = a {} }

//--- nan range
fn f(a: f32) { if let 0.0..=f32::NAN = a {} } //~ ERROR NaN cannot be used as a pattern
//--- nan range, mended
fn f(a: f32) { if let 0.0..=f32::INFINITY = a {} }

//--- nested nan
const A: (f32,) = (f32::NAN,);
fn f(a: (f32,)) { if let A = a {} } //~ ERROR NaN cannot be used as a pattern
//--- nested nan, mended
const A: (f32,) = (f32::MAX,);
fn f(a: (f32,)) { if let A = a {} }

//--- range out of type
fn f(a: u8) { if let 0..=256 = a {} } //~ ERROR overflowing_literals
//--- range out of type, mended
fn f(a: u8) { if let 0..=255 = a {} }

//--- range out of type allowed
#[allow(overflowing_literals)]
fn f(a: u8) { if let 0..=256 = a {} }

//--- negative unsigned
fn f(a: u8) { if let -1 = a {} } //~ ERROR E0277
//--- negative unsigned, mended
fn f(a: i8) { if let -1 = a {} }

//--- negative unsigned range
fn f(a: u8) { if let -1..=1 = a {} } //~ ERROR E0277
//--- negative unsigned range, mended
fn f(a: i8) { if let -1..=1 = a {} }

//--- range of bools
fn f(a: bool) { if let false..=true = a {} } //~ ERROR E0029
//--- range of bools, mended
fn f(a: u8) { if let 0..=1 = a {} }

//--- constant with manual eq
struct S;
impl PartialEq for S {
    fn eq(&self, _: &S) -> bool { true }
}
const A: &S = &S;
fn f(a: &S) { if let A = a {} } //~ ERROR a constant of type `S` cannot be used as a
//--- constant with manual eq, mended
#[derive(PartialEq)]
struct S;
const A: &S = &S;
fn f(a: &S) { if let A = a {} }

//--- constant without eq
struct S;
const A: Option<S> = None;
fn f(a: Option<S>) { if let A = a {} } //~ ERROR a constant of type `Option<S>` cannot be
//--- constant without eq, mended
#[derive(PartialEq)]
struct S;
const A: Option<S> = None;
fn f(a: Option<S>) { if let A = a {} }

//--- constant unused variant
struct S;
impl PartialEq for S {
    fn eq(&self, _: &S) -> bool { true }
}
const A: Option<S> = Some(S);
fn f(a: Option<S>) { if let A = a {} } //~ ERROR a constant of type `S` cannot be used as a
//--- constant unused variant, mended
struct S;
impl PartialEq for S {
    fn eq(&self, _: &S) -> bool { true }
}
const A: Option<S> = None;
fn f(a: Option<S>) { if let A = a {} }

//--- constant empty array
struct S;
const A: [S; 0] = [];
fn f(a: [S; 0]) { let A = a; } //~ ERROR a constant of type `[S; 0]` cannot be used
//--- constant empty array, mended
#[derive(PartialEq)]
struct S;
const A: [S; 0] = [];
fn f(a: [S; 0]) { let A = a; }

//--- constant fn pointer
fn g() {}
const A: Option<fn()> = Some(g);
fn f(a: Option<fn()>) { if let A = a {} } //~ ERROR a constant of type `fn()` cannot be used as
//--- constant fn pointer, mended
fn g() {}
const A: Option<fn()> = None;
fn f(a: Option<fn()>) { if let A = a {} }

//--- constant pointer
const A: *const u8 = &1;
fn f(a: *const u8) { if let A = a {} } //~ ERROR a constant of type `*const u8` cannot be
//--- constant pointer, mended
const A: *const u8 = 1 as _;
fn f(a: *const u8) { if let A = a {} }

//--- constant wide pointer
const A: *const [u8] = std::ptr::slice_from_raw_parts(1 as _, 0);
fn f() { if let A = A {} } //~ ERROR a constant of type `*const [u8]` cannot be
//--- constant wide pointer, mended
const A: *const u8 = 1 as _;
fn f() { if let A = A {} }

//--- constant object
const A: &dyn Send = &1;
fn f() { if let A = A {} } //~ ERROR a constant of type `dyn Send` cannot be used
//--- constant object, mended
const A: &u8 = &1;
fn f() { if let A = A {} }

//--- constant union
union U {
    a: u8
}
const A: U = U { a: 1 };
fn f() { if let A = A {} } //~ ERROR a constant of type `U` cannot be used as a
//--- constant union, mended
#[derive(PartialEq)]
struct U {
    a: u8
}
const A: U = U { a: 1 };
fn f() { if let A = A {} }

//--- constant of static
static mut S: u8 = 1;
const A: &u8 = unsafe { &*&raw const S };
fn f() { if let A = A {} } //~ ERROR a constant of type `u8` cannot be used as a
//--- constant of static, mended
static S: u8 = 1;
const A: &u8 = unsafe { &*&raw const S };
fn f() { if let A = A {} }

//--- constant generic
trait T {
    const A: u8;
}
impl T for u8 {
    const A: u8 = 1;
}
fn f<U: T>() { if let <U>::A = 1 {} } //~ ERROR E0158
//--- constant generic, mended
trait T {
    const A: u8;
}
impl T for u8 {
    const A: u8 = 1;
}
fn f<U: T>() { if let <u8>::A = 1 {} }

//--- constant generic unused
struct S<T>(T);
impl<T> S<T> {
    const A: u8 = 1;
}
fn f<U>() { if let S::<U>::A = 1 {} }
//--- constant generic unused, mended
struct S<T>(T);
impl<T> S<T> {
    const A: u8 = 1;
}
fn f<U>() { if let S::<u8>::A = 1 {} }

//--- constant generic range
fn f<const N: u8>() { if let 0..=N = 1 {} } //~ ERROR E0158
//--- constant generic range, mended
fn f<const N: u8>() { if let 0..=1 = 1 {} }

//--- constant mutable reference
const A: &mut [u8] = &mut []; //~ ERROR E0764
fn f() { if let A = A {} }
//--- constant mutable reference, mended
const A: &[u8] = &[];
fn f() { if let A = A {} }

//--- constant vec
const A: Vec<u8> = Vec::new();
fn f() { if let A = A {} } //~ ERROR a constant of type `Vec<u8>` cannot be used
//--- constant vec, mended
const A: &[u8] = &[];
fn f() { if let A = A {} }

//--- constant type id
const A: std::any::TypeId = std::any::TypeId::of::<u8>();
fn f() { if let A = A {} } //~ ERROR a constant of type `TypeId` cannot be used
//--- constant type id, mended
const A: std::any::TypeId = std::any::TypeId::of::<u8>();
fn f() { if A == A {} }

//--- c string pattern
fn f(a: &std::ffi::CStr) { if let c"a" = a {} } //~ ERROR a `CStr` cannot be used as a pattern
//--- c string pattern, mended
fn f(a: &std::ffi::CStr) { if c"a" == a {} }

//--- move and move
fn f(a: Option<String>) { if let b @ Some(c) = a {} } //~ ERROR E0382
//--- move and move, mended
fn f(a: Option<u8>) { if let b @ Some(c) = a {} }

//--- move and borrow
fn f(a: Option<String>) { if let b @ Some(ref c) = a {} }
//~^ ERROR `b` moves a value that the same pattern
//--- move and borrow, mended
fn f(a: Option<String>) { if let ref b @ Some(ref c) = a {} }

//--- borrow twice
fn f(mut a: Option<u8>) { if let ref mut b @ Some(ref c) = a {} }
//~^ ERROR `b` and another binding borrow the same
//--- borrow twice, mended
fn f(mut a: Option<u8>) { if let ref b @ Some(ref c) = a {} }

//--- move in guard
fn f(a: Option<String>) {
    match a {
        Some(b)
            if {
                drop(b); //~ ERROR E0507
                true
            } => {}
        _ => {}
    }
}
//--- move in guard, mended
fn f(a: Option<String>) {
    match a {
        Some(b)
            if {
                drop(&b);
                true
            } => {}
        _ => {}
    }
}

//--- assign in guard
fn f(mut a: bool) {
    match a {
        true if {
            a = false; //~ ERROR E0510
            true
        } => {}
        _ => {}
    }
}
//--- assign in guard, mended
fn f(mut a: bool) {
    match a {
        true if { true } => {}
        _ => {}
    }
}

//--- explicit ref in default mode
//@ edition: 2024
fn f(a: &(u8,)) { let (ref b,) = a; } //~ ERROR a binding's mode cannot be written within a
//--- explicit ref in default mode, mended
//@ edition: 2024
fn f(a: &(u8,)) { let &(ref b,) = a; }

//--- explicit mut in default mode
//@ edition: 2024
fn f(a: &(u8,)) { let (mut b,) = a; } //~ ERROR a binding's mode cannot be written within a
//--- explicit mut in default mode, mended
//@ edition: 2024
fn f(a: &(u8,)) { let &(mut b,) = a; }

//--- reference in default mode
//@ edition: 2024
fn f(a: &(&u8,)) { let (&b,) = a; } //~ ERROR a `&` pattern cannot be written within a
//--- reference in default mode, mended
//@ edition: 2024
fn f(a: &(&u8,)) { let &(&b,) = a; }

//--- unsized binding
fn f(a: &[u8]) { if let [b @ ..] = *a {} } //~ ERROR E0277
//--- unsized binding, mended
fn f(a: &[u8]) { if let [ref b @ ..] = *a {} }

//--- expression as pattern
macro_rules! m { ($e:expr) => { if let $e = 1 {} } } fn f() { m!(1 + 1); }
//~^ ERROR a pattern cannot hold an arbitrary
//--- expression as pattern, mended
macro_rules! m { ($e:expr) => { if let $e = 1 {} } } fn f() { m!(-1); }

//--- negated path pattern
const A: i8 = 1; macro_rules! m { ($e:expr) => { if let 0..=$e = 1 {} } } fn f() { m!(-A); }
//~^ ERROR a pattern cannot hold an arbitrary
//--- negated path pattern, mended
const A: i8 = 1; macro_rules! m { ($e:expr) => { if let 0..=$e = 1 {} } } fn f() { m!(A); }

//--- field bound twice
struct S {
    a: u8
}
fn f(S { a: b, a: c }: S) {} //~ ERROR E0025
//--- field bound twice, mended
struct S {
    a: u8
}
fn f(S { a: b }: S) {}

//--- object dereferenced
fn f(a: &dyn Send) { let &b = a; } //~ ERROR E0033
//--- object dereferenced, mended
fn f(a: &dyn Send) { let b = a; }

//--- method as tuple pattern
struct S(u8);
impl S {
    fn new(a: u8) -> S { S(a) }
}
fn f(S::new(a): S) {} //~ ERROR E0164
//--- method as tuple pattern, mended
struct S(u8);
impl S {
    fn new(a: u8) -> S { S(a) }
}
fn f(S(a): S) {}

//--- constant as tuple pattern
struct S(u8);
impl S {
    const A: S = S(1);
}
fn f(S::A(a): S) {} //~ ERROR E0164
//--- constant as tuple pattern, mended
struct S(u8);
impl S {
    const A: S = S(1);
}
fn f(S(a): S) {}

//--- method as pattern
struct S;
impl S {
    fn new() {}
}
fn f(S::new: S) {} //~ ERROR E0533
//--- method as pattern, mended
struct S;
impl S {
    fn new() {}
}
fn f(S: S) {}

//--- struct variant as unit
enum E {
    A {}
}
fn f(E::A: E) {} //~ ERROR E0533
//--- struct variant as unit, mended
enum E {
    A {}
}
fn f(E::A {}: E) {}

//--- struct variant as value
enum E {
    A {}
}
fn f() { E::A; } //~ ERROR E0533
//--- struct variant as value, mended
enum E {
    A {}
}
fn f() { E::A {}; }

//--- tuple variant through self
enum E {
    A(u8)
}
impl E {
    fn f(self) { let Self::A = self; } //~ ERROR E0533
}
//--- tuple variant through self, mended
enum E {
    A(u8)
}
impl E {
    fn f(self) { let Self::A(_) = self; }
}

//--- generic length pattern
fn f<const N: usize>(a: [u8; N]) { let [_, _] = a; } //~ ERROR E0308
//--- generic length pattern, mended
fn f<const N: usize>(a: [u8; 2]) { let [_, _] = a; }

//--- generic length rest
fn f<const N: usize>(a: [u8; N]) { if let [_, ..] = a {} } //~ ERROR E0730
//--- generic length rest, mended
fn f<const N: usize>(a: [u8; N]) { if let [_, ..] = a[..] {} }

//--- non exhaustive pattern
fn f(a: std::alloc::LayoutError) { let std::alloc::LayoutError {} = a; } //~ ERROR E0638
//--- non exhaustive pattern, mended
fn f(a: std::alloc::LayoutError) { let std::alloc::LayoutError { .. } = a; }

//--- non exhaustive literal
fn f() { let _ = std::alloc::LayoutError {}; } //~ ERROR E0639
//--- non exhaustive literal, mended
fn f() { let _: std::alloc::LayoutError; }

//--- non exhaustive cast
fn f(a: std::sync::atomic::Ordering) -> u8 { a as u8 }

//--- union two fields
union U {
    a: u8,
    b: u8
}
unsafe fn f(U { a, b }: U) {} //~ ERROR a union pattern must have exactly one field,
//--- union two fields, mended
union U {
    a: u8,
    b: u8
}
unsafe fn f(U { a }: U) {}

//--- union rest
union U {
    a: u8,
    b: u8
}
unsafe fn f(U { a, .. }: U) {} //~ ERROR a union pattern must have exactly one field,
//--- union rest, mended
union U {
    a: u8,
    b: u8
}
unsafe fn f(U { a }: U) {}

//--- integers split
fn f(a: i8) {
    match a { //~ ERROR E0004
        i8::MIN..=-1 | 1..=i8::MAX => {}
    }
}
//--- integers split, mended
fn f(a: i8) {
    match a {
        i8::MIN..=-1 | 0..=i8::MAX => {}
    }
}

//--- wide integers split
fn f(a: u128) {
    match a { //~ ERROR E0004
        0..u128::MAX => {}
    }
}
//--- wide integers split, mended
fn f(a: u128) {
    match a {
        0..=u128::MAX => {}
    }
}

//--- usize from maximum
fn f(a: usize) {
    match a { //~ ERROR E0004
        0..usize::MAX | usize::MAX => {}
    }
}
//--- usize from maximum, mended
fn f(a: usize) {
    match a {
        0..usize::MAX | usize::MAX.. => {}
    }
}

//--- isize up to minimum
fn f(a: isize) {
    match a { //~ ERROR E0004
        isize::MIN => {}
        -0x7FFF_FFFF_FFFF_FFFF.. => {}
    }
}
//--- isize up to minimum, mended
fn f(a: isize) {
    match a {
        ..=isize::MIN => {}
        -0x7FFF_FFFF_FFFF_FFFF.. => {}
    }
}

//--- usize below zero
fn f(a: usize) { if let ..0 = a {} } //~ ERROR E0579
//--- usize below zero, mended
fn f(a: usize) { if let ..1 = a {} }

//--- isize below minimum
fn f(a: isize) { if let ..isize::MIN = a {} } //~ ERROR E0579

//--- float below infinity
fn f(a: f32) { if let ..f32::NEG_INFINITY = a {} } //~ ERROR E0579

//--- overflowing literal wraps
#[allow(overflowing_literals)]
fn f(a: i8) {
    match a {
        128..=127 => {}
    }
}

//--- pairs of bools
fn f(a: (bool, bool)) {
    match a { //~ ERROR E0004
        (true, _) | (_, true) => {}
    }
}
//--- pairs of bools, mended
fn f(a: (bool, bool)) {
    match a {
        (true, _) | (_, true) => {}
        (false, false) => {}
    }
}

//--- nested or with guard
fn f(a: Option<bool>) {
    match a { //~ ERROR E0004
        Some(true | false) if true => {}
        None => {}
    }
}
//--- nested or with guard, mended
fn f(a: Option<bool>) {
    match a {
        Some(true | false) => {}
        None => {}
    }
}

//--- if let guard does not count
fn f(a: u8) {
    match a { //~ ERROR E0004
        _ if let _ = a => {}
    }
}
//--- if let guard does not count, mended
fn f(a: u8) {
    match a {
        _ if let _ = a => {}
        _ => {}
    }
}

//--- constant covers
const A: Option<bool> = Some(true);
fn f(a: Option<bool>) {
    match a { //~ ERROR E0004
        A | None => {}
    }
}
//--- constant covers, mended
const A: Option<bool> = Some(true);
fn f(a: Option<bool>) {
    match a {
        A | None => {}
        Some(false) => {}
    }
}

//--- constant reference covers
const A: &bool = &true;
fn f(a: &bool) {
    match a {
        A | &false => {}
    }
}

//--- constant slice covers
const A: &[bool] = &[];
fn f(a: &[bool]) {
    match a { //~ ERROR E0004
        A | [_, _, ..] => {}
    }
}
//--- constant slice covers, mended
const A: &[bool] = &[];
fn f(a: &[bool]) {
    match a {
        A | [_, ..] => {}
    }
}

//--- empty byte string
fn f(a: &[u8]) {
    match a {
        b"" | [_, ..] => {}
    }
}

//--- huge array
fn f(a: [bool; 100000]) {
    match a { //~ ERROR E0004
        [true, ..] | [.., true] | [false, .., true] => {}
    }
}
//--- huge array, mended
fn f(a: [bool; 100000]) {
    match a {
        [true, ..] | [.., true] | [false, .., false] => {}
    }
}

//--- array overlapping ends
fn f(a: [bool; 1]) {
    match a {
        [true, ..] | [.., false] => {}
    }
}

//--- box is opaque
enum V {}
fn f(a: Box<V>) { match a {} } //~ ERROR E0004
//--- box is opaque, mended
enum V {}
fn f(a: Box<V>) { match *a {} }

//--- empty behind box field
enum V {}
fn f(a: Box<Option<V>>) {
    match *a { //~ ERROR E0004
        None => {}
    }
}

//--- empty behind deref call
enum V {}
fn f(a: std::rc::Rc<Option<V>>) {
    match *a { //~ ERROR E0004
        None => {}
    }
}
//--- empty behind deref call, mended
enum V {}
fn f(a: std::rc::Rc<Option<V>>) {
    match *a {
        None => {}
        _ => {}
    }
}

//--- empty in closure capture
enum V {}
fn f(a: Option<V>) {
    || match a {
        None => {}
    };
}

//--- empty in let behind reference
enum V {}
fn f(a: &Result<u8, V>) { let Ok(b) = *a; } //~ ERROR E0005
//--- empty in let behind reference, mended
enum V {}
fn f(a: &Result<u8, V>) { let Ok(b) = { unsafe { std::ptr::read(a) } }; }

//--- empty field behind reference
enum V {}
fn f(a: &(u8, V)) { match *a {} } //~ ERROR E0004
//--- empty field behind reference, mended
enum V {}
fn f(a: &(u8, V)) { match a.1 {} }

//--- empty tuple by value
enum V {}
fn f(a: (u8, V)) { match a {} }

//--- empty by slice index
enum V {}
fn f(a: &[Option<V>]) {
    match a[0] { //~ ERROR E0004
        None => {}
    }
}
//--- empty by slice index, mended
enum V {}
fn f(a: &[Option<V>]) {
    match a[0] {
        None => {}
        _ => {}
    }
}

//--- empty recursive
struct S(Box<S>);
fn f(a: Option<S>) { let None = a; } //~ ERROR E0005
//--- empty recursive, mended
struct S(Box<S>);
fn f(a: Option<S>) { let None = a else { return }; }

//--- empty maybe uninit
enum V {}
fn f(a: Option<std::mem::MaybeUninit<V>>) { let None = a; } //~ ERROR E0005
//--- empty maybe uninit, mended
enum V {}
fn f(a: Option<std::mem::MaybeUninit<V>>) { let None = a else { return }; }

//--- empty foreign
fn f(a: Result<u8, std::convert::Infallible>) { let Ok(_) = a; }

//--- empty private in own module
enum V {}
pub struct S(V);
mod m {
    fn f(a: Option<super::S>) { let None = a; }
}

//--- empty local non exhaustive
#[non_exhaustive]
enum V {}
fn f(a: V) { match a {} }

//--- empty call result
fn g() -> ! { loop {} }
fn f() { match g() {} }

//--- empty in for
enum V {}
fn f(a: Vec<Result<u8, V>>) { for Ok(_) in &a {} } //~ ERROR E0005
//--- empty in for, mended
enum V {}
fn f(a: Vec<Result<u8, V>>) { for Ok(_) in a {} }

//--- empty by where clause
enum V {}
fn f<T: Iterator<Item = V>>(a: Option<T::Item>) { let None = a; }

//--- union fields do not combine
union U {
    a: bool,
    b: bool
}
unsafe fn f(u: U) {
    match u { //~ ERROR E0004
        U { a: true } | U { b: false } => {}
    }
}
//--- union fields do not combine, mended
union U {
    a: bool,
    b: bool
}
unsafe fn f(u: U) {
    match u {
        U { a: true } | U { a: false } => {}
    }
}

//--- opaque in own body
fn f(n: u8) -> impl Copy {
    if n > 0 {
        let a: bool = f(0);
        match a {
            true | false => {}
        }
    }
    true
}

//--- unreachable alternative
#[deny(unreachable_patterns)]
fn f(a: u8) {
    match a {
        1 | 1 => {} //~ ERROR unreachable_patterns
        _ => {}
    }
}
//--- unreachable alternative, mended
#[deny(unreachable_patterns)]
fn f(a: u8) {
    match a {
        1 | 2 => {}
        _ => {}
    }
}

//--- unreachable after range
#[deny(unreachable_patterns)]
fn f(a: char) {
    match a {
        'a'..='z' => {}
        'q' => {} //~ ERROR unreachable_patterns
        _ => {}
    }
}
//--- unreachable after range, mended
#[deny(unreachable_patterns)]
fn f(a: char) {
    match a {
        'a'..='z' => {}
        'Q' => {}
        _ => {}
    }
}
//--- unreachable float zero, mended
#[deny(unreachable_patterns)]
fn f(a: f32) {
    match a {
        0.0 => {}
        -1.0 => {}
        _ => {}
    }
}

//--- unreachable text
const A: &str = "a";
#[deny(unreachable_patterns)]
fn f(a: &str) {
    match a {
        A => {}
        "a" => {} //~ ERROR unreachable_patterns
        _ => {}
    }
}
//--- unreachable text, mended
const A: &str = "a";
#[deny(unreachable_patterns)]
fn f(a: &str) {
    match a {
        A => {}
        "b" => {}
        _ => {}
    }
}

//--- unreachable empty arm
enum V {}
#[deny(unreachable_patterns)]
fn f(a: Option<V>) {
    match a {
        None => {}
        Some(_) => {}
    }
}

//--- constant with private field
mod m {
    #[derive(PartialEq)]
    pub struct S(u8);
    pub const A: S = S(1);
}
fn f(a: m::S) { if let m::A = a {} }

//--- constant derives only for others
#[derive(PartialEq)]
struct W<T>(std::marker::PhantomData<T>);
struct S;
const A: W<S> = W(std::marker::PhantomData);
fn f() { let A = A; } //~ ERROR a constant of type `W<S>` cannot be used as
//--- constant derives only for others, mended
#[derive(PartialEq)]
struct W<T>(std::marker::PhantomData<T>);
#[derive(PartialEq)]
struct S;
const A: W<S> = W(std::marker::PhantomData);
fn f() { let A = A; }

//--- constant closure in tuple
const A: (u8, fn()) = (1, || {});
fn f() { if let A = A {} } //~ ERROR a constant of type `fn()` cannot be used as
//--- constant closure in tuple, mended
const A: (u8, u8) = (1, 1);
fn f() { if let A = A {} }

//--- constant manually drop
const A: std::mem::ManuallyDrop<u8> = std::mem::ManuallyDrop::new(1);
fn f() { if let A = A {} } //~ ERROR a constant of type `MaybeDangling<u8>`

//--- constant cell
const A: Option<std::cell::Cell<u8>> = Some(std::cell::Cell::new(1));
fn f() { if let A = A {} } //~ ERROR a constant of type `Cell<u8>` cannot be used
//--- constant cell, mended
const A: Option<std::cell::Cell<u8>> = None;
fn f() { if let A = A {} }

//--- constant non zero
const A: std::num::NonZeroU8 = std::num::NonZeroU8::MIN;
fn f() { if let A = A {} }

//--- constant duration
fn f(a: std::time::Duration) { if let std::time::Duration::ZERO = a {} }

//--- constant of unsized struct
#[derive(PartialEq)]
struct S<T: ?Sized>(T);
const A: &S<[u8]> = &S([1]);
fn f() { if let A = A {} } //~ ERROR a `S<[u8]>` cannot be used as a pattern
//--- constant of unsized struct, mended
#[derive(PartialEq)]
struct S<T: ?Sized>(T);
const A: &S<[u8; 1]> = &S([1]);
fn f() { if let A = A {} }

//--- constant of c string
const A: &std::ffi::CStr = c"a";
fn f() { if let A = A {} } //~ ERROR a `CStr` cannot be used as a pattern
//--- constant of c string, mended
const A: &[u8] = b"a";
fn f() { if let A = A {} }

//--- constant of foreign static
extern "C" { static S: u8; } const A: &u8 = unsafe { &S }; fn f() { if let A = A {} }
//~^ ERROR a constant of type `u8` cannot be used as a
//--- constant of foreign static, mended
extern "C" { static S: u8; } const A: &u8 = &1; fn f() { if let A = A {} }

//--- constant failing
const A: u8 = panic!(); //~ ERROR E0080
fn f(a: u8) {
    match a {
        A => {}
        _ => {}
    }
}
//--- constant failing, mended
const A: u8 = 1;
fn f(a: u8) {
    match a {
        A => {}
        _ => {}
    }
}

//--- constant long tuple
const A: (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8) =
    unsafe { std::mem::zeroed() };
fn f() { if let A = A {} } //~ ERROR a constant of type `(u8, u8, u8, u8, u8, u8,
//--- constant long tuple, mended
const A: (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8) = unsafe { std::mem::zeroed() };
fn f() { if let A = A {} }

//--- constant negative zero
const A: f32 = -0.0;
fn f(a: f32) { if let A = a {} }

//--- constant lifetime generic
struct S<'a>(&'a u8);
impl<'a> S<'a> {
    const A: u8 = 1;
    fn f() { if let Self::A = 1 {} }
}

//--- constant of self in trait
trait T {
    const A: u8 = 1;
    fn f() { if let Self::A = 1 {} } //~ ERROR E0158
}
//--- constant of self in trait, mended
trait T {
    const A: u8 = 1;
    fn f() { if Self::A == 1 {} }
}

//--- constant generic sized
struct S<T>(T);
impl<T> S<T> {
    const A: usize = size_of::<T>();
}
fn f<U>() { if let S::<U>::A = 1 {} } //~ ERROR E0158
//--- constant generic sized, mended
struct S<T>(T);
impl<T> S<T> {
    const A: usize = size_of::<T>();
}
fn f<U>() { if let S::<u8>::A = 1 {} }

//--- at over rest
fn f(a: [String; 2]) { let b @ [ref c @ .., _] = a; }
//~^ ERROR `b` moves a value that the same pattern
//--- at over rest, mended
fn f(a: [String; 2]) { let ref b @ [ref c @ .., _] = a; }

//--- at by default mode
fn f(a: &mut Option<u8>) {
    if let b @ Some(c) = a { //~ ERROR `b` moves a value that the same pattern
        *c = 1;
        *b = None;
        *c = 2;
    }
}

//--- at copy then mutable
fn f(mut a: Option<u8>) {
    if let b @ Some(ref mut c) = a { //~ ERROR E0503
        *c = 1;
    }
}

//--- at mutable then copy
fn f(mut a: Option<u8>) {
    if let ref mut b @ Some(c) = a {
        *b = None;
    }
}

//--- move out of slice
fn f(a: Box<[String]>) { if let [b] = *a {} } //~ ERROR E0508
//--- move out of slice, mended
fn f(a: Box<[String; 1]>) { if let [b] = *a {} }

//--- move out of destructor
struct S(String);
impl Drop for S {
    fn drop(&mut self) {}
}
fn f(S(a): S) {} //~ ERROR E0509
//--- move out of destructor, mended
struct S(String);
impl Drop for S {
    fn drop(&mut self) {}
}
fn f(S(ref a): S) {}

//--- mutate binding in guard
fn f(a: Option<u8>) {
    match a {
        Some(mut b)
            if {
                b = 1; //~ ERROR E0594
                true
            } => {}
        _ => {}
    }
}
//--- mutate binding in guard, mended
fn f(a: Option<u8>) {
    match a {
        Some(mut b) if { true } => {}
        _ => {}
    }
}

//--- mutable reference in guard
fn f(a: &mut Option<Vec<u8>>) {
    match a {
        Some(b) if b.pop().is_some() => {} //~ ERROR E0596
        _ => {}
    }
}
//--- mutable reference in guard, mended
fn f(a: &mut Option<Vec<u8>>) {
    match a {
        Some(b) if b.last().is_some() => {}
        _ => {}
    }
}

//--- explicit ref from old macro
//@ edition: 2024
fn f(a: &Option<u8>) -> bool { matches!(a, Some(ref b)) }
//~^ ERROR a binding's mode cannot be written within a
//--- explicit ref from old macro, mended
//@ edition: 2024
fn f(a: &Option<u8>) -> bool { matches!(a, Some(b)) }

//--- explicit ref in rest
//@ edition: 2024
fn f(a: &[u8; 2]) { let [_, ref b @ ..] = a; }
//~^ ERROR a binding's mode cannot be written within a
//--- explicit ref in rest, mended
//@ edition: 2024
fn f(a: &[u8; 2]) { let [_, b @ ..] = a; }

//--- explicit mut in shorthand
//@ edition: 2024
struct S {
    a: u8
}
fn f(S { mut a }: &S) {} //~ ERROR a binding's mode cannot be written within a
//--- explicit mut in shorthand, mended
//@ edition: 2024
struct S {
    a: u8
}
fn f(&S { mut a }: &S) {}
