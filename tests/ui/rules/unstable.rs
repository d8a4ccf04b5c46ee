// Rules that only a crate with `#![feature]` can break.
//@ flags: --crate-type=lib --emit=metadata
//--- unknown feature
#![feature(never_typo)] //~ ERROR E0635
//--- feature twice
#![feature(never_type, never_type)] //~ ERROR E0636
//--- removed feature
#![feature(managed_boxes)] //~ ERROR E0557
//--- what an auto trait cannot have
#![feature(auto_traits)]
auto trait A<T> {} //~ ERROR E0567
auto trait B: Copy {} //~ ERROR E0568
auto trait C { fn f(); } //~ ERROR E0380
//--- unknown feature, mended
#![feature(never_type)]
//--- feature twice, mended
#![feature(never_type)]
//--- removed feature, mended
#![feature(never_type)]
//--- offset in missing variant, mended
#![feature(offset_of_enum)]
enum E {
    A(u8)
}
const N: usize = std::mem::offset_of!(E, A.0);

//--- thread local static
#![feature(thread_local)]
#[thread_local]
static A: u8 = 0;
const fn f() -> u8 { A } //~ ERROR E0625
//--- thread local static, mended
#![feature(thread_local)]
static A: u8 = 0;
const fn f() -> u8 { A }

//--- manual unsize
#![feature(unsize)]
struct S;
impl std::marker::Unsize<u8> for S {} //~ ERROR E0328
//--- manual unsize, mended
#![feature(unsize)]
struct S;
//--- fn argument not tuple, mended
#![feature(unboxed_closures)]
fn f<F: Fn<(u8,)>>(_: F) {}

//--- dangling needs unsafe
#![feature(dropck_eyepatch)]
struct S<T>(T);
impl<#[may_dangle] T> Drop for S<T> { //~ ERROR E0569
    fn drop(&mut self) {}
}
//--- dangling needs unsafe, mended
#![feature(dropck_eyepatch)]
struct S<T>(T);
unsafe impl<#[may_dangle] T> Drop for S<T> {
    fn drop(&mut self) {}
}

//--- positive and negative
#![feature(negative_impls)]
trait T {}
impl T for u8 {}
impl !T for u8 {} //~ ERROR E0751
//--- positive and negative, mended
#![feature(negative_impls)]
trait T {}
impl T for u8 {}
impl !T for i8 {}

//--- call with non tuple
#![feature(unboxed_closures)]
fn f<F: Fn<u8>>(g: F) { g(1); } //~ ERROR E0277
//~| ERROR E0059
//--- call with non tuple, mended
#![feature(unboxed_closures)]
fn f<F: Fn<(u8,)>>(g: F) { g(1); }

//--- offset ends at variant
#![feature(offset_of_enum)]
const N: usize = std::mem::offset_of!(Option<u8>, Some); //~ ERROR E0795
//--- offset ends at variant, mended
#![feature(offset_of_enum)]
const N: usize = std::mem::offset_of!(Option<u8>, Some.0);

//--- unsafe negative impl
#![feature(negative_impls)]
struct S;
unsafe impl !Send for S {} //~ ERROR E0198
//--- unsafe negative impl, mended
#![feature(negative_impls)]
struct S;
impl !Send for S {}
