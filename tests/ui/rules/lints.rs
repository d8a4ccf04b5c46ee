// What each lint finds.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- ambiguous associated items
enum E {
    V
}
trait T {
    type V;
    fn f() -> Self::V;
}
impl T for E {
    type V = u8;
    fn f() -> Self::V { 0 } //~ ERROR ambiguous_associated_items
}
//--- ambiguous associated items, mended
enum E {
    V
}
trait T {
    type V;
    fn f() -> Self::V;
}
impl T for E {
    type V = u8;
    fn f() -> <Self as T>::V { 0 }
}

//--- ambiguous glob imports
#[deny(ambiguous_glob_imports)]
pub mod m {
    mod a {
        pub fn f() {}
    }
    mod b {
        pub fn f() {}
    }
    mod c {
        pub use super::a::*;
        pub use super::b::*;
    }
    use self::c::*;
    fn g() { f() } //~ ERROR E0659
}
//--- the first of two globs of other crates wins
use std::fmt::*;
use std::io::*;
pub fn f() -> Error { std::fmt::Error }
#[deny(ambiguous_glob_imports)]
pub fn g(_: &dyn Write) {} //~ ERROR E0659
//--- a glob of another crate does not win after a local one
mod a { pub struct Error; }
use self::a::*;
use std::io::*;
fn f(_: Error) {} //~ ERROR E0659
//--- a glob of another crate does not win over a later import
use std::fmt::*;
use self::a::*;
mod a { pub use std::io::Error; }
fn f(_: Error) {} //~ ERROR E0659
//--- ambiguous glob imports, mended
#[deny(ambiguous_glob_imports)]
pub mod m {
    mod a {
        pub fn f() {}
    }
    mod b {}
    mod c {
        pub use super::a::*;
        pub use super::b::*;
    }
    use self::c::*;
    fn g() { f() }
}

//--- bare trait objects
//@ edition: 2015
#[deny(bare_trait_objects)]
fn f(_: &Send) {} //~ ERROR bare_trait_objects
//--- bare trait objects, mended
//@ edition: 2015
#[deny(bare_trait_objects)]
fn f(_: &dyn Send) {}

//--- bare trait objects path
//@ edition: 2015
trait T {
    fn m(&self) {}
}
#[deny(bare_trait_objects)]
fn f(a: &dyn T) { <T>::m(a) } //~ ERROR bare_trait_objects
//--- bare trait objects path, mended
//@ edition: 2015
trait T {
    fn m(&self) {}
}
#[deny(bare_trait_objects)]
fn f(a: &dyn T) { <dyn T>::m(a) }

//--- ellipsis ranges
//@ edition: 2015
#[deny(ellipsis_inclusive_range_patterns)]
fn f(a: &u8) { if let &0...9 = a {} } //~ ERROR ellipsis_inclusive_range_patterns
//--- ellipsis ranges, mended
//@ edition: 2015
#[deny(ellipsis_inclusive_range_patterns)]
fn f(a: &u8) { if let &(0..=9) = a {} }

//--- variant name
enum E {
    A,
    B
}
fn f(e: &E) {
    match e {
        A => {} //~ ERROR E0170
        _ => {}
    }
}
//--- variant name, mended
enum E {
    A,
    B
}
fn f(e: &E) {
    match e {
        E::A => {}
        _ => {}
    }
}

//--- variant name in parameter
enum E {
    A
}
fn f(A: E) {} //~ ERROR E0170
//--- variant name in parameter, mended
enum E {
    A
}
fn f(E::A: E) {}

//--- conflicting repr
#[repr(u8, u8)] //~ ERROR E0566
enum E {
    A
}
//--- conflicting repr, mended
#[repr(u8, align(1))]
enum E {
    A
}

//--- const evaluatable
#[deny(const_evaluatable_unchecked)]
fn f<T>() { [0; size_of::<*const T>()]; } //~ ERROR const_evaluatable_unchecked
//--- const evaluatable, mended
#[deny(const_evaluatable_unchecked)]
fn f<T>() { [0; size_of::<*const u8>()]; }

//--- const item mutation
const A: [u8; 1] = [0];
#[deny(const_item_mutation)]
unsafe fn f() { A[0] = 1; } //~ ERROR const_item_mutation
//--- const item mutation, mended
static mut A: [u8; 1] = [0];
#[deny(const_item_mutation)]
unsafe fn f() { A[0] = 1; }

//--- const item borrowed
const A: Vec<u8> = Vec::new();
#[deny(const_item_mutation)]
fn f() { A.push(1); } //~ ERROR const_item_mutation
//--- const item borrowed, mended
const A: Vec<u8> = Vec::new();
#[deny(const_item_mutation)]
fn f() { A.len(); }

//--- const item through pointer
const A: *mut u8 = 1 as _;
#[deny(const_item_mutation)]
unsafe fn f() { *A = 1; }

//--- deref nullptr
unsafe fn f() -> u8 { *std::ptr::null() } //~ ERROR deref_nullptr
//--- deref nullptr, mended
unsafe fn f() -> u8 { *std::ptr::dangling() }

//--- deref nullptr cast
unsafe fn f() { let _ = &*(0 as *const u8); } //~ ERROR deref_nullptr
//--- deref nullptr cast, mended
unsafe fn f() { let _ = &raw const *(0 as *const u8); }

//--- double negations
#[deny(double_negations)]
fn f(a: i8) -> i8 { --a } //~ ERROR double_negations
//--- double negations, mended
#[deny(double_negations)]
fn f(a: i8) -> i8 { -(-a) }

//--- dropping copy
#[deny(dropping_copy_types)]
fn f(a: u8) { drop(a); } //~ ERROR dropping_copy_types
//--- dropping copy, mended
#[deny(dropping_copy_types)]
fn f(a: String) { drop(a); }

//--- dropping copy in arm
#[deny(dropping_copy_types)]
fn f(g: fn() -> u8) {
    match 1 {
        _ => drop(g())
    }
}

//--- forgetting copy
#[deny(forgetting_copy_types)]
fn f<T: Copy>(a: T) { std::mem::forget(a); } //~ ERROR forgetting_copy_types
//--- forgetting copy, mended
#[deny(forgetting_copy_types)]
fn f<T>(a: T) { std::mem::forget(a); }

//--- forgetting references
#[deny(forgetting_references)]
fn f(a: String) { std::mem::forget(&a); } //~ ERROR forgetting_references
//--- forgetting references, mended
#[deny(forgetting_references)]
fn f(a: String) { std::mem::forget(a); }

//--- undropped
fn f(a: std::mem::ManuallyDrop<String>) { drop(a); } //~ ERROR undropped_manually_drops
//--- undropped, mended
fn f(a: std::mem::ManuallyDrop<String>) { drop(std::mem::ManuallyDrop::into_inner(a)); }

//--- enum intrinsics
fn f(a: &Option<u8>) { std::mem::discriminant(&a); } //~ ERROR enum_intrinsics_non_enums
//--- enum intrinsics, mended
fn f(a: &Option<u8>) { std::mem::discriminant(a); }

//--- forbidden groups
#[forbid(unused)]
#[deny(forbidden_lint_groups)]
mod m {
    #[allow(unused_mut)] //~ ERROR forbidden_lint_groups
    fn f() {} //~ ERROR dead_code
}
//--- forbidden groups, mended
#[forbid(while_true)]
#[deny(forbidden_lint_groups)]
mod m {
    #[allow(unused_mut)]
    fn f() {}
}

//--- irrefutable let
#[deny(irrefutable_let_patterns)]
fn f(a: u8) { while let 0.. = a {} } //~ ERROR irrefutable_let_patterns
//--- irrefutable let, mended
#[deny(irrefutable_let_patterns)]
fn f(a: u8) { while let 1.. = a {} }

//--- irrefutable let else
#[deny(irrefutable_let_patterns)]
fn f(a: (u8,)) { let (_b,) = a else { return }; } //~ ERROR irrefutable_let_patterns
//--- irrefutable let else, mended
#[deny(irrefutable_let_patterns)]
fn f(a: (u8,)) { let (1,) = a else { return }; }

//--- irrefutable in chain
//@ edition: 2024
#[deny(irrefutable_let_patterns)]
fn f(a: u8) {
    if a > 1
        && let b = a
        && b > 2
    {}
}

//--- late bound arguments
struct S;
impl S {
    fn m<'a, 'b: 'b>(self, _: &'a u8, _: &'b u8) {}
}
#[deny(late_bound_lifetime_arguments)]
fn f() { S.m::<'static>(&1, &1) } //~ ERROR late_bound_lifetime_arguments
//--- late bound arguments, mended
struct S;
impl S {
    fn m<'a, 'b: 'b>(self, _: &'a u8, _: &'b u8) {}
}
#[deny(late_bound_lifetime_arguments)]
fn f() { S.m(&1, &1) }

//--- legacy helpers
#[default] //~ ERROR `#[default]` applies only to unit variants
//~| ERROR legacy_derive_helpers
#[derive(Default)]
enum E {
    #[default]
    A
}
//--- legacy helpers, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- missing debug
#[deny(missing_debug_implementations)]
pub struct S; //~ ERROR missing_debug_implementations
//--- missing debug, mended
#[deny(missing_debug_implementations)]
struct S;

//--- missing docs
#[deny(missing_docs)]
#[doc = "A."]
pub struct S {
    pub a: u8 //~ ERROR missing_docs
}
//--- missing docs, mended
#[deny(missing_docs)]
#[doc = "A."]
pub struct S {
    a: u8
}

//--- missing docs hidden
#[deny(missing_docs)]
pub trait T { //~ ERROR missing_docs
    fn f(); //~ ERROR missing_docs
}
//--- missing docs hidden, mended
#[deny(missing_docs)]
#[doc(hidden)]
pub trait T {
    fn f();
}

//--- mutable transmutes
unsafe fn f(a: &u8) -> &mut i8 { std::mem::transmute(a) } //~ ERROR mutable_transmutes
//--- mutable transmutes, mended
unsafe fn f(a: &mut u8) -> &mut i8 { std::mem::transmute(a) }

//--- no mangle const
#[no_mangle]
pub const UNMANGLED: u8 = 0; //~ ERROR no_mangle_const_items
//--- no mangle const, mended
#[no_mangle]
pub static UNMANGLED: u8 = 0;

//--- non shorthand
struct S {
    a: u8
}
#[deny(non_shorthand_field_patterns)]
fn f(S { a: ref a }: S) {} //~ ERROR non_shorthand_field_patterns
//--- non shorthand, mended
struct S {
    a: u8
}
#[deny(non_shorthand_field_patterns)]
fn f(S { ref a }: S) {}

//--- path statements
#[deny(path_statements)]
fn f(a: String) { a; } //~ ERROR path_statements
//--- path statements, mended
#[deny(path_statements)]
fn f(a: String) { drop(a); }

//--- private bounds
trait T {}
#[deny(private_bounds)]
pub fn f<U>() //~ ERROR private_bounds
where
    U: T
{
}
//--- private bounds, mended
pub trait T {}
#[deny(private_bounds)]
pub fn f<U>()
where
    U: T
{
}

//--- redundant semicolons
#[deny(redundant_semicolons)] fn f() { let _a = 1;; } //~ ERROR redundant_semicolons
//--- redundant semicolons, mended
#[deny(redundant_semicolons)]
fn f() { let _a = 1; }

//--- renamed
#[deny(renamed_and_removed_lints)]
mod m {
    #[allow(bare_trait_object)] //~ ERROR renamed_and_removed_lints
    fn f() {}
}
//--- renamed, mended
#[deny(renamed_and_removed_lints)]
mod m {
    #[allow(bare_trait_objects)]
    fn f() {}
}

//--- removed
#[deny(renamed_and_removed_lints)]
mod m {
    #[allow(const_err)] //~ ERROR renamed_and_removed_lints
    fn f() {}
}
//--- removed, mended
#[deny(renamed_and_removed_lints)]
mod m {
    #[allow(unused)]
    fn f() {}
}

//--- outer self constructor
struct S(u8);
#[deny(self_constructor_from_outer_item)]
impl S {
    fn f() {
        fn g() { Self(1); } //~ ERROR self_constructor_from_outer_item
    }
}
//--- outer self constructor, mended
struct S(u8);
#[deny(self_constructor_from_outer_item)]
impl S {
    fn f() {
        fn g() { S(1); }
    }
}

//--- unreachable pub
#[deny(unreachable_pub)]
mod m {
    pub fn f() {} //~ ERROR unreachable_pub
}
//--- unreachable pub, mended
#[deny(unreachable_pub)]
mod m {
    pub(crate) fn f() {}
}

//--- unreachable pub reexported
#[deny(unreachable_pub)]
mod m {
    pub struct S; //~ ERROR unreachable_pub
}
use self::m::S;
//--- unreachable pub reexported, mended
#[deny(unreachable_pub)]
mod m {
    pub struct S;
}
pub use self::m::S;

//--- unsafe code block
#[deny(unsafe_code)]
fn f() { unsafe {} } //~ ERROR unsafe_code
//--- unsafe code block, mended
#[deny(unsafe_code)]
fn f() { {} }

//--- unsafe code impl
struct S;
#[deny(unsafe_code)]
unsafe impl Send for S {} //~ ERROR unsafe_code
//--- unsafe code impl, mended
struct S;
#[deny(unsafe_code)]
impl Unpin for S {}

//--- unsafe code attribute
#[deny(unsafe_code)]
#[export_name = "f"] //~ ERROR unsafe_code
fn f() {}
//--- unsafe code attribute, mended
#[deny(unsafe_code)]
fn f() {}

//--- unsafe code extern
#[deny(unsafe_code)] unsafe extern "C" {} //~ ERROR unsafe_code
//--- unsafe code extern, mended
#[deny(unsafe_code)]  extern "C" {}

//--- unsafe code global asm
#[deny(unsafe_code)]
mod m {
    std::arch::global_asm!(""); //~ ERROR unsafe_code
}
//--- unsafe code global asm, mended
#[deny(unsafe_code)]
mod m {}

//--- unsafe op
#[deny(unsafe_op_in_unsafe_fn)]
unsafe fn f(a: *const u8) -> u8 {
    {
        *a //~ ERROR E0133
    }
}
//--- unsafe op, mended
#[deny(unsafe_op_in_unsafe_fn)]
unsafe fn f(a: *const u8) -> u8 { unsafe { *a } }

//--- unused braces
#[deny(unused_braces)]
fn f() { drop({ 7 }); } //~ ERROR unused_braces
//--- unused braces, mended
#[deny(unused_braces)]
fn f() { drop(7); }

//--- unused comparisons
#[deny(unused_comparisons)]
fn f(a: u8) -> bool { 0 <= a } //~ ERROR unused_comparisons
//--- unused comparisons, mended
#[deny(unused_comparisons)]
fn f(a: i8) -> bool { 0 <= a }

//--- unused doc
#[deny(unused_doc_comments)]
fn f() {
    /// A variable.
    //~^ ERROR unused_doc_comments
    let _a = 1;
}
//--- unused doc, mended
#[deny(unused_doc_comments)]
fn f() {
    // A variable.
    let _a = 1;
}

//--- unused results
#[deny(unused_results)]
fn f() { 1u8.count_ones().to_string().pop(); } //~ ERROR unused_results
//--- unused results, mended
#[deny(unused_results)]
fn f() { let _ = 1u8.count_ones().to_string().pop(); }

//--- unused unsafe
#[deny(unused_unsafe)]
fn f(a: *const u8) -> u8 { unsafe { unsafe { *a } } } //~ ERROR unused_unsafe
//--- unused unsafe, mended
#[deny(unused_unsafe)]
fn f(a: *const u8) -> u8 {
    unsafe {
        {
            *a
        }
    }
}

//--- unused unsafe on raw borrow
static mut A: u8 = 0;
#[deny(unused_unsafe)]
fn f() { let _ = unsafe { &raw const A }; } //~ ERROR unused_unsafe
//--- unused unsafe on raw borrow, mended
static mut A: u8 = 0;
#[deny(unused_unsafe)]
fn f() { let _ = { &raw const A }; }

//--- unknown crate type
#![crate_type = "library"] //~ ERROR unknown_crate_types
//--- unknown crate type, mended
#![crate_type = "lib"]
//--- never fallback into unsafe, mended
fn f() {
    if true {
        unsafe { std::mem::zeroed::<()>() }
    } else {
        return
    };
}
//--- unit fallback dependency, mended
fn g<T: Default>() -> Result<T, ()> { Err(()) }
fn f() -> Result<(), ()> {
    g::<()>()?;
    Ok(())
}
//--- semicolon in expression macro, mended
macro_rules! m { () => { 1 } } fn f() -> u8 { let a = m!(); a }

//--- out of scope macro
#[doc = m!()] mod a { macro_rules! m { () => { "" } } } //~ ERROR out_of_scope_macro_calls
//--- out of scope macro, mended
#[doc = "a"] mod a { macro_rules! m { () => { "" } } }

//--- out of scope macro inner
mod a { #![doc = m!()] macro_rules! m { () => { "" } } } //~ ERROR out_of_scope_macro_calls
//--- out of scope macro inner, mended
mod a { #![doc = "a"] macro_rules! m { () => { "" } } }

//--- transparent with c zst
#[repr(C)]
struct Z;
#[repr(transparent)]
struct S(u8, Z); //~ ERROR repr_transparent_non_zst_fields
//--- transparent with c zst, mended
struct Z;
#[repr(transparent)]
struct S(u8, Z);

//--- transparent with private zst
#[repr(transparent)]
struct S(u8, std::alloc::LayoutError); //~ ERROR repr_transparent_non_zst_fields
//--- transparent with private zst, mended
#[repr(transparent)]
struct S(u8, ());

//--- uninhabited static
enum V {} #[deny(uninhabited_static)] extern "C" { static A: V; } //~ ERROR uninhabited_static
//--- uninhabited static, mended
enum V {} #[deny(uninhabited_static)] extern "C" { static A: u8; }
//--- dangling from local, mended
#[deny(dangling_pointers_from_locals)]
fn f() -> *const u8 {
    static a: u8 = 1;
    &a
}
//--- unused allocation, mended
#[deny(unused_allocation)]
fn f() { [1].len(); }
//--- missing abi, mended
#[deny(missing_abi)] extern "C" fn f() {}

//--- break label loop
#![deny(break_with_label_and_loop)]
fn f() {
    'a: loop {
        break 'a {} //~ ERROR break_with_label_and_loop
    }
}
//--- break label loop, mended
#[deny(break_with_label_and_loop)]
fn f() {
    'a: loop {
        break 'a ({})
    }
}
//--- unused visibilities, mended
#[deny(unused_visibilities)]
const _: () = ();
//--- where location, mended
trait T {
    type A<U>
    where
        U: Copy;
}
#[deny(deprecated_where_clause_location)]
impl T for u8 {
    type A<U>
        = u8
    where
        U: Copy;
}

//--- direction in comment
fn f() {} // a ‮ b
//~^ ERROR text_direction_codepoint_in_comment
//--- direction in comment, mended
fn f() {} // a  b

//--- direction in literal
const A: &str = "‮"; //~ ERROR text_direction_codepoint_in_literal
//--- direction in literal, mended
const A: &str = "\u{202e}";

//--- transparent with two c zsts
#[repr(C)]
struct Z;
#[repr(transparent)]
struct S(Z, [(Z,); 3]); //~ ERROR repr_transparent_non_zst_fields
//--- transparent with two c zsts, mended
#[repr(C)]
struct Z;
#[repr(transparent)]
struct S(Z, ());

//--- transparent with foreign zst
#[repr(transparent)]
struct S(u8, std::iter::Empty<u8>); //~ ERROR repr_transparent_non_zst_fields
//--- transparent with foreign zst, mended
#[repr(transparent)]
struct S(u8, std::cell::Cell<()>, std::marker::PhantomData<u8>, std::alloc::System);

//--- out of scope macro of crate
#![doc = m!()] //~ ERROR out_of_scope_macro_calls
 macro_rules! m { () => { "" } }
//--- out of scope macro of crate, mended
#![doc = m!()]
#[macro_export] macro_rules! m { () => { "" } }

//--- ill formed inline
#[inline = "always"] //~ ERROR ill_formed_attribute_input
fn f() {}
//--- ill formed inline, mended
#[inline(always)]
fn f() {}

//--- pub use of private crate
extern crate core;
#[deny(pub_use_of_private_extern_crate)]
pub use self::core as other; //~ ERROR E0365
//--- pub use of private crate, mended
pub extern crate core;
#[deny(pub_use_of_private_extern_crate)]
pub use self::core as other;

//--- denied variant name
enum E {
    A
}
#[deny(bindings_with_variant_name)]
fn f(e: E) { let A = e; } //~ ERROR E0170
//--- denied variant name, mended
enum E {
    A
}
#[deny(bindings_with_variant_name)]
fn f(e: E) { let E::A = e; }

//--- denied conflicting repr
#[deny(conflicting_repr_hints)]
#[repr(u8, i8)] //~ ERROR E0566
enum E {
    A
}
//--- denied conflicting repr, mended
#[deny(conflicting_repr_hints)]
#[repr(u8, align(1))]
enum E {
    A
}

//--- overflowing negative
const A: i8 = -129; //~ ERROR overflowing_literals
//--- overflowing negative, mended
const A: i8 = -128;

//--- overflowing hex
const A: i8 = 0x80; //~ ERROR overflowing_literals
//--- overflowing hex, mended
const A: i8 = 0x7F;

//--- overflowing float
const A: f32 = 1e39; //~ ERROR overflowing_literals
//--- overflowing float, mended
const A: f32 = 1e38;

//--- overflowing char cast
const A: char = 256 as char; //~ ERROR overflowing_literals
//--- overflowing char cast, mended
const A: char = 255 as char;

//--- overflowing range end
fn f() { let _: std::ops::Range<u8> = 0..256; } //~ ERROR overflowing_literals
//--- overflowing range end, mended
fn f() { let _: std::ops::Range<u8> = 0..255; }

//--- overflowing double negation
const A: i8 = -(-128); //~ ERROR E0080
//--- overflowing double negation, mended
const A: i8 = -(-127);

//--- overflowing in pattern
fn f(a: i8) { if let -129 = a {} } //~ ERROR overflowing_literals
//--- overflowing in pattern, mended
fn f(a: i8) { if let -128 = a {} }

//--- overflow known
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> u8 {
    let a = 255;
    a + 1 //~ ERROR arithmetic_overflow
}
//--- overflow known, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> u8 {
    let a = 254;
    a + 1
}

//--- overflow through tuple
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> u8 {
    let a = (255, 0);
    a.0 + 1 //~ ERROR arithmetic_overflow
}
//--- overflow through tuple, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> u8 {
    let a = (254, 0);
    a.0 + 1
}
//--- overflow through mutable, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> u8 {
    let mut a = 254;
    a += 1;
    a
}

//--- overflow in generic
//@ flags: --crate-type=lib --emit=obj
pub fn f<T>() -> u8 { 1 << 8 } //~ ERROR arithmetic_overflow
//--- overflow in generic, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f<T>() -> u8 { 1 << 7 }

//--- overflow in closure
//@ flags: --crate-type=lib --emit=obj
pub fn f() { || 255u8 + 1; } //~ ERROR arithmetic_overflow
//--- overflow in closure, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() { || 254u8 + 1; }

//--- panic known index
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: [u8; 2]) -> u8 { a[2] } //~ ERROR unconditional_panic
//--- panic known index, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: [u8; 2]) -> u8 { a[1] }

//--- panic index through reference
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: &[u8; 2]) -> u8 { a[2] } //~ ERROR unconditional_panic
//--- panic index through reference, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: &[u8; 2]) -> u8 { a[1] }

//--- panic remainder
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: u8) -> u8 { a % 0 } //~ ERROR unconditional_panic
//--- panic remainder, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f(a: u8) -> u8 { a % 1 }

//--- reference cast by method
unsafe fn f(a: &u8) { *(a as *const u8).cast_mut() = 1; } //~ ERROR invalid_reference_casting
//--- reference cast by method, mended
unsafe fn f(a: &mut u8) { *(a as *mut u8) = 1; }

//--- reference cast by variable
unsafe fn f(a: &u8) {
    let p = a as *const u8 as *mut u8;
    *p = 1; //~ ERROR invalid_reference_casting
}
//--- reference cast by variable, mended
unsafe fn f(a: &mut u8) {
    let p = a as *mut u8;
    *p = 1;
}

//--- reference cast by write
unsafe fn f(a: &u8) { std::ptr::write(a as *const u8 as *mut u8, 1); }
//~^ ERROR invalid_reference_casting
//--- reference cast by write, mended
unsafe fn f(a: &mut u8) { std::ptr::write(a as *mut u8, 1); }

//--- reference cast by from ref
unsafe fn f(a: &mut u8) -> &mut u8 { &mut *std::ptr::from_ref(a).cast_mut() }
//--- reference cast by from ref, mended
unsafe fn f(a: &mut u8) -> &mut u8 { &mut *std::ptr::from_mut(a) }

//--- reference cast by transmute
unsafe fn f(a: &u8) { *std::mem::transmute::<_, *mut u8>(a) = 1; }
//~^ ERROR invalid_reference_casting
//--- reference cast by transmute, mended
unsafe fn f(a: &mut u8) { *std::mem::transmute::<_, *mut u8>(a) = 1; }

//--- reference cast to bigger
unsafe fn f() {
    let a = 1u8;
    let _ = &*(&a as *const _ as *const u32); //~ ERROR invalid_reference_casting
}
//--- reference cast to bigger, mended
unsafe fn f() {
    let a = 1u32;
    let _ = &*(&a as *const _ as *const u32);
}

//--- reference cast of cell
unsafe fn f(a: &std::cell::Cell<u8>) { *(a as *const _ as *mut u8) = 1; }
//~^ ERROR invalid_reference_casting

//--- reference cast of generic
unsafe fn f<T>(a: &T) -> &mut T { &mut *(a as *const T as *mut T) }
//~^ ERROR invalid_reference_casting

//--- mutable transmute as value
fn f() { let _ = std::mem::transmute::<&u8, &mut u8>; } //~ ERROR mutable_transmutes
//--- mutable transmute as value, mended
fn f() { let _ = std::mem::transmute::<&mut u8, &mut u8>; }

//--- lock in tuple
fn f(a: &std::sync::Mutex<u8>) { let (_, _c) = (a.lock().unwrap(), 1); }
//~^ ERROR let_underscore_lock
//--- lock in tuple, mended
fn f(a: &std::sync::Mutex<u8>) { let (_b, _c) = (a.lock().unwrap(), 1); }

//--- lock assigned
fn f(a: &std::sync::Mutex<u8>) { _ = a.lock().unwrap(); } //~ ERROR let_underscore_lock
//--- lock assigned, mended
fn f(a: &std::sync::Mutex<u8>) { let _b = a.lock().unwrap(); }

//--- atomic load release
use std::sync::atomic::*;
fn f(a: &AtomicU8) { a.load(Ordering::Release); } //~ ERROR invalid_atomic_ordering
//--- atomic load release, mended
use std::sync::atomic::*;
fn f(a: &AtomicU8) { a.load(Ordering::Acquire); }

//--- atomic fence relaxed
use std::sync::atomic::*;
fn f() { fence(Ordering::Relaxed); } //~ ERROR invalid_atomic_ordering
//--- atomic fence relaxed, mended
use std::sync::atomic::*;
fn f() { fence(Ordering::SeqCst); }

//--- atomic failure release
use std::sync::atomic::*;
fn f(a: &AtomicU8) { a.fetch_update(Ordering::SeqCst, Ordering::AcqRel, Some); }
//~^ ERROR invalid_atomic_ordering
//--- atomic failure release, mended
use std::sync::atomic::*;
fn f(a: &AtomicU8) { a.fetch_update(Ordering::SeqCst, Ordering::SeqCst, Some); }

//--- null argument
unsafe fn f() { std::slice::from_raw_parts::<u8>(std::ptr::null(), 0); }
//~^ ERROR invalid_null_arguments
//--- null argument, mended
unsafe fn f() { std::slice::from_raw_parts::<u8>(std::ptr::dangling(), 0); }

//--- bad utf8 unchecked
unsafe fn f() { std::str::from_utf8_unchecked(&[0xFF]); } //~ ERROR invalid_from_utf8_unchecked
//--- bad utf8 unchecked, mended
unsafe fn f() { std::str::from_utf8_unchecked(&[0x41]); }

//--- implicit autoref
unsafe fn f(a: *const Vec<u8>) -> u8 { (*a)[0] } //~ ERROR dangerous_implicit_autorefs
//--- implicit autoref, mended
unsafe fn f(a: *const Vec<u8>) -> u8 { (&*a)[0] }

//--- static reference in pattern
//@ edition: 2024
static mut A: u8 = 0;
unsafe fn f() { let ref a = A; } //~ ERROR static_mut_refs
//--- static reference in pattern, mended
//@ edition: 2024
static mut A: u8 = 0;
unsafe fn f() { let a = A; }

//--- static reference by method
//@ edition: 2024
static mut A: Option<u8> = None;
unsafe fn f() { A.is_some(); } //~ ERROR static_mut_refs
//--- static reference by method, mended
//@ edition: 2024
static mut A: Option<u8> = None;
unsafe fn f() { { A }.is_some(); }

//--- static reference in format
//@ edition: 2024
static mut A: u8 = 0;
unsafe fn f() {
    println!("{}", A); //~ ERROR static_mut_refs
}
//--- static reference in format, mended
//@ edition: 2024
static mut A: u8 = 0;
unsafe fn f() {
    println!("{}", { A });
}

//--- static reference to element
//@ edition: 2024
static mut A: [u8; 1] = [0];
unsafe fn f() { let _ = &A[0]; }
//--- static reference to element, mended
//@ edition: 2024
static mut A: [u8; 1] = [0];
unsafe fn f() { let _ = &raw const A[0]; }

//--- undropped through pointer
unsafe fn f(a: *mut std::mem::ManuallyDrop<String>) { std::ptr::drop_in_place(a) }

//--- variant count of struct
fn f() { std::mem::discriminant::<u8>(&Default::default()); } //~ ERROR enum_intrinsics_non_enums
//--- variant count of struct, mended
fn f() { std::mem::discriminant::<Option<u8>>(&Default::default()); }

//--- mutable in foreign trait method
trait T {
    fn f(mut self) //~ ERROR patterns_in_fns_without_body
    where
        Self: Sized;
}
//--- mutable in foreign trait method, mended
trait T {
    fn f(self)
    where
        Self: Sized;
}

//--- named label
fn f() { unsafe { std::arch::asm!("a: nop") } } //~ ERROR named_asm_labels
//--- named label, mended
fn f() { unsafe { std::arch::asm!("2: nop") } }
