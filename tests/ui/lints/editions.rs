//@ flags: --crate-type=lib --emit=metadata
//--- keywords
//@ edition: 2015
#![deny(keyword_idents)]
pub fn async(try: u8, r#await: u8) {} //~ ERROR keyword_idents_2018 //~ ERROR keyword_idents_2018
pub fn dyn(_: &dyn Send) { let gen = 1; } //~ ERROR keyword_idents_2018 //~ ERROR keyword_idents_2024
pub fn lifetime<'gen>() {} //~ ERROR keyword_idents_2024
macro_rules! take { ($async:tt dyn await) => {} } //~ ERROR keyword_idents_2018
#[cfg(false)]
fn disabled(_: Box<dyn Send>) { try!(x); } //~ ERROR keyword_idents_2018
//--- reserved prefixes
//@ edition: 2018
#![deny(rust_2021_prefixes_incompatible_syntax, rust_2024_guarded_string_incompatible_syntax)]
macro_rules! take { ($($t:tt)*) => {} }
take!(z"text"); //~ ERROR rust_2021_prefixes_incompatible_syntax
take!(k#word); //~ ERROR rust_2021_prefixes_incompatible_syntax
take!(z'c'); //~ ERROR rust_2021_prefixes_incompatible_syntax
take!('a#b); //~ ERROR rust_2021_prefixes_incompatible_syntax
take!(c"text"); //~ ERROR rust_2021_prefixes_incompatible_syntax
take!(b"text" r#raw z "apart");
take!(#"guarded"); //~ ERROR rust_2024_guarded_string_incompatible_syntax
take!(## x); //~ ERROR rust_2024_guarded_string_incompatible_syntax
//--- fragments
//@ edition: 2018
#![deny(rust_2021_incompatible_or_patterns, edition_2024_expr_fragment_specifier)]
macro_rules! either { ($a:pat | $b:pat) => {}; ($($a:pat)|+) => {}; } //~ ERROR rust_2021_incompatible_or_patterns //~ ERROR rust_2021_incompatible_or_patterns
macro_rules! fine { ($a:pat_param | $b:pat) => {}; ($e:expr_2021) => {} }
macro_rules! value { ($($e:expr),*) => {} } //~ ERROR edition_2024_expr_fragment_specifier
//--- paths from the root
//@ edition: 2015
#![deny(absolute_paths_not_starting_with_crate)]
extern crate core as renamed;
pub mod rock { pub fn dig() {} pub mod deep { pub(in rock) fn hidden() {} } } //~ ERROR absolute_paths_not_starting_with_crate
use rock::dig; //~ ERROR absolute_paths_not_starting_with_crate
use {rock::deep, std::mem}; //~ ERROR absolute_paths_not_starting_with_crate
use crate::rock as stone;
use renamed::cell; //~ ERROR absolute_paths_not_starting_with_crate
use ::rock::{deep as a, dig as b}; //~ ERROR absolute_paths_not_starting_with_crate
mod inner { use *; } //~ ERROR absolute_paths_not_starting_with_crate
pub fn f() { ::rock::dig(); ::std::mem::drop(0); rock::dig(); } //~ ERROR absolute_paths_not_starting_with_crate
//--- the paths of the test harness are not the user's
//@ edition: 2015
//@ flags: --test --emit=metadata
#![deny(absolute_paths_not_starting_with_crate)]
#[test] fn passes() {}
//--- a pointer to what is unknown
//@ edition: 2015
#![deny(tyvar_behind_raw_pointer)]
pub fn f(x: u8) { let y = &x as *const _; y.is_null(); } //~ ERROR tyvar_behind_raw_pointer
//--- what becomes unsafe
#![deny(missing_unsafe_on_extern, unsafe_attr_outside_unsafe, deprecated_safe_2024)]
extern "C" {} //~ ERROR missing_unsafe_on_extern
unsafe extern "C" {}
#[no_mangle] //~ ERROR unsafe_attr_outside_unsafe
pub fn named() { std::env::set_var("a", "b"); } //~ ERROR deprecated_safe_2024
#[unsafe(export_name = "other")]
pub fn fine() { unsafe { std::env::remove_var("a") } }
//--- into_iter
//@ edition: 2018
#![deny(array_into_iter, boxed_slice_into_iter)]
pub fn f(boxed: Box<[u8]>) {
    [1].into_iter(); //~ ERROR array_into_iter
    Box::new([1]).into_iter(); //~ ERROR array_into_iter
    (&[1]).into_iter();
    boxed.into_iter(); //~ ERROR boxed_slice_into_iter
    (&boxed).into_iter();
    vec![1].into_iter();
}
//--- the prelude of 2021
//@ edition: 2018
#![deny(rust_2021_prelude_collisions)]
pub trait Convert: Sized { fn try_into(self) {} fn try_from(_: u8) {} fn from_iter(_: u8) {} }
impl Convert for u8 {}
impl<T> Convert for Vec<T> {}
pub struct Own;
impl Own { fn try_into(&self) {} fn try_from(_: u8) {} }
pub struct Taken;
impl Taken { fn try_into(self) {} }
pub fn f(own: &Own) {
    1u8.try_into(); //~ ERROR rust_2021_prelude_collisions
    u8::try_from(1); //~ ERROR rust_2021_prelude_collisions
    u8::from_iter(1);
    <Vec<u8>>::from_iter(1); //~ ERROR rust_2021_prelude_collisions
    <u8 as Convert>::try_from(1);
    u8::try_into(1); //~ ERROR rust_2021_prelude_collisions
    Own.try_into(); //~ ERROR rust_2021_prelude_collisions
    own.try_into();
    Own::try_from(1);
    Taken.try_into();
}
//--- the prelude of 2024
#![deny(rust_2024_prelude_collisions)]
pub trait Ask { fn poll(&self) {} fn into_future(&self) {} }
impl<T> Ask for T {}
pub fn f() {
    std::pin::pin!(async {}).poll(); //~ ERROR rust_2024_prelude_collisions
    async {}.poll();
    0u8.into_future(); //~ ERROR rust_2024_prelude_collisions
    u8::into_future(&0);
}
//--- closures
//@ edition: 2018
#![deny(rust_2021_incompatible_closure_captures)]
pub struct Loud;
impl Drop for Loud { fn drop(&mut self) {} }
pub struct Pointer(*mut u8);
unsafe impl Send for Pointer {}
pub fn f(pointer: Pointer) {
    let pair = (Loud, Loud);
    let _part = || { let _ = drop(pair.0); }; //~ ERROR rust_2021_incompatible_closure_captures
    let pair = (Loud, Loud);
    let _both = || { drop(pair.0); drop(pair.1) };
    let pair = (Loud, String::new());
    let _quiet_rest = || drop(pair.0);
    let pair = (Loud, 0);
    let _moved = move || drop(pair.1); //~ ERROR rust_2021_incompatible_closure_captures
    let pair = (Loud, 0);
    let _borrowed = || drop(pair.1);
    let loud = Loud;
    let _mentioned = move || { let _ = loud; }; //~ ERROR rust_2021_incompatible_closure_captures
    let _sent = move || drop(pointer.0); //~ ERROR rust_2021_incompatible_closure_captures
    let pair = (Loud, Loud);
    let _later = async { drop(pair.0) }; //~ ERROR rust_2021_incompatible_closure_captures
}
//--- patterns
#![deny(rust_2024_incompatible_pat)]
pub fn f(pair: &(u8, &u8), [ref first]: &[u8; 1]) { //~ ERROR rust_2024_incompatible_pat
    let (mut a, _) = pair; //~ ERROR rust_2024_incompatible_pat
    let (_, &b) = pair; //~ ERROR rust_2024_incompatible_pat
    let (c, d) = pair;
    let &(ref e, &f) = pair;
    if let Some((ref g, _)) = Some(pair) {} //~ ERROR rust_2024_incompatible_pat
}
//--- captures of impl Trait
#![deny(impl_trait_overcaptures)]
pub fn named<'a>(x: &'a u8) -> impl Sized { *x } //~ ERROR impl_trait_overcaptures
pub fn elided<T>(x: &u8, _: T) -> impl Sized { *x } //~ ERROR impl_trait_overcaptures
pub fn captured(x: &u8) -> impl Sized + '_ { x }
pub fn listed(x: &u8) -> impl Sized + use<> { *x }
pub fn shortened<'a>(x: &'a &u8) -> impl Sized + 'a { x }
pub fn fixed<'a>(x: &'a mut &u8) -> impl Sized + 'a {} //~ ERROR impl_trait_overcaptures
pub fn unnamed(_: &impl Sized) -> impl Sized {} //~ ERROR impl_trait_overcaptures
pub fn forever(_: &u8) -> impl Sized + 'static {} //~ ERROR impl_trait_overcaptures
pub struct Seam<'a>(&'a u8);
impl<'a> Seam<'a> { pub fn of_impl() -> impl Sized {} pub fn both(&self) -> impl Sized + '_ {} } //~ ERROR impl_trait_overcaptures
pub trait Dig<'a> { type Out; fn dig(&self) -> impl Sized; }
impl Dig<'_> for () { type Out = (); fn dig(&self) -> impl Sized {} }
pub fn ranked() -> impl for<'a> Dig<'a, Out = impl Sized> {} //~ ERROR impl_trait_overcaptures
pub async fn later(_: &u8) -> impl Sized {} //~ ERROR impl_trait_overcaptures
//--- captures that are listed in vain
//@ edition: 2024
#![deny(impl_trait_redundant_captures)]
pub fn all<'a, T>(_: &'a T) -> impl Sized + use<'a, T> {} //~ ERROR impl_trait_redundant_captures
pub fn fewer<'a, T>(_: &'a T) -> impl Sized + use<T> {}
pub fn none() -> impl Sized + use<> {} //~ ERROR impl_trait_redundant_captures
//--- if let
#![deny(if_let_rescope)]
pub struct Loud;
impl Drop for Loud { fn drop(&mut self) {} }
impl Loud { fn get(&self) -> Option<u8> { None } fn take(self) -> Option<u8> { None } }
fn loud() -> Option<Loud> { None }
pub fn f(kept: Loud, lock: std::sync::Mutex<Option<u8>>) {
    if let Some(_) = Loud.get() {} else {} //~ ERROR if_let_rescope
    if let Some(_) = Loud.get() {}
    if let Some(_) = Loud.take() {} else {}
    if let Some(_) = kept.get() {} else {}
    if let Some(_) = loud() {} else {} //~ ERROR if_let_rescope
    if let Some(_) = String::new().pop() {} else {}
    if let Some(_) = *lock.lock().unwrap() {} else {} //~ ERROR if_let_rescope
    if let Some(_) = { Loud.get() } {} else {} //~ ERROR if_let_rescope
    if let true = (if Loud.get().is_some() { true } else { false }) {} else {}
    if let Some(_) = Some((Loud, 1).1) {} else {} //~ ERROR if_let_rescope
    while let Some(_) = Loud.get() {}
    if false {}
    else if let Some(_) = Loud.get() {} //~ ERROR if_let_rescope
    else if let Some(_) = Loud.get() {} else {}
}
//--- the value of a block
#![deny(tail_expr_drop_order)]
pub struct Loud;
impl Drop for Loud { fn drop(&mut self) {} }
impl Loud { fn get(&self) -> u8 { 0 } fn take(self) -> u8 { 0 } }
pub fn both() -> u8 { let _kept = Loud; Loud.get() } //~ ERROR tail_expr_drop_order
pub fn parameter(_kept: Loud) -> u8 { Loud.get() }
pub fn moved() -> u8 { let kept = Loud; drop(kept); Loud.get() }
pub fn taken() -> u8 { let _kept = Loud; Loud.take() }
pub fn quiet() -> u8 { let _kept = String::new(); Loud.get() }
pub fn returned() -> u8 { let _kept = Loud; return Loud.get(); }
pub fn nested() -> u8 { let _kept = Loud; { Loud.get() } } //~ ERROR tail_expr_drop_order
pub fn inner() { let _ = { let _kept = Loud; Loud.get() }; } //~ ERROR tail_expr_drop_order
pub fn closure() { let _ = || { let _kept = Loud; Loud.get() }; } //~ ERROR tail_expr_drop_order
pub fn matched() -> u8 { let _kept = Loud; match Some(Loud) { Some(_) => 0, None => 1 } } //~ ERROR tail_expr_drop_order
pub fn consumed() -> u8 { let _kept = Loud; match Loud { x => x.take() } } //~ ERROR tail_expr_drop_order
pub fn arm() -> u8 { let _kept = Loud; match 0 { _ => Loud.get() } }
pub fn sibling() -> u8 { ({ Loud.get() }) + Loud.get() }
pub fn generic<T: Default>() -> u8 { let _kept = T::default(); Loud.get() } //~ ERROR tail_expr_drop_order
