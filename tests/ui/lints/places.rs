// The many places where one lint may be raised, beside those where it may not.
//@ flags: --crate-type=lib --emit=metadata -Dwarnings
//--- deprecated
#![allow(unused)]
#[deprecated] macro_rules! old { () => {} }
#[deprecated] #[macro_export] macro_rules! old2 { () => {} }
old!(); //~ ERROR deprecated
crate::old2!(); //~ ERROR deprecated
pub trait T { #[deprecated] type A; #[deprecated] const C: u8 = 0; #[deprecated] fn m(&self) {} }
fn a<X: T>(_: X::A) {} //~ ERROR deprecated
fn b<X: T>(_: <X as T>::A) {} //~ ERROR deprecated
fn c<X: T<A = u8>>(x: X) { //~ ERROR deprecated
  X::C; //~ ERROR deprecated
  let _: Option<X::A>; //~ ERROR deprecated
}
type O = Box<dyn U<B = u8>>; //~ ERROR deprecated
trait U { #[deprecated] type B; }
impl T for u8 { type A = u8; fn m(&self) {} }
pub struct S(#[deprecated] u8, u8);
pub struct N { #[deprecated] a: u8, b: u8 }
fn d(s: S, n: N) {
  let S(x, _) = s; //~ ERROR deprecated
  let S(_, y) = s; //~ ERROR deprecated
  let S(..) = s;
  let N { b, .. } = n;
  let _ = N { b: 1, ..n };
  let _ = S(1, 2);
  std::mem::offset_of!(N, a); //~ ERROR deprecated
}
#[deprecated] pub mod m { pub fn f() {} pub struct Q; pub enum E { A, B{x: u8} } }
use m::*; //~ ERROR deprecated
use m::{Q as R, //~ ERROR deprecated
  E::A}; //~ ERROR deprecated
fn e() { m::f(); //~ ERROR deprecated
  let _ = E::B { //~ ERROR deprecated
    x: 1 };
  let _ = <m::Q>::default; //~ ERROR deprecated
}
impl Default for Q { fn default() -> Self { Self } } //~ ERROR deprecated
pub enum En { #[deprecated] V, #[deprecated] W(u8), #[deprecated] X {} }
type Al = En;
impl En { fn f(self) { 
  Self::V; //~ ERROR deprecated
  Al::W(1); //~ ERROR deprecated
  Self::X {}; //~ ERROR deprecated
  match self { Self::V => {} //~ ERROR deprecated
   Self::W(_) => {} //~ ERROR deprecated //~ ERROR deprecated
   Al::X {} => {} } } } //~ ERROR deprecated
#[deprecated] #[derive(Clone, Debug, Default, PartialEq)] pub struct D { a: u8 }
#[deprecated(since = "99.0.0")] fn fut() {}
#[deprecated] impl S { fn z() {} }
fn g() { fut(); //~ ERROR deprecated
 S::z(); } //~ ERROR deprecated
#[deprecated] extern "C" { fn ext(); } //~ ERROR useless_deprecated
fn h() { unsafe { ext() } } //~ ERROR deprecated
//--- unused imports
#![allow(dead_code)]
mod empty {} pub use empty::*; //~ ERROR unused_imports
mod only_macro { macro_rules! x { () => {} } } use only_macro::*; //~ ERROR unused_macros //~ ERROR unused_imports
mod a { pub struct A; pub fn f() {} pub trait T { fn t(&self) {} } impl T for u8 {} pub enum E { X, Y } pub(crate) fn c() {} }
use a::{}; //~ ERROR unused_imports
use a::{self as b}; //~ ERROR unused_imports
use a::T as _; //~ ERROR unused_imports
use a::E::*; //~ ERROR unused_imports
use a::E::{self, X}; //~ ERROR unused_imports
pub(crate) use a::f; //~ ERROR unused_imports
mod c { pub use crate::a::A; } //~ ERROR unused_imports
mod d { use super::*; } //~ ERROR unused_imports
mod e { use crate::a::*; fn g() { 1u8.t() } }
mod g { use std::fmt::Write; use std::io::Write as _; fn h(s: &mut String) { write!(s, "").unwrap() } } //~ ERROR unused_imports
mod h { use std::ops::Add; fn h() -> u8 { 1 + 1 } } //~ ERROR unused_imports
mod i { use std::fmt::Debug; #[derive(Debug)] struct S; }
mod j { use crate::a::T; /** [T] */ fn f() {} } //~ ERROR unused_imports
mod k { use crate::a::A; #[cfg(false)] fn f(_: A) {} } //~ ERROR unused_imports
mod l { use crate::a::f; fn g() { use crate::a::f; f() } } //~ ERROR unused_imports
mod m { use crate::a::T; fn g<X: crate::a::T>(x: X) { x.t() } } //~ ERROR unused_imports
mod n { use crate::a::T; fn g(x: &dyn crate::a::T) { x.t() } } //~ ERROR unused_imports
mod o { use std::iter::Iterator; fn g() { (0..1).count(); } }
mod p { use std::vec; fn g() { vec![1]; } }
//--- patterns
#![allow(dead_code, unused_variables)]
enum V {} enum E { A, B }
fn a(x: u8, o: Option<V>, r: Result<u8, V>, e: E, s: &[u8], t: &str, f: f32, rv: &Option<V>) {
 match x { _ => {}
  1 => {} } //~ ERROR unreachable_patterns
 match x { 1 |
  1 => {} 0..=255 => {} //~ ERROR unreachable_patterns
  _ => {} } //~ ERROR unreachable_patterns
 match o { None => {}
  Some(_) => {} }
 match r { Ok(_) => {}
  _ => {} }
 match rv { None => {}
  Some(_) => {} }
 match e { A => {} //~ ERROR E0170 //~ ERROR non_snake_case
  B => {} } //~ ERROR E0170 //~ ERROR unreachable_patterns //~ ERROR non_snake_case
 match s { [] => {} [..] => {}
  [_] => {} } //~ ERROR unreachable_patterns
 match t { "a" => {}
  "a" => {} _ => {} } //~ ERROR unreachable_patterns
 match f { 0.0 => {}
  -0.0 => {} 1.0..=2.0 => {} //~ ERROR unreachable_patterns
  1.5 => {} _ => {} } //~ ERROR unreachable_patterns
 if let _ = x {} //~ ERROR irrefutable_let_patterns
 while let y = x { break } //~ ERROR irrefutable_let_patterns
 let z = x else { return }; //~ ERROR irrefutable_let_patterns
 if let (_ | //~ ERROR unused_parens //~ ERROR irrefutable_let_patterns
  1) = x {} //~ ERROR unreachable_patterns
 match x { y if let z = y => {} _ => {} } //~ ERROR irrefutable_let_patterns
 let (0 |
  0 | _) = x; //~ ERROR unreachable_patterns
 matches!(x, _);
 match (x, x) { (1, _) | (_, 1) => {}
  (1 | 2, //~ ERROR unreachable_patterns
  1) => {} _ => {} }
}
//--- recursion
#![allow(dead_code, unused)]
fn a() { a() } //~ ERROR unconditional_recursion
fn b(x: bool) { if x { b(x) } else { b(x) } } //~ ERROR unconditional_recursion
fn c(x: bool) { if x { panic!() } c(x) }
fn d() { loop { d() } } //~ ERROR unconditional_recursion
struct S; impl Default for S { fn default() -> S { S { ..Default::default() } } } //~ ERROR unconditional_recursion
impl Clone for S { fn clone(&self) -> S { self.clone() } } //~ ERROR unconditional_recursion
impl PartialEq for S { fn eq(&self, o: &S) -> bool { self == o } }
impl std::ops::Deref for S { type Target = u8; fn deref(&self) -> &u8 { self } } //~ ERROR unconditional_recursion
impl std::ops::Index<u8> for S { type Output = u8; fn index(&self, i: u8) -> &u8 { &self[i] } } //~ ERROR unconditional_recursion
trait T { fn f(&self) { self.f() } //~ ERROR unconditional_recursion
 fn g<X: T>(x: X) { X::g(x) } }
fn e<X>() { e::<u8>() } //~ ERROR unconditional_recursion
fn f() { let c = || f(); }
async fn g() { Box::pin(g()).await }
struct D; impl Drop for D { fn drop(&mut self) { let _ = std::mem::replace(self, D); } }
fn h() -> u8 { let p = h; p() } //~ ERROR unconditional_recursion
impl std::fmt::Display for S { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, "{}", self) } }
fn i(x: u8) { while x > 0 {} i(x) }
//--- unreachable code
#![allow(dead_code, unused_variables, unused_must_use, unused_assignments)]
enum V {} fn v() -> V { loop {} }
struct S { a: u8, b: u8 }
fn a() { return;
  let x = 1; } //~ ERROR unreachable_code
fn b() { [return,
  1]; } //~ ERROR unreachable_code
fn c() { (1, //~ ERROR unreachable_code
  return); }
fn d() { S { a: return,
  b: 1 }; } //~ ERROR unreachable_code
fn e() { let x;
  x = return; } //~ ERROR unreachable_code
fn f() { if (return) { //~ ERROR unreachable_code
  } }
fn g() { match (return) { () =>
   {} } } //~ ERROR unreachable_code
fn h() { while (return) { //~ ERROR unreachable_code
  g() } }
fn i() { v();
  g(); } //~ ERROR unreachable_code
fn j() { loop { continue;
  g() } } //~ ERROR unreachable_code
fn k() { false && return;
  g(); }
fn l() { (return) as u8; }
fn m() { drop( //~ ERROR unreachable_code //~ ERROR dropping_copy_types
  return); }
fn n() { 1u8.max( //~ ERROR unreachable_code
  return); }
fn o() { return //~ ERROR unreachable_code
  return; }
fn p() { let c = || { return;
  g() }; g() } //~ ERROR unreachable_code
fn q() { panic!();
  fn inner() {}
  ; //~ ERROR redundant_semicolons
  println!(); } //~ ERROR unreachable_code
fn r() -> u8 { std::process::exit(1);
  unreachable!() } //~ ERROR unreachable_code
fn s(x: u8) { match x { 0 => return, _ => panic!() }
  g() } //~ ERROR unreachable_code
fn t() { 'a: { break 'a;
  g() } g() } //~ ERROR unreachable_code
async fn u() { async { loop {} }.await;
  g() }
fn w() -> Result<(), ()> { Err(return Ok(()))?; //~ ERROR unreachable_code
  Ok(()) }
fn x() { & //~ ERROR unreachable_code
  return; }
fn y() { 1 +
  { return; 1 }; } //~ ERROR unreachable_code
fn z() { let Some(_) = Some(1) else { return;
   panic!() }; for _ in 0..1 { break; //~ ERROR unreachable_code
   g() } } //~ ERROR unreachable_code
fn aa() { let x = (v(), //~ ERROR unreachable_code
   1); let y = x; }
fn ab(p: *const V) { unsafe { let _ = *p; } g() }
//--- what is public
//! x
#![warn(missing_docs, missing_debug_implementations, missing_copy_implementations, unreachable_pub, unnameable_types)]
#![allow(dead_code)]
pub struct A { pub a: u8, //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations //~ ERROR missing_docs //~ ERROR missing_docs
  b: u8 }
pub struct T(pub u8); //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations //~ ERROR missing_docs
pub enum E { //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations //~ ERROR missing_docs
  A { //~ ERROR missing_docs
   x: u8 }, //~ ERROR missing_docs
  B(u8) } //~ ERROR missing_docs
pub trait Tr { //~ ERROR missing_docs
  fn f(); //~ ERROR missing_docs
  type A; //~ ERROR missing_docs
  const C: u8; } //~ ERROR missing_docs
impl Tr for A { fn f() {} type A = u8; const C: u8 = 1; }
impl A { pub fn g() {} //~ ERROR missing_docs
  pub const K: u8 = 1; } //~ ERROR missing_docs
#[doc(hidden)] pub mod h { pub fn f() {} pub struct H; } //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations
impl h::H { pub fn g() {} } //~ ERROR missing_docs
mod p { pub fn re() {} //~ ERROR missing_docs
  pub fn no() {} //~ ERROR unreachable_pub
  pub struct Un; //~ ERROR unnameable_types //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations
  impl Un { pub fn m() {} }
  pub mod q { pub fn deep() {} } //~ ERROR unreachable_pub //~ ERROR missing_docs
  pub use self::q::deep;
  pub struct Z { pub f: u8 } } //~ ERROR unreachable_pub
pub use p::{re, deep};
/** x */ pub fn un() -> p::Un { p::Un }
#[macro_export] macro_rules! m { () => {} } //~ ERROR missing_docs
extern "C" { pub fn ext(); //~ ERROR missing_docs
  pub static S: u8; } //~ ERROR missing_docs
pub type Al = u8; //~ ERROR missing_docs
#[doc = ""] pub fn empty() {}
#[doc(alias = "x")] pub fn alias() {} //~ ERROR missing_docs
pub union U { pub a: u8 } //~ ERROR missing_copy_implementations //~ ERROR missing_debug_implementations //~ ERROR missing_docs //~ ERROR missing_docs
pub extern crate core;
pub mod inner { //! x
}
//--- attributes
#![allow(dead_code)]
#[inline] #[inline] fn a() {} //~ ERROR unused_attributes
#[cold] struct S; //~ ERROR unused_attributes
#[must_use] mod m {} //~ ERROR unused_attributes
#[must_use] impl S {} //~ ERROR unused_attributes
#[no_mangle] struct T; //~ ERROR unused_attributes
#[macro_use] fn b() {} //~ ERROR unused_attributes
#[macro_export] fn c() {} //~ ERROR unused_attributes
#[path = "x"] fn d() {} //~ ERROR unused_attributes
#[no_std] fn e() {} //~ ERROR unused_attributes
#[crate_name = "x"] mod n {} //~ ERROR unused_attributes
mod o { #![no_main] } //~ ERROR unused_attributes
#[recursion_limit = "1"] fn f() {} //~ ERROR unused_attributes
#[automatically_derived] struct U; //~ ERROR unused_attributes
#[ignore] struct V; //~ ERROR unused_attributes
#[should_panic] struct W; //~ ERROR unused_attributes
#[link_name = "x"] fn g() {} //~ ERROR unused_attributes
#[link_section = "x"] struct X; //~ ERROR unused_attributes
#[link(name = "x")] fn h() {} //~ ERROR unused_attributes
#[no_implicit_prelude] fn i() {} //~ ERROR unused_attributes
#[allow()] fn j() {} //~ ERROR unused_attributes
#[repr()] struct Y; //~ ERROR unused_attributes
#[derive()] struct Z;
#[cfg_attr(all(),)] fn k() {} //~ ERROR unused_attributes
trait Tr { #[inline] fn p(); //~ ERROR unused_attributes
 #[inline] const C: u8; //~ ERROR unused_attributes
 #[cold] fn q(); //~ ERROR unused_attributes
 #[must_use] type T; } //~ ERROR unused_attributes
impl Tr for u8 { #[must_use] fn p() {} //~ ERROR unused_attributes
 const C: u8 = 1; fn q() {} type T = u8; }
extern "C" { #[inline] fn r(); //~ ERROR unused_attributes
 #[no_mangle] fn s(); //~ ERROR unused_attributes
 #[no_mangle] static ST: u8; } //~ ERROR unused_attributes
fn t() { #[inline] println!(); //~ ERROR unused_attributes
 #[allow(unused)] println!(); //~ ERROR unused_attributes
 #[must_use] let _ = 1; //~ ERROR unused_attributes
 match 1 { #[inline] _ => {} } //~ ERROR unused_attributes
 match 1 { #[cold] _ => {} } //~ ERROR unused_attributes
 #[doc = "x"] let _ = 1; } //~ ERROR unused_doc_comments
struct F { #[inline] a: u8, //~ ERROR unused_attributes
 #[non_exhaustive] b: u8 } //~ ERROR unused_attributes
#[must_use] #[must_use = "x"] fn u() {} //~ ERROR unused_attributes
#[non_exhaustive] #[non_exhaustive] struct Ne; //~ ERROR unused_attributes
#[inline] #[no_mangle] fn v() {} //~ ERROR unused_attributes
#[allow(reason = "x")] fn w() {} //~ ERROR unused_attributes
#[deprecated] use std::fmt as _; //~ ERROR unused_imports
#[no_builtins] fn y() {} //~ ERROR unused_attributes
#[feature(x)] fn z() {} //~ ERROR unused_attributes
#[windows_subsystem = "windows"] fn aa() {} //~ ERROR unused_attributes
#[track_caller] #[track_caller] fn ab() {} //~ ERROR unused_attributes
//--- impls in bodies
#![allow(dead_code, unused)]
struct S; trait T {} struct W<X>(X);
fn a() { struct L; trait Lt {}
 impl T for S {} //~ ERROR non_local_definitions
 impl T for L {}
 impl Lt for S {}
 impl T for W<L> {}
 impl T for &L {}
 impl S { fn f() {} } //~ ERROR non_local_definitions
 impl From<L> for S { fn from(_: L) -> S { S } }
 #[macro_export] macro_rules! m { () => {} } //~ ERROR non_local_definitions
 fn inner() { impl T for [L; 1] {} } //~ ERROR non_local_definitions
 mod q { impl crate::T for u8 {} }
}
const _: () = { impl T for u16 {}
  const _: () = { impl T for u32 {} }; };
const NAMED: () = { impl T for u64 {} }; //~ ERROR non_local_definitions
static ST: u8 = { impl T for i8 {} 1 }; //~ ERROR non_local_definitions
type A = [u8; { impl T for i16 {} 1 }]; //~ ERROR non_local_definitions
fn b() { let _ = || { impl T for i32 {} }; } //~ ERROR non_local_definitions
//--- panic messages
//@ edition: 2018
#![allow(unreachable_code)]
pub fn f(s: &'static str) { //~ ERROR unused_variables
 panic!("{}"); //~ ERROR non_fmt_panics
 panic!(s); //~ ERROR non_fmt_panics
 panic!(1); //~ ERROR non_fmt_panics
 assert!(false, s); //~ ERROR non_fmt_panics
 assert!(false, "{{"); //~ ERROR non_fmt_panics
 panic!(concat!("{", "}")); //~ ERROR non_fmt_panics
 panic!(format!("a")); //~ ERROR non_fmt_panics
 unreachable!(s); //~ ERROR non_fmt_panics
 unreachable!("{}"); //~ ERROR non_fmt_panics
 core::panic!(s); //~ ERROR non_fmt_panics
 debug_assert!(true, "{s}"); //~ ERROR non_fmt_panics
 todo!("a");
 println!("{}", a = 1); //~ ERROR named_arguments_used_positionally
 println!("{:1$}", 1, w = 2); //~ ERROR named_arguments_used_positionally
}
