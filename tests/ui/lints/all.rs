//@ flags: --crate-type=lib --emit=metadata
//--- lifetimes used once or never
#![deny(single_use_lifetimes, unused_lifetimes)]
pub struct Seam<'a>(&'a u8);
pub struct Pair<'a, 'b>(&'a u8, &'b u8);
pub trait Dig<'a> { fn dig<'b>(&'b self); fn keep<'b>(&'b self) -> &'b u8; type Out<'c>; } //~ ERROR single_use_lifetimes
pub fn once<'a>(_: &'a u8) {} //~ ERROR single_use_lifetimes
pub fn never<'a>() {} //~ ERROR unused_lifetimes
pub fn returned<'a>() -> &'a u8 { &0 }
pub fn elided_result<'a>(x: &'a u8) -> &u8 { x } //~ ERROR single_use_lifetimes
pub fn in_body<'a>() { let _: &'a u8 = &0; }
pub fn in_bound<'a, T: Dig<'a>>(_: T) {}
pub fn in_impl_trait<'a>(_: impl Iterator<Item = &'a u8>) {} //~ ERROR single_use_lifetimes
pub fn in_impl_trait_argument<'a>(_: impl Dig<'a>) {} //~ ERROR single_use_lifetimes
pub fn behind_impl_trait<'a>(_: &'a impl Copy) {} //~ ERROR single_use_lifetimes
pub fn in_pointer<'a>(_: fn(&'a u8)) {}
pub fn in_sugar<'a>(_: &dyn Fn(&'a u8)) {}
pub fn object<'a>(_: Box<dyn Send + 'a>) {} //~ ERROR single_use_lifetimes
pub fn bounded<'a, 'b: 'a>(_: &'b u8, _: &'a u8) {} //~ ERROR single_use_lifetimes
pub async fn later<'a>(_: &'a u8) {} //~ ERROR single_use_lifetimes
pub fn binders(_: for<'a> fn(&'a u8), _: for<'a> fn(), _: &dyn for<'a> Fn(&'a u8)) {} //~ ERROR single_use_lifetimes //~ ERROR unused_lifetimes
pub fn clause<T>() where for<'a> T: Copy, for<'a> T: Dig<'a> {} //~ ERROR unused_lifetimes
pub fn captured<'a>(_: &'a u8) -> impl Sized + use<'a> {}
impl<'a> Seam<'a> { pub fn plain(&self) {} } //~ ERROR single_use_lifetimes
impl<'a, 'b> Pair<'a, 'b> { pub fn first(&self) -> &'a u8 { self.0 } } //~ ERROR single_use_lifetimes
impl<'a, 'z> Clone for Seam<'a> { fn clone(&self) -> Self { Seam(self.0) } } //~ ERROR single_use_lifetimes //~ ERROR unused_lifetimes
#[derive(PartialEq)]
pub struct Derived<'a, T>(&'a mut T);
pub trait Unused<'a> {}
pub type Alias<'a> = u8;
extern "C" { pub fn foreign<'a>(x: &'a u8); } //~ ERROR single_use_lifetimes
//--- hidden lifetimes
#![deny(elided_lifetimes_in_paths)]
use std::cell::{Ref, RefCell};
pub struct Seam<'a>(&'a u8);
pub type Alias<'a> = Seam<'a>;
pub trait Dig<'a> { fn dig(); }
pub fn hidden(_: Seam, _: Ref<u8>, _: &mut std::fmt::Formatter) {} //~ ERROR elided_lifetimes_in_paths //~ ERROR elided_lifetimes_in_paths //~ ERROR elided_lifetimes_in_paths
pub fn shown(x: Seam<'_>) -> Alias<'_> { x }
pub fn result(x: &u8) -> Alias { Seam(x) } //~ ERROR elided_lifetimes_in_paths
pub fn object(_: &dyn Fn(Seam)) {} //~ ERROR elided_lifetimes_in_paths
pub fn body<'a, T: Dig<'a>>(cell: RefCell<u8>) {
    let _: Ref<_> = cell.borrow(); //~ ERROR elided_lifetimes_in_paths
    let Seam(_) = Seam { 0: &0 };
    let _ = Ref::clone(&cell.borrow());
    let _ = <Ref<u8>>::clone(&cell.borrow()); //~ ERROR elided_lifetimes_in_paths
    <T as Dig>::dig();
}
macro_rules! declare { ($t:ty) => { pub fn declared(_: Seam, _: $t) {} } } //~ ERROR elided_lifetimes_in_paths
declare!(Seam); //~ ERROR elided_lifetimes_in_paths
//--- lifetimes written in two ways
#![deny(mismatched_lifetime_syntaxes)]
pub struct Seam<'a>(&'a u8);
pub fn hides(
    x: &u8, //~ ERROR mismatched_lifetime_syntaxes
) -> Seam { Seam(x) }
pub fn elides<'a>(
    x: &'a u8,
) -> &u8 { x } //~ ERROR mismatched_lifetime_syntaxes
pub fn shows(
    x: Seam, //~ ERROR mismatched_lifetime_syntaxes
) -> Seam<'_> { x }
pub fn hides_named<'a>(
    x: &'a u8,
) -> Seam { Seam(x) } //~ ERROR mismatched_lifetime_syntaxes
pub fn forever(x: &'static u8) -> &u8 { x } //~ ERROR mismatched_lifetime_syntaxes
pub fn opaque<'a>(x: &'a u8) -> impl Sized + '_ { x } //~ ERROR mismatched_lifetime_syntaxes
pub fn precise<'a>(x: &'a u8) -> impl Sized + use<'_> { x } //~ ERROR mismatched_lifetime_syntaxes
pub async fn later(x: &u8) -> Seam { Seam(x) } //~ ERROR mismatched_lifetime_syntaxes
pub fn same(x: &u8) -> Seam<'_> { Seam(x) }
pub fn both_hidden(x: Seam) -> Seam { x }
pub fn object(x: &u8) -> Box<dyn Send + '_> { Box::new(x) }
pub trait Dig { fn dig(&self) -> Seam; } //~ ERROR mismatched_lifetime_syntaxes
pub type Pointer = fn(&u8) -> Seam;
macro_rules! declare { () => { pub fn declared(x: &u8) -> Seam { Seam(x) } } } //~ ERROR mismatched_lifetime_syntaxes
declare!();
//--- lifetimes that are equal
#![deny(redundant_lifetimes)]
pub fn forever<'a: 'static>(_: &'a u8) {} //~ ERROR redundant_lifetimes
pub fn equal<'a: 'b, 'b: 'a>(_: &'a u8, _: &'b u8) {} //~ ERROR redundant_lifetimes
pub fn implied<'a, 'b>(_: &'a &'b u8, _: &'b &'a u8) {} //~ ERROR redundant_lifetimes
pub fn one_way<'a, 'b>(_: &'a &'b u8) {}
pub struct Seam<'a>(&'a u8);
impl<'a> Seam<'a> { pub fn same<'b: 'a>(&'b self) {} } //~ ERROR redundant_lifetimes
pub trait Dig<'a> { type Out<'b> where 'a: 'b, 'b: 'a; fn dig<'b: 'static>(); } //~ ERROR redundant_lifetimes //~ ERROR redundant_lifetimes
impl<'a: 'static> Dig<'a> for u8 { type Out<'b> = u8 where 'a: 'b, 'b: 'a; fn dig<'b: 'static>() {} } //~ ERROR redundant_lifetimes
//--- bounds that the fields imply
#![deny(explicit_outlives_requirements)]
pub struct Inline<'a, T: 'a>(&'a T); //~ ERROR explicit_outlives_requirements
pub struct Among<'a, T: Copy + 'a + Send> { x: &'a T } //~ ERROR explicit_outlives_requirements
pub struct Clause<'a, T>(&'a T) where T: 'a; //~ ERROR explicit_outlives_requirements
pub enum Lifetimes<'a, 'b: 'a> { Only(&'a &'b u8) } //~ ERROR explicit_outlives_requirements
pub struct Needed<'a, T: 'a>(&'a u8, T);
pub struct Forever<T: 'static>(&'static T);
pub struct Unsized<'a, T: 'a + ?Sized>(&'a T); //~ ERROR explicit_outlives_requirements
pub union Both<'a, T> where T: Copy, T: 'a { x: &'a T } //~ ERROR explicit_outlives_requirements
macro_rules! declare { ($($l:lifetime)?) => { pub struct Made<'a, T: 'a>(&'a T); } } //~ ERROR explicit_outlives_requirements
declare!();
macro_rules! given { ($l:lifetime) => { pub struct Given<$l, T: $l>(&$l T); } }
given!('a);
//--- macro rules and variables
#![deny(unused_macro_rules, meta_variable_misuse)]
macro_rules! count {
    (one) => { 1 };
    (two) => { 2 }; //~ ERROR unused_macro_rules
    ($other:tt) => { compile_error!("no such number") };
}
macro_rules! _quiet { (a) => {}; (b) => {} }
#[macro_export]
macro_rules! exported { (a) => {}; (b) => {} }
pub fn one() -> u8 { _quiet!(a); count!(one) }
#[macro_export]
macro_rules! misused {
    (unbound) => { $x }; //~ ERROR meta_variable_misuse
    (shallow $($x:tt)*) => { $x }; //~ ERROR meta_variable_misuse
    (operator $($x:tt)+) => { $($x)* }; //~ ERROR meta_variable_misuse
    (deeper $x:tt $($y:tt)*) => { $($x $y)* };
    (inner $name:ident $x:tt) => {
        macro_rules! $name { ($y:tt $y:tt) => { $x $y $z }; ($($y:tt)?) => { $($y)+ } } //~ ERROR meta_variable_misuse //~ ERROR meta_variable_misuse //~ ERROR meta_variable_misuse
    };
}
//--- a semicolon in an expression
macro_rules! done { () => { true; } } //~ ERROR semicolon_in_expressions_from_macros
pub fn value() { let _ = done!(); }
pub fn statement() { done!(); }
macro_rules! quiet { () => { (); } }
#[allow(semicolon_in_expressions_from_macros)]
pub fn allowed() { let _ = quiet!(); }
//--- needless paths and imports
#![deny(unused_qualifications, redundant_imports, unused_import_braces)]
use std::option::Option::{self, Some}; //~ ERROR redundant_imports //~ ERROR redundant_imports
use std::collections::{HashMap}; //~ ERROR unused_import_braces
use std::fmt::{self};
mod rock { pub fn dig() {} pub struct Ore; pub enum Kind { Soft } }
use rock::*;
pub fn paths(_: std::collections::HashMap<u8, u8>, _: HashMap<u8, u8>) -> Option<fmt::Error> { //~ ERROR unused_qualifications
    use rock::Ore; //~ ERROR redundant_imports
    let _ = (Ore, std::string::String::new(), ::std::string::String::new()); //~ ERROR unused_qualifications
    rock::dig();
    let _ = rock::Kind::Soft;
    let _ = <u8 as std::default::Default>::default(); //~ ERROR unused_qualifications
    let _ = std::mem::size_of::<u8>(); //~ ERROR unused_qualifications
    Some(std::fmt::Error) //~ ERROR unused_qualifications
}
pub fn hidden(dig: u8) -> u8 { rock::dig(); dig }
pub fn generic<Ore>(_: Ore) { let _ = rock::Ore; }
mod through { pub(crate) use std::vec::Vec; }
pub fn named() -> usize { size_of::<through::Vec<u8>>() } //~ ERROR unused_qualifications
//--- extern crates
#![deny(unused_extern_crates, macro_use_extern_crate)]
extern crate core; //~ ERROR unused_extern_crates
extern crate core as renamed;
extern crate alloc;
#[macro_use] //~ ERROR macro_use_extern_crate
extern crate alloc as macros;
extern crate core as _;
pub extern crate alloc as exported;
mod inner { extern crate std as standard; pub fn f() { standard::mem::drop(0); } extern crate alloc; } //~ ERROR unused_extern_crates
pub fn uses() { let _ = vec![core::u8::MAX, renamed::u8::MAX]; let _ = alloc::vec::Vec::<u8>::new(); }
//--- globs
#![deny(ambiguous_glob_reexports, hidden_glob_reexports, ambiguous_glob_imported_traits)]
#![deny(ambiguous_import_visibilities)]
mod a { pub struct Ore {} pub struct Seam {} pub trait Dig { fn dig(&self) {} } impl Dig for u8 {} }
mod b { pub struct Ore {} pub trait Dig {} }
pub use a::*; //~ ERROR ambiguous_glob_reexports //~ ERROR ambiguous_glob_reexports
pub use b::*;
struct Seam {} //~ ERROR hidden_glob_reexports
mod private { pub use crate::a::*; pub use crate::b::*; }
pub fn call() { 0u8.dig() } //~ ERROR ambiguous_glob_imported_traits
mod visibilities {
    macro_rules! import { () => { use crate::a::Seam; } }
    pub use crate::a::*;
    import!();
    pub use Seam as Again; //~ ERROR ambiguous_import_visibilities
}
//--- imports in a cycle
#![deny(unused_imports)]
mod a { pub use crate::b::*; pub use crate::ore::*; } //~ ERROR unused_imports
mod b { pub use crate::a::*; }
mod ore { pub fn dig() {} }
pub fn call() { a::dig(); b::dig() }
//--- names that mislead
#![deny(uncommon_codepoints, confusable_idents, mixed_script_confusables)]
pub fn µ() {} //~ ERROR uncommon_codepoints
pub fn s() {}
pub fn ｓ() {} //~ ERROR uncommon_codepoints //~ ERROR confusable_idents
pub fn роре() {} //~ ERROR mixed_script_confusables
pub fn größe() {}
pub fn λόγος() {}
//--- names that are not ascii
#![deny(non_ascii_idents)]
// é
pub const TEXT: &str = "é";
pub fn größe() { let _ = 'é'; } //~ ERROR non_ascii_idents
//--- declarations
#![deny(deprecated_where_clause_location, unused_visibilities, missing_abi)]
#![deny(ungated_async_fn_track_caller, unsupported_calling_conventions)]
#![deny(break_with_label_and_loop, ambiguous_negative_literals)]
pub trait Dig { type Out<T> where T: Copy; }
impl Dig for u8 { type Out<T> where T: Copy = T; } //~ ERROR deprecated_where_clause_location
impl Dig for u16 { type Out<T> = T where T: Copy; }
pub const _: () = (); //~ ERROR unused_visibilities
extern { pub fn declared(); } //~ ERROR missing_abi
pub unsafe extern fn defined(_: extern fn(), _: extern "C" fn()) {} //~ ERROR missing_abi //~ ERROR missing_abi
pub extern "cdecl" fn old() {} //~ ERROR unsupported_calling_conventions
pub type Old = extern "cdecl" fn(); //~ ERROR unsupported_calling_conventions
extern "cdecl" {} //~ ERROR unsupported_calling_conventions
#[track_caller] //~ ERROR ungated_async_fn_track_caller
pub async fn tracked() {}
pub fn jump() -> u8 { 'out: loop { break 'out loop { break 1 } } } //~ ERROR break_with_label_and_loop
pub fn negative() -> i32 { -1i32.abs() + (-1i32).abs() + -(1i32.abs()) } //~ ERROR ambiguous_negative_literals
//--- varargs and dropped syntax
#![deny(varargs_without_pattern, unstable_syntax_pre_expansion)]
#[cfg(false)]
unsafe extern "C" fn defined(x: u8, ...) {} //~ ERROR varargs_without_pattern
extern "C" { pub fn declared(x: u8, ...); }
#[cfg(false)]
fn dropped() { let box x = try { 1 }; }
#[cfg(false)]
trait Alias = Copy;
//--- features
#![deny(stable_features, incomplete_features, internal_features)]
#![feature(let_else)] //~ ERROR stable_features
#![feature(specialization)] //~ ERROR incomplete_features
#![feature(rustc_attrs)] //~ ERROR internal_features
#![feature(never_type)]
//--- any feature
#![deny(unstable_features)]
#![feature(never_type)] //~ ERROR unstable_features
//--- tests
//@ flags: --test --emit=metadata
#![deny(duplicate_macro_attributes, unnameable_test_items)]
#[test]
#[test] //~ ERROR duplicate_macro_attributes
fn twice() {
    #[test] //~ ERROR unnameable_test_items
    fn inner() {}
}
mod nested { #[test] fn found() {} }
//--- cfg_select
#![deny(unreachable_cfg_select_predicates)]
cfg_select! {
    unix => {}
    unix => {} //~ ERROR unreachable_cfg_select_predicates
}
cfg_select! {
    unix => {}
    not(unix) => {}
    test => {} //~ ERROR unreachable_cfg_select_predicates
}
cfg_select! {
    _ => {}
    unix => {} //~ ERROR unreachable_cfg_select_predicates
}
//--- doc attributes
#![deny(invalid_doc_attributes)]
#![doc(html_root_url = "x", test(no_crate_inject, attr(deny(warnings))))]
#![doc(as_ptr)] //~ ERROR invalid_doc_attributes
#![doc(test(unknown))] //~ ERROR invalid_doc_attributes
#![doc(test = "x")] //~ ERROR invalid_doc_attributes
#![doc(html_logo_url)] //~ ERROR invalid_doc_attributes
#[doc(html_root_url = "x")] //~ ERROR invalid_doc_attributes
#[doc(123)] //~ ERROR invalid_doc_attributes
#[doc(inline)] //~ ERROR invalid_doc_attributes
#[doc(hidden = "yes")] //~ ERROR invalid_doc_attributes
#[doc(foo::bar)] //~ ERROR invalid_doc_attributes
#[doc(test(no_crate_inject))] //~ ERROR invalid_doc_attributes
#[doc(test(attr(allow(unused))))]
#[doc] //~ ERROR invalid_doc_attributes
pub fn documented() {}
#[doc(inline)]
pub use std::mem;
//--- diagnostic attributes
#![deny(unknown_or_malformed_diagnostic_attributes)]
#[diagnostic::on_unimplemented(message = "{Self} cannot dig {T}", label = "{{}}", note = "a", note = "b")]
pub trait Fine<T> {}
#[diagnostic::on_unimplemented] //~ ERROR malformed_diagnostic_attributes
pub trait Bare {}
#[diagnostic::on_unimplemented = "text"] //~ ERROR malformed_diagnostic_attributes
pub trait Text {}
#[diagnostic::on_unimplemented(unknown = "x")] //~ ERROR malformed_diagnostic_attributes
pub trait Unknown {}
#[diagnostic::on_unimplemented(message = "a")]
#[diagnostic::on_unimplemented(message = "b")] //~ ERROR malformed_diagnostic_attributes
pub trait Twice {}
#[diagnostic::on_unimplemented(message = "{U}")] //~ ERROR malformed_diagnostic_format_literals
pub trait Parameter {}
#[diagnostic::on_unimplemented(message = "{}")] //~ ERROR malformed_diagnostic_format_literals
pub trait Position {}
#[diagnostic::on_unimplemented(message = "{Self:?}")] //~ ERROR malformed_diagnostic_format_literals
pub trait Format {}
#[diagnostic::on_unimplemented(message = "{Self")] //~ ERROR malformed_diagnostic_format_literals
pub trait Open {}
#[diagnostic::on_unimplemented(message = "x")] //~ ERROR misplaced_diagnostic_attributes
pub struct Misplaced;
#[diagnostic::do_not_recommend] //~ ERROR misplaced_diagnostic_attributes
impl Misplaced {}
#[diagnostic::do_not_recommend(x)] //~ ERROR malformed_diagnostic_attributes
impl Bare for u8 {}
#[diagnostic::nothing] //~ ERROR unknown_diagnostic_attributes
pub fn f() {}
//--- attributes without effect
#![deny(unused_attributes, unused_doc_comments)]
macro_rules! nothing { () => {} }
#[inline] //~ ERROR unused_attributes
nothing!();
/// Lost. //~ ERROR unused_doc_comments
nothing!();
#[cfg_attr(unix,)] //~ ERROR unused_attributes
#[allow(reason = "none")] //~ ERROR unused_attributes
#[allow(non_ascii_idents)] //~ ERROR unused_attributes
pub fn f</** Lost. */ T>() { //~ ERROR unused_doc_comments
    #[inline] //~ ERROR unused_attributes
    nothing!();
    #[allow(unused)] //~ ERROR unused_attributes
    nothing!();
    #[must_use] //~ ERROR unused_attributes
    let _ = 1;
    #[cold] //~ ERROR unused_attributes
    {}
}
/// Lost. //~ ERROR unused_doc_comments
extern "C" {}
//--- assembly
#![deny(asm_sub_register, bad_asm_style)]
pub unsafe fn f(x: u32) {
    std::arch::asm!("/* {} */", in(reg) x); //~ ERROR asm_sub_register
    std::arch::asm!("/* {:e} {} */", in(reg) x, in(reg) 0usize);
    std::arch::asm!(".intel_syntax noprefix"); //~ ERROR bad_asm_style
}
//--- interfaces
#![deny(unnameable_types, missing_copy_implementations, variant_size_differences)]
mod hidden { #[derive(Clone, Copy)] pub struct Met; pub struct Unmet; pub trait Bound {} } //~ ERROR unnameable_types //~ ERROR unnameable_types
pub fn meet<T: hidden::Bound>() -> hidden::Met { hidden::Met }
pub struct Small(u8); //~ ERROR missing_copy_implementations
pub struct Owning(String);
pub struct Pointing(*const u8);
pub struct Large([u8; 300]);
pub struct Generic<T>(T);
#[non_exhaustive]
pub struct Growing;
enum Uneven { Small(u8), Large([u8; 100]) } //~ ERROR variant_size_differences
enum Even { Small(u32), Large(u64) }
enum Lone { Nothing, Large([u8; 100]) }
//--- impls
#![deny(non_local_definitions, deref_into_dyn_supertrait, internal_eq_trait_method_impls)]
pub struct Ore;
pub trait Dig<T = ()> {}
pub trait Mine: Dig {}
pub fn body() {
    struct Local;
    trait Own {}
    impl Ore {} //~ ERROR non_local_definitions
    impl Dig for Ore {} //~ ERROR non_local_definitions
    impl Dig for Local {}
    impl Own for Ore {}
    impl Dig<Local> for Ore {}
    impl Dig for &Local {}
    const _: () = { impl Dig<u8> for Local {} };
    fn inner() { impl Dig<u16> for Local {} } //~ ERROR non_local_definitions
    #[macro_export]
    macro_rules! exported { () => {} } //~ ERROR non_local_definitions
}
const _: () = { impl Dig for u8 {} const _: () = { impl Dig for u16 {} }; };
const NAMED: () = { impl Dig for u32 {} }; //~ ERROR non_local_definitions
static LENGTH: [u8; { impl Dig for u64 {} 1 }] = [0]; //~ ERROR non_local_definitions
pub fn closure() { let _ = || { struct Inner; impl Dig for Inner {} impl Dig for i8 {} }; } //~ ERROR non_local_definitions
impl std::ops::Deref for dyn Mine { type Target = dyn Dig; fn deref(&self) -> &Self::Target { self } } //~ ERROR deref_into_dyn_supertrait
#[derive(PartialEq)]
pub struct Equal;
impl Eq for Equal { fn assert_receiver_is_total_eq(&self) {} } //~ ERROR internal_eq_trait_method_impls
//--- opaque types
#![deny(refining_impl_trait, opaque_hidden_inferred_bound)]
pub trait Dig { fn dig(&self) -> impl Sized; }
impl Dig for u8 { fn dig(&self) -> u8 { 0 } } //~ ERROR refining_impl_trait_reachable
impl Dig for u16 { fn dig(&self) -> impl Copy {} } //~ ERROR refining_impl_trait_reachable
impl Dig for u32 { fn dig(&self) -> impl Sized {} }
impl Dig for u64 { fn dig(&self) -> impl Sized + 'static {} } //~ ERROR refining_impl_trait_reachable
impl Dig for i8 { fn dig(&self) {} } //~ ERROR refining_impl_trait_reachable
impl Dig for i16 { fn dig(&self) -> impl Sized + use<> {} } //~ ERROR refining_impl_trait_reachable
struct Private;
impl Dig for Private { fn dig(&self) -> u8 { 0 } } //~ ERROR refining_impl_trait_internal
pub trait Later { fn later() -> impl std::future::Future<Output = u8>; async fn now(); }
impl Later for u8 { async fn later() -> u8 { 0 } fn now() -> impl std::future::Future<Output = ()> + Send { async {} } } //~ ERROR refining_impl_trait_reachable
pub trait Items { fn items() -> impl Iterator<Item = impl Sized>; }
impl Items for u8 { fn items() -> impl Iterator<Item = u8> { 0..1 } } //~ ERROR refining_impl_trait_reachable
pub trait Holder { type Held: Dig; }
impl Holder for () { type Held = u8; }
pub fn hidden() -> impl Holder<Held = impl Sized> {}
impl<T: Dig> Dig for Vec<T> { fn dig(&self) -> impl Sized {} }
impl Holder for u8 { type Held = Vec<u8>; }
pub fn nested() -> impl Holder<Held = Vec<impl Sized>> { 0u8 } //~ ERROR opaque_hidden_inferred_bound
pub fn stated() -> impl Holder<Held = impl Dig> {}
//--- declarations of types
#![deny(repr_c_enums_larger_than_int, unused_associated_type_bounds)]
#[repr(C)]
pub enum Wide { Small = 1, Large = 1 << 40 } //~ ERROR repr_c_enums_larger_than_int
#[repr(C)]
pub enum Mixed { Low = -1, High = 0xFFFF_FFFF } //~ ERROR repr_c_enums_larger_than_int
#[repr(C)]
pub enum Unsigned { High = 0xFFFF_FFFF }
pub trait Dig { type Out where Self: Sized; }
pub fn object(_: &dyn Dig<Out = u8>) {} //~ ERROR unused_associated_type_bounds
//--- coherence
#![deny(coherence_leak_check)] #![deny(uncovered_param_in_projection)]
pub trait Dig {}
impl Dig for for<'a> fn(&'a u8) {}
impl<T> Dig for fn(T) {} //~ ERROR coherence_leak_check
pub struct Local;
pub trait Same { type Out; }
impl<T> Same for T { type Out = T; }
impl<T> std::ops::Add<(Local, T)> for Local { type Output = (); fn add(self, _: (Local, T)) {} }
pub struct Holder<T>(T);
pub trait Unknown { type Out; }
impl<T: Unknown> std::ops::Sub<Holder<T>> for <T as Unknown>::Out { type Output = (); fn sub(self, _: Holder<T>) {} } //~ ERROR E0210
//--- values that are dropped or empty
#![deny(let_underscore_drop, unit_bindings, unused_allocation, closure_returning_async_block)]
fn nothing() {}
pub fn f(kept: String) {
    let _ = String::new(); //~ ERROR let_underscore_drop
    let _ = kept; //~ ERROR let_underscore_drop
    let _ = 1;
    _ = String::new(); //~ ERROR let_underscore_drop
    let (_, _) = (String::new(), 1);
    let _unit = nothing(); //~ ERROR unit_bindings
    let _ = nothing(); //~ ERROR unit_bindings
    let () = nothing();
    let _said: () = nothing();
    let _literal = ();
    Box::new([1]).len(); //~ ERROR unused_allocation
    Box::new(1).clone();
    let _ = || async {}; //~ ERROR closure_returning_async_block
    let _ = || { async move {} }; //~ ERROR closure_returning_async_block
    let _ = async || {};
}
//--- dangling pointers
#![deny(dangling_pointers_from_locals, dangling_pointers_from_temporaries)]
pub fn local() -> *const u8 { let x = 0; &x } //~ ERROR dangling_pointers_from_locals
pub fn cast(x: u8) -> *mut u8 { if x == 0 { return &x as *const u8 as *mut u8; } std::ptr::null_mut() } //~ ERROR dangling_pointers_from_locals
pub fn raw() -> *const u8 { let x = 0; &raw const x } //~ ERROR dangling_pointers_from_locals
pub fn through(x: &u8) -> *const u8 { &*x }
pub fn closure() { let _ = || -> *const u8 { let x = 0; &x }; } //~ ERROR dangling_pointers_from_locals
pub fn temporaries(take: fn(*const u8)) {
    take(String::new().as_ptr());
    let _ = String::new().as_ptr().cast::<i8>(); //~ ERROR dangling_pointers_from_temporaries
    match String::new().as_ptr() { pointer => take(pointer) } //~ ERROR dangling_pointers_from_temporaries
    dbg!(String::new().as_ptr()); //~ ERROR dangling_pointers_from_temporaries
    let _ = Box::<[u8]>::from([0]).as_ptr(); //~ ERROR dangling_pointers_from_temporaries
    let _ = std::cell::Cell::new(0).as_ptr(); //~ ERROR dangling_pointers_from_temporaries
    let _ = Box::new(&[0u8]).as_ptr();
}
//--- constants with cells
#![deny(const_item_interior_mutations)]
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
const COUNT: AtomicU8 = AtomicU8::new(0);
static SHARED: AtomicU8 = AtomicU8::new(0);
const REFERENCE: &AtomicU8 = &SHARED;
pub fn f() {
    COUNT.store(1, SeqCst); //~ ERROR const_item_interior_mutations
    COUNT.load(SeqCst);
    SHARED.store(1, SeqCst);
    REFERENCE.store(1, SeqCst);
}
//--- transmutes
#![deny(integer_to_ptr_transmutes, ptr_to_integer_transmute_in_consts, unnecessary_transmutes)]
use std::mem::transmute;
pub fn generic<T>(a: usize) -> *mut T { unsafe { transmute(a) } }
pub fn known(a: usize) -> *mut u8 { unsafe { transmute(a) } } //~ ERROR integer_to_ptr_transmutes
pub fn reference(a: usize) -> &'static u8 { unsafe { transmute(a) } } //~ ERROR integer_to_ptr_transmutes
pub fn empty(a: usize) -> *mut () { unsafe { transmute(a) } }
pub const fn address(p: *const u8) -> usize { unsafe { transmute(p) } } //~ ERROR ptr_to_integer_transmute_in_consts
pub fn at_run_time(p: *const u8) -> usize { unsafe { transmute(p) } }
pub unsafe fn safe() {
    let _: u32 = transmute([0u8; 4]); //~ ERROR unnecessary_transmutes
    let _: [u8; 4] = transmute(0f32); //~ ERROR unnecessary_transmutes
    let _: i8 = transmute(1u8); //~ ERROR unnecessary_transmutes
    let _: u64 = transmute(1usize);
    let _: isize = transmute(1u64); //~ ERROR unnecessary_transmutes
    let _: u32 = transmute('a'); //~ ERROR unnecessary_transmutes
    let _: char = transmute(1i32); //~ ERROR unnecessary_transmutes
    let _: u32 = transmute(0f32); //~ ERROR unnecessary_transmutes
    let _: i32 = transmute(0f32); //~ ERROR unnecessary_transmutes
    let _: f64 = transmute(1i64); //~ ERROR unnecessary_transmutes
    let _: u8 = transmute(true); //~ ERROR unnecessary_transmutes
    let _: bool = transmute(1u8);
    let _: [i8; 4] = transmute(1u32);
}
//--- foreign functions
#![deny(clashing_extern_declarations, ffi_unwind_calls)]
use std::num::NonZero;
#[repr(C)] pub struct One(u8);
#[repr(C)] pub struct Same(u8);
#[repr(C)] pub struct Other(u16);
#[repr(transparent)] pub struct Wrapper(u8);
mod a { use super::*; extern "C" {
    fn count(x: u8); fn shaped(x: One); fn differs(x: One); fn wrapped(x: u8); fn nullable(x: usize);
    fn pointer(x: *const u8); fn non_zero(x: usize); fn borrowed(x: &u8); fn renamed();
} }
mod b { use super::*; extern "C" {
    fn count(x: u8, y: u8); //~ ERROR clashing_extern_declarations
    fn shaped(x: Same);
    fn differs(x: Other); //~ ERROR clashing_extern_declarations
    fn wrapped(x: Wrapper);
    fn nullable(x: Option<NonZero<usize>>);
    fn pointer(x: *mut u8); //~ ERROR clashing_extern_declarations
    fn non_zero(x: NonZero<usize>); //~ ERROR clashing_extern_declarations
    fn borrowed(x: *const u8); //~ ERROR clashing_extern_declarations
    #[link_name = "renamed"] fn other(x: u8); //~ ERROR clashing_extern_declarations
} }
extern "C-unwind" { fn unwinds(); }
extern "C-unwind" fn own() {}
pub unsafe fn calls(pointer: extern "C-unwind" fn(), plain: extern "C" fn()) {
    unwinds(); //~ ERROR ffi_unwind_calls
    pointer(); //~ ERROR ffi_unwind_calls
    own();
    plain();
}
//--- types that C lacks
#![deny(improper_ctypes, improper_ctypes_definitions)]
use std::{ffi::{CStr, CString}, marker::PhantomData, num::NonZero, ptr::NonNull, cell::UnsafeCell};
pub struct Plain(u8);
#[repr(C)] pub struct Empty;
#[repr(C)] pub struct Markers(PhantomData<u8>);
#[repr(C)] pub struct WithUnit(u8, ());
#[repr(transparent)] pub struct Wrapper<T>(T, PhantomData<u8>);
#[repr(transparent)] pub struct OnlyUnit(());
pub enum Never {}
pub enum Two { A, B }
#[repr(u8)] pub enum Tagged { A(u8), B(String) }
#[repr(C)] pub struct Chain<T>(*const Chain<Box<T>>, u8); //~ ERROR
extern "C" {
    fn a(x: *const Plain);
    fn b(x: Empty);
    fn c(x: Markers);
    fn d(x: WithUnit, y: *const (), z: Never) -> ();
    fn e(x: ());
    fn f(x: Wrapper<&u8>, y: Option<Wrapper<NonNull<u8>>>, z: Option<NonZero<u8>>);
    fn g(x: Option<*const u8>);
    fn h(x: Option<UnsafeCell<&u8>>);
    fn i(x: Result<NonZero<u8>, ()>, y: Result<Never, &u8>);
    fn j(x: Result<NonZero<u8>, Two>);
    fn k(x: Box<u8>);
    fn l(x: &CStr);
    fn m(x: *const CString);
    fn n(x: Tagged);
    fn o(x: Option<extern "C" fn()>, y: u128);
    fn p(x: Option<fn()>);
    fn q() -> PhantomData<u8>;
    fn r(x: OnlyUnit);
    fn s(x: Wrapper<()>);
    fn t(x: Option<Box<u8>>);
    fn u(x: Two);
    static ARRAY: [u8; 2];
}
pub extern "C" fn handles<T>(_: Box<Plain>, _: &Plain, _: T, _: Option<Box<T>>) {}
pub extern "C" fn wide(_: Box<[u8]>) {}
pub extern "C" fn opaque() -> impl Copy {}
pub fn callback(_: Option<extern "C" fn(&str)>) {}
pub struct Callbacks { a: extern "C" fn(u8), b: extern "C" fn([u8]) }
pub type Callback = extern "C" fn(char);
//--- the library's future
#![deny(deprecated_in_future, unstable_name_collisions)]
pub trait Spread: Sized { fn intersperse(self, _: u8) {} }
impl<T: Iterator> Spread for T {}
pub fn f() -> u8 { (0..1u8).intersperse(0); std::u8::MAX } //~ ERROR deprecated_in_future //~ ERROR unstable_name_collisions
//--- two panics
//@ edition: 2018
#![no_std]
#![deny(ambiguous_panic_imports)]
extern crate std;
use std::prelude::v1::*;
pub fn f() { panic!() } //~ ERROR ambiguous_panic_imports
//--- ranges within patterns
#![deny(overlapping_range_endpoints, non_contiguous_range_endpoints)]
pub fn f(x: (u8, bool), y: Option<u8>) {
    match x { (0..=10, true) => {} (10..20, false) => {} _ => {} }
    match x { (0..=10, true) => {}
        (10..20, true) => {} _ => {} } //~ ERROR overlapping_range_endpoints
    match y { Some(0..10) => {} Some(11..20) => {} _ => {} } //~ ERROR non_contiguous_range_endpoints
}
//--- parentheses around a bound
#![deny(unused_parens)]
pub fn f(_: &dyn (Send), _: Box<dyn (Fn() -> u8) + Send>) {} //~ ERROR unused_parens
pub fn g() -> impl Copy + (Send) {} //~ ERROR unused_parens
//--- lints that are unstable
#![deny(unknown_lints)]
#![allow(must_not_suspend)] //~ ERROR unknown_lints
#![allow(broken_intra_doc_links)]
//--- a crate's name
#![crate_name = "NotSnake"] //~ ERROR non_snake_case
#![deny(non_snake_case)]
