// What is unstable is refused without its feature.
//@ flags: --crate-type=lib --emit=metadata --cap-lints=warn
//--- abis
extern "avr-interrupt" fn a() {} //~ ERROR E0570 //~ ERROR E0658
extern "msp430-interrupt" fn b() {} //~ ERROR E0570 //~ ERROR E0658
extern "riscv-interrupt-m" fn c() {} //~ ERROR E0570 //~ ERROR E0658
extern "ptx-kernel" fn d() {} //~ ERROR E0570 //~ ERROR E0658
extern "gpu-kernel" fn e() {} //~ ERROR E0570 //~ ERROR E0658
extern "x86-interrupt" fn f(a: u8) {} //~ ERROR E0658
extern "cmse-nonsecure-entry" fn g() {} //~ ERROR E0570 //~ ERROR E0658
type H = extern "cmse-nonsecure-call" fn(); //~ ERROR E0570 //~ ERROR E0658
extern "rust-invalid" fn i() {} //~ ERROR E0570 //~ ERROR E0658
extern "vectorcall" fn j() {} //~ ERROR E0658
extern "rust-call" fn k(_: ()) {} //~ ERROR E0658
extern "rust-intrinsic" fn l() {} //~ ERROR E0703
extern "avr-non-blocking-interrupt" {} //~ ERROR E0570 //~ ERROR E0658
//--- abi-custom
#[unsafe(naked)]
unsafe extern "custom" fn f7() { core::arch::naked_asm!("") } //~ ERROR E0658
trait T { extern "custom" fn m7(); } //~ ERROR //~ ERROR E0658
//--- adt-const-params
struct Foo<const N: [u8; 2]>; //~ ERROR
struct Bar<const N: &'static str>; //~ ERROR
//--- alloc-error-handler
#[alloc_error_handler] //~ ERROR E0658
fn oom(_: std::alloc::Layout) -> ! { loop {} }
//--- self-pointers
struct S; impl S { fn f(self: *const Self) {} } //~ ERROR E0658
//--- asm-reg
fn f() { unsafe { std::arch::asm!("{}", in(xmm_reg) 0u128); } } //~ ERROR E0658
//--- autodiff
#[autodiff_reverse(dfoo)] //~ ERROR
fn foo() {}
//--- c-variadic
pub unsafe extern "C" fn test(_: i32, ap: ...) {} //~ ERROR E0658
trait T { unsafe extern "C" fn m(_: i32, ap: ...) {} } //~ ERROR E0658
//--- c-variadic-abi
fn baz(f: extern "Rust" fn(usize, ...)) {} //~ ERROR E0045
fn bar(f: extern "system" fn(usize, ...)) {}
//--- cfgs
#[cfg(target_has_reliable_f16)] fn a() {} //~ ERROR E0658
#[cfg(target_has_reliable_f128_math)] fn b() {} //~ ERROR E0658
#[cfg(target_object_format = "elf")] fn c() {}
//--- closure-track-caller
fn f() { let _c = #[track_caller] || (); let _d = #[track_caller] async {}; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
//--- const-closures
fn f() { (const || {})(); } //~ ERROR E0658
macro_rules! e { ($e:expr) => {} }
e!((const || {})); //~ ERROR E0658
const fn g() { (const move || {})(); } //~ ERROR E0658 //~ ERROR E0015
//--- coverage
#[coverage(off)] fn f() {} //~ ERROR E0658
//--- default-field-values
#[derive(Debug)] pub struct S;
#[derive(Default)]
pub struct Foo { pub bar: u8 = 3, pub baz: i32 = 42 + 3 } //~ ERROR E0658 //~ ERROR E0658
#[derive(Default)]
pub enum Bar { #[default] Foo { bar: u8 = 1, } } //~ ERROR //~ ERROR E0658
fn f() { let x = Foo { .. }; let y = Foo { bar: 1, .. }; } //~ ERROR E0797 //~ ERROR E0797
//--- base-missing
struct Foo { a: u8 }
fn f() { let x = Foo { .. }; } //~ ERROR E0797
//--- deprecated-suggestion
#[deprecated(suggestion = "foo")] struct Foo {} //~ ERROR
//--- force-target-feature
#[unsafe(force_target_feature(enable = "avx2"))] fn f() {} //~ ERROR E0658
//--- f16
const A: f16 = 10.0; //~ ERROR E0658
fn f(a: f16) { let b = 0.0f16; let c = 1f16; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
//--- fn-align
#[rustc_align(16)] fn f() {} //~ ERROR E0658
#[rustc_align_static(16)] static S: u8 = 0; //~ ERROR E0658
//--- gen-2021
fn f() { gen {}; } //~ ERROR E0422
//--- impl-trait-in-bindings
fn f() { let x: impl Copy = 1_i32; } //~ ERROR E0562
//--- impl-trait-in-fn-return
fn f() -> impl Fn() -> impl Sized { || () } //~ ERROR E0562
fn g() -> &'static dyn Fn() -> impl Sized { &|| () } //~ ERROR E0562
//--- anonymous-lifetime-in-impl-trait
fn f(_: impl Iterator<Item = &u8>) {} //~ ERROR E0658
//--- linkage
extern "C" { #[linkage = "extern_weak"] static foo: *mut isize; } //~ ERROR E0658
//--- loop-match
fn f() { let mut s = 0; #[loop_match] loop { s = 'b: { match s { _ => { #[const_continue] break 'b 1 } } } } } //~ ERROR E0658 //~ ERROR E0658
//--- metavar-concat
macro_rules! j { ($l:ident, $r:ident) => { let ${concat($l, $r)} = 1; }; } //~ ERROR E0658
fn f() { j!(a, b); }
//--- may-dangle
struct P<A>(A);
unsafe impl<#[may_dangle] A> Drop for P<A> { fn drop(&mut self) {} } //~ ERROR E0658
//--- arm-without-body
fn f() { match Some(0) { None => {} Some(_) } } //~ ERROR
fn g() { match Some(0) { Some(_), None => {} } } //~ ERROR
//--- offset-of
enum A { One(u8) }
struct S { a: u8, c: [i32] }
fn f() { std::mem::offset_of!(A, One.0); } //~ ERROR E0658
fn g() { std::mem::offset_of!(S, c); } //~ ERROR E0277
//--- raw-dylib-elf
#[link(name = "meow", kind = "raw-dylib")] unsafe extern "C" {} //~ ERROR E0658
//--- const-unstable
#[rustc_const_unstable(feature = "fzzzzzt")] pub const fn bazinga() {} //~ ERROR E0734
//--- rustdoc-internals
#[doc(keyword = "match")] mod foo {} //~ ERROR E0658
#[doc(rust_logo)] mod bar {}
//--- rust-logo
#![doc(rust_logo)] //~ ERROR E0658
//--- sanitize
#[sanitize(address = "on")] fn f() {} //~ ERROR E0658
//--- simd-ffi
extern "C" { fn baz() -> std::arch::x86_64::__m128; fn q(x: std::arch::x86_64::__m128); } //~ ERROR //~ ERROR
//--- sized-hierarchy
use std::marker::{MetaSized, PointeeSized}; //~ ERROR E0658 //~ ERROR E0658
fn f<T: MetaSized>() {} //~ ERROR E0658
//--- staged
#![stable(feature = "a", since = "3.3.3")] //~ ERROR E0734
//--- inline-always
#[inline(always)] //~ ERROR E0658
#[target_feature(enable = "avx")] pub unsafe fn f() {}
//--- transparent-union
#[repr(transparent)] union U { f: u8 } //~ ERROR E0658
//--- try-bikeshed
fn f() { let _ = try bikeshed Option<u8> { 1 }; } //~ ERROR E0658
#[cfg(false)]
fn g() { let _ = try bikeshed Option<u8> { 1 }; } //~ ERROR E0658
//--- unboxed-calls
fn f<F: Fn()>(f: F) { f.call(()); Fn::call(&f, ()); } //~ ERROR E0658 //~ ERROR E0658
//--- unsafe-binders
#[cfg(false)]
fn t() { let x: unsafe<> (); } //~ ERROR E0658
fn u(x: unsafe<'a> &'a u8) {} //~ ERROR E0658
//--- unsafe-fields
struct S { unsafe field: () } //~ ERROR E0658
enum E { V { unsafe field: () } } //~ ERROR E0658
union U { unsafe field: () } //~ ERROR E0658
//--- unsafe-tuple-field
struct S(unsafe u32); //~ ERROR
//--- target-features
#[target_feature(enable = "x87")] unsafe fn a() {} //~ ERROR E0658
#[target_feature(enable = "rtm")] unsafe fn b() {} //~ ERROR E0658
#[target_feature(enable = "ermsb")] unsafe fn c() {} //~ ERROR E0658
#[target_feature(enable = "lahfsahf")] unsafe fn d() {} //~ ERROR E0658
#[target_feature(enable = "prfchw")] unsafe fn e() {} //~ ERROR E0658
#[target_feature(enable = "amx-tile,amx-int8,amx-bf16,amx-fp16,amx-complex,amx-avx512,amx-fp8,amx-movrs,amx-tf32")] unsafe fn f() {} //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
#[target_feature(enable = "amx-transpose")] unsafe fn g() {} //~ ERROR
#[target_feature(enable = "avx10.1,avx10.2,apxf,movrs,xop")] unsafe fn h() {} //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
#[target_feature(enable = "fma4")] unsafe fn i() {} //~ ERROR
#[target_feature(enable = "soft-float")] unsafe fn j() {} //~ ERROR
//--- where-attrs
fn f<T>() where #[cfg(false)] T: Copy, #[cfg(true)] T: Clone {} //~ ERROR E0658 //~ ERROR E0658
//--- generic-const
const A<T>: usize = 0; //~ ERROR E0658
const B: () = () where u8: Copy; //~ ERROR E0658
trait T { const C<'a>: &'a str; } //~ ERROR E0658
#[cfg(false)] const D<>: u8 = 0; //~ ERROR E0658
//--- final
trait T { final fn f() {} final type A; final const C: u8 = 1; } //~ ERROR //~ ERROR //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
//--- impl-restriction
pub impl(crate) trait T {} //~ ERROR
//--- const-async
const _: i32 = { core::mem::ManuallyDrop::new(async { 0 }); 4 }; //~ ERROR E0658
//--- box-field
struct S { a: Box<u8> }
fn f(s: S) { let S { box a } = s; } //~ ERROR E0658
#[cfg(false)]
fn g(s: S) { let S { box a } = s; }
//--- half-open-slices
fn f() { if let [a @ 3.., b @ ..3, c] = [1, 2, 3] {} } //~ ERROR E0658
//--- use-closures
fn f(x: u8) { let a = x.use; let b = use || x; let c = async use { x }; let d = async use || x; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
//--- postfix-match
fn f() { 1.match { _ => {} }; Some(1).match { None => {} }; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0004
//--- const-arg-block
fn f<const N: usize>() { let _: [u8; const { 1 }]; f::<const { 1 }>(); } //~ ERROR E0658
//--- specialization
trait T { fn f(); type A; }
impl<X> T for X { default fn f() {} default type A = u8; } //~ ERROR E0658 //~ ERROR E0658
//--- trait-alias
trait A = Clone; //~ ERROR E0658
macro_rules! m { ($i:item) => {} }
m! { trait B = Clone; }
//--- unnamed-enum-variant
struct S { _: u8 } //~ ERROR
//--- stmt-attrs
fn f() { let _ = #[allow(unused)] 1; let _ = [#[allow(unused)] 1]; let _ = (#[allow(unused)] 1); } //~ ERROR E0658 //~ ERROR E0658
//--- proc-macro-hygiene
#[test] mod m {} //~ ERROR
//--- inner-test
mod m { #![test] } //~ ERROR E0658 //~ ERROR
//--- lazy-alias
type X<T> = T where T: Copy; //~ ERROR
//--- const-generic-expr
fn f<const N: usize>() -> [u8; N + 1] { loop {} } //~ ERROR
//--- non-lifetime
fn f() where for<T> T: Copy {} //~ ERROR E0658
type A = for<T> fn(T); //~ ERROR E0658
type B = dyn for<const N: usize> Send; //~ ERROR E0658
//--- closure-binder
fn f() { for<> || -> () {}; for<T> || -> () {}; for<const N: u8> || -> () {}; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
//--- extern-types
extern "C" { type T; } //~ ERROR E0658
fn f(x: &T) {}
//--- never-type
fn f<F: FnOnce() -> !>(x: !) {} //~ ERROR E0658 //~ ERROR E0658
fn g() -> Box<dyn Fn() -> !> { loop {} } //~ ERROR E0658
//--- tait
type A = impl Copy; //~ ERROR E0658
#[define_opaque(A)] //~ ERROR E0658
fn f() -> A { 1 }
//--- cfg-select-macros
fn f() { const_format_args!("a"); let _ = std::hash_map!{}; } //~ ERROR E0658 //~ ERROR E0433
//--- pin
fn f(x: &pin mut u8) {} //~ ERROR E0658
fn g() { let a = &pin const 1; let &pin const b = a; let ref pin mut c = 1; } //~ ERROR E0658 //~ ERROR E0658 //~ ERROR E0658
struct S; impl S { fn m(&pin mut self) {} fn n<'a>(&'a pin const self) {} } //~ ERROR E0658 //~ ERROR E0658
//--- unstable-attr
#[type_const] const A: u8 = 1; //~ ERROR
//--- macro-guard
macro_rules! m { ($g:guard) => {} } //~ ERROR
//--- macro-unsafe-attr
macro_rules! m { unsafe attr() {} => {} } //~ ERROR E0658
//--- dollar-dollar
macro_rules! m { () => { macro_rules! n { ($$a:tt) => {} } } } //~ ERROR E0658
//--- supertrait-alias
fn f<T: async Fn()>() {} //~ ERROR E0658
fn g(_: impl async Fn() -> u8) {} //~ ERROR E0658
//--- struct-update
struct M<S> { s: S, a: u8 }
fn f(m: M<u8>) -> M<u16> { M { s: 1u16, ..m } } //~ ERROR E0658 //~ ERROR E0308
//--- frontmatter
--- cargo //~ ERROR E0658
[dependencies]
---
fn f() {}
//--- const-block-item
const { assert!(true) } //~ ERROR E0658
//--- become
fn f() -> u8 { become f(); } //~ ERROR E0658
fn g() -> Option<u8> { do yeet; } //~ ERROR E0658
//--- super-let
fn f() { let x = { super let y = 1; &y }; } //~ ERROR E0658
//--- unsized-params
fn f(x: dyn Send) {} //~ ERROR E0277
//--- negative-impl
struct S; impl !Send for S {} //~ ERROR E0658
//--- thread-local
#[thread_local] static A: u8 = 1; //~ ERROR E0658
const B: &u8 = &A; //~ ERROR E0625
//--- no-std-start
#[start] fn s() {} //~ ERROR
//--- unstable-trait-method-impl
struct S; impl Iterator for S { type Item = u8; fn next(&mut self) -> Option<u8> { None }
    fn advance_by(&mut self, n: usize) -> Result<(), std::num::NonZero<usize>> { Ok(()) } } //~ ERROR E0658
//--- unstable-field-and-variant
fn f(e: std::io::ErrorKind) { match e { std::io::ErrorKind::Uncategorized => {} _ => {} } } //~ ERROR E0658
fn g() { let _ = std::ops::RangeInclusive::<u8>::new(1, 2).into_bounds(); } //~ ERROR E0599
//--- unstable-assoc-type
fn f<T: std::ops::AsyncFnOnce()>() -> Option<T::CallOnceFuture> { None } //~ ERROR E0658
fn g<T: AsyncFn()>() where T::Output: Send {} //~ ERROR E0658
//--- extern-crate-test
extern crate test; //~ ERROR E0658
extern crate unwind; //~ ERROR E0658
extern crate libc; //~ ERROR E0658
//--- unknown-feature
#![feature(no_such_thing)] //~ ERROR E0635
#![feature(box_syntax)] //~ ERROR E0557
#![feature(rust1, let_else)]
#![feature(never_type, never_type)] //~ ERROR E0636
//--- naked-rustic
#[unsafe(naked)] pub fn f() { std::arch::naked_asm!("ret") } //~ ERROR E0658
//--- asm-cfg
fn f() { unsafe { std::arch::asm!("nop", #[allow(unused)] "nop"); } } //~ ERROR
//--- import-trait-fn
use Default::default; //~ ERROR E0658
use std::iter::Iterator::*; //~ ERROR E0658
//--- inherent-assoc
struct S; impl S { type A = u8; } fn f(_: S::A) {} //~ ERROR E0658 //~ ERROR E0223
//--- default-impl
trait T { fn f(); }
default impl<X> T for X { fn f() {} } //~ ERROR E0658
//--- gen-closure
//@ edition: 2024
fn f() { gen || {}; } //~ ERROR
//--- assoc-default
trait T { type A = u8; } impl T for u8 {} //~ ERROR E0658
//--- use-self-type
use std::option::Option::<u8>::Some; //~ ERROR
//--- view-field-of
fn f() { let _: std::field::field_of!((u8,), 0); } //~ ERROR E0433
//--- unstable syntax in a rule that does not match
macro_rules! m { ($e:expr) => { 0 }; (do yeet 1, more) => { 1 } }
const N: u8 = m!(do yeet 1, more);
//--- unstable syntax in a rule that matches
macro_rules! m { ($e:expr) => { 0 } }
const N: u8 = m!(do yeet 1); //~ ERROR E0658
