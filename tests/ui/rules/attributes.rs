// The forms and places of built-in attributes.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- link empty name
#[link(name = "")] extern "C" {} //~ ERROR E0454
//--- link empty name, mended
#[link(name = "m")] extern "C" {}

//--- link framework
#[link(name = "m", kind = "framework")] extern "C" {} //~ ERROR E0455
//--- link framework, mended
#[link(name = "m", kind = "dylib")] extern "C" {}

//--- link raw dylib
#[link(name = "m", kind = "raw-dylib")] extern "C" {} //~ ERROR E0455
//--- link raw dylib, mended
#[link(name = "m", kind = "dylib")] extern "C" {}
//--- link arg, mended
#[link(name = "m", kind = "dylib")] extern "C" {}
//--- link as needed, mended
#[link(name = "m", kind = "dylib", modifiers = "+verbatim")] extern "C" {}

//--- link without name
#[link(kind = "dylib" )] extern "C" {} //~ ERROR E0459
//--- link without name, mended
#[link(kind = "dylib" , name = "m")] extern "C" {}

//--- link two names
#[link(name = "m" , name = "c")] extern "C" {} //~ ERROR E0538
//--- link two names, mended
#[link(name = "m" )] extern "C" {}

//--- link name empty
extern "C" { #[link_name = ""] fn f(); }
//--- link name empty, mended
extern "C" { #[link_name = "a"] fn f(); }

//--- link name nul
extern "C" { #[link_name = "a\0"] fn f(); }
//--- link name nul, mended
extern "C" { #[link_name = "a"] fn f(); }
//--- link name llvm, mended
extern "C" { #[link_name = "sqrt.f32"] fn f(a: f32) -> f32; }

//--- repr on alias
#[repr(C)] //~ ERROR E0517
type A = u8;
//--- repr on alias, mended
type A = u8;

//--- repr int on struct
#[repr(u8)] //~ ERROR E0517
struct S(u8);
//--- repr int on struct, mended
#[repr(C)]
struct S(u8);

//--- repr packed enum
#[repr(packed)] //~ ERROR E0517
enum E {
    A
}
//--- repr packed enum, mended
#[repr(align(2))]
enum E {
    A
}

//--- repr on field
struct S {
    #[repr(C)] //~ ERROR E0517
    a: u8
}
//--- repr on field, mended
struct S {
    a: u8
}

//--- repr on statement
fn f() {
    #[repr(C)] //~ ERROR E0517
    let _a = 1;
}
//--- repr on statement, mended
fn f() { let _a = 1; }

//--- repr align on fn
#[repr(align(8))] //~ ERROR E0517
fn f() {}
//--- repr align on fn, mended
fn f() {}

//--- repr unknown
#[repr(D)] //~ ERROR E0552
struct S(u8);
//--- repr unknown, mended
#[repr(C)]
struct S(u8);

//--- repr int with arguments
#[repr(u8())] //~ ERROR E0552
enum E {
    A
}
//--- repr int with arguments, mended
#[repr(u8)]
enum E {
    A
}

//--- repr packed two
#[repr(packed(1, 2))] //~ ERROR E0552
struct S(u8);
//--- repr packed two, mended
#[repr(packed(1))]
struct S(u8);

//--- repr literal
#[repr("C")] //~ ERROR E0565
struct S(u8);
//--- repr literal, mended
#[repr(C)]
struct S(u8);
//--- repr two ints, mended
#[repr(u8)]
enum E {
    A
}
//--- repr two ints apart, mended
#[repr(u8)]
enum E {
    A(u8)
}
//--- repr c and int, mended
#[repr(C, u8)]
enum E {
    A(u8)
}

//--- repr rust and c
#[repr(Rust, C)] //~ ERROR E0566
struct S(u8);
//--- repr rust and c, mended
#[repr(Rust, packed)]
struct S(u8);

//--- repr packed and align
#[repr(packed, align(8))]
struct S(u8); //~ ERROR E0587
//--- repr packed and align, mended
#[repr(packed)]
struct S(u8);

//--- repr packed holds aligned
#[repr(align(8))]
struct A(u8);
struct B(A);
#[repr(packed)]
struct S(B); //~ ERROR E0588
//--- repr packed holds aligned, mended
struct A(u8);
struct B(A);
#[repr(packed)]
struct S(B);

//--- repr packed union holds aligned
#[repr(align(8))]
#[derive(Clone, Copy)]
struct A(u8);
#[repr(packed)]
union S { //~ ERROR E0588
    a: A
}
//--- repr packed union holds aligned, mended
#[repr(align(8))]
#[derive(Clone, Copy)]
struct A(u8);
#[repr(packed)]
union S {
    a: [A; 1]
}

//--- repr align odd
#[repr(align(3))] //~ ERROR E0589
struct S(u8);
//--- repr align odd, mended
#[repr(align(4))]
struct S(u8);

//--- repr align zero
#[repr(align(0))] //~ ERROR E0589
struct S(u8);
//--- repr align zero, mended
#[repr(align(1))]
struct S(u8);

//--- repr align huge
#[repr(align(1073741824))] //~ ERROR E0589
struct S(u8);
//--- repr align huge, mended
#[repr(align(536870912))]
struct S(u8);

//--- repr align suffix
#[repr(align(8u8))] //~ ERROR a literal in an attribute must be well
struct S(u8);
//--- repr align suffix, mended
#[repr(align(8))]
struct S(u8);

//--- repr align equals
#[repr(align = 8)] //~ ERROR E0693
struct S(u8);
//--- repr align equals, mended
#[repr(align(8))]
struct S(u8);

//--- repr align string
#[repr(align("8"))] //~ ERROR E0589
struct S(u8);
//--- repr align string, mended
#[repr(align(8))]
struct S(u8);

//--- repr two packs
#[repr(packed(1), packed(2))]
struct S(u8); //~ ERROR E0634
//--- repr two packs, mended
#[repr(packed(1), packed(1))]
struct S(u8);

//--- repr transparent and c
#[repr(transparent, C)] //~ ERROR E0692
struct S(u8);
//--- repr transparent and c, mended
#[repr(transparent)]
struct S(u8);

//--- repr transparent and align
#[repr(transparent)] //~ ERROR E0692
#[repr(align(2))]
struct S(u8);
//--- repr transparent and align, mended
#[repr(transparent)]
struct S(u8);

//--- repr transparent two variants
#[repr(transparent)]
enum E { //~ ERROR E0731
    A(u8),
    B
}
//--- repr transparent two variants, mended
#[repr(transparent)]
enum E {
    A(u8)
}

//--- repr transparent no variants
#[repr(transparent)] //~ ERROR E0084
enum E {} //~ ERROR E0731
//--- repr transparent no variants, mended
#[repr(transparent)]
enum E {
    A
}

//--- repr transparent union
#[repr(transparent)]
union U { //~ ERROR E0658
    a: u8
}
//--- repr transparent union, mended
union U {
    a: u8
}

//--- repr transparent aligned zst
#[repr(transparent)]
struct S(u8, [u32; 0]); //~ ERROR E0690
//--- repr transparent aligned zst, mended
#[repr(transparent)]
struct S(u8, [u8; 0]);

//--- repr transparent generic
#[repr(transparent)]
struct S<T>(u8, T); //~ ERROR E0690
//--- repr transparent generic, mended
#[repr(transparent)]
struct S<T>(u8, std::marker::PhantomData<T>);

//--- repr empty enum
#[repr(u8)] //~ ERROR E0084
enum E {}
//--- repr empty enum, mended
#[repr(u8)]
enum E {
    A
}

//--- repr c empty enum
#[repr(C)] //~ ERROR E0084
enum E {}
//--- repr c empty enum, mended
#[repr(C)]
enum E {
    A
}

//--- repr align empty enum
#[repr(align(8))] //~ ERROR E0084
enum E {}
//--- repr align empty enum, mended
#[repr(align(8))]
enum E {
    A
}

//--- cfg unknown operator
#[cfg(either(unix))] //~ ERROR E0537
fn f() {}
//--- cfg unknown operator, mended
#[cfg(any(unix))]
fn f() {}

//--- cfg two predicates
#[cfg(unix, windows)] //~ ERROR E0805
fn f() {}
//--- cfg two predicates, mended
#[cfg(unix)]
fn f() {}

//--- cfg not two
#[cfg(not(unix, windows))] //~ ERROR E0805
fn f() {}
//--- cfg not two, mended
#[cfg(not(unix))]
fn f() {}

//--- cfg number
#[cfg(a = 1)] //~ ERROR E0539
fn f() {}
//--- cfg number, mended
#[cfg(a = "1")]
fn f() {}

//--- cfg path
#[cfg(a::b)] //~ ERROR E0539
fn f() {}
//--- cfg path, mended
#[cfg(a)]
fn f() {}

//--- cfg bare
#[cfg] //~ ERROR E0539
fn f() {}
//--- cfg bare, mended
#[cfg(true)]
fn f() {}

//--- cfg keyword
#[cfg(fn)] //~ ERROR malformed `cfg` predicate
fn f() {}
//--- cfg keyword, mended
#[cfg(r#fn)]
fn f() {}

//--- cfg attr without comma
#[cfg_attr(unix)] //~ ERROR malformed `cfg_attr` attribute
fn f() {}
//--- cfg attr without comma, mended
#[cfg_attr(unix,)] fn f() {}

//--- cfg gated
#[cfg(target_thread_local)] //~ ERROR E0658
fn f() {}
//--- cfg gated, mended
#[cfg(unix)]
fn f() {}

//--- cfg version
#[cfg(version("1.0"))] //~ ERROR E0658
fn f() {}
//--- cfg version, mended
#[cfg(unix)]
fn f() {}

//--- cfg brackets
#[cfg[unix]] //~ ERROR malformed `cfg` attribute
fn f() {}
//--- cfg brackets, mended
#[cfg(unix)]
fn f() {}

//--- cfg attr crate type
#![cfg_attr(all(), crate_type = "lib")] //~ ERROR `crate_type` cannot be inside `cfg_attr`
//--- cfg attr crate type, mended
#![cfg_attr(all(), allow(unused))]

//--- deprecated repeats
#[deprecated(note = "a", note = "b")] //~ ERROR E0538
fn f() {}
//--- deprecated repeats, mended
#[deprecated(note = "a", since = "b")]
fn f() {}

//--- deprecated literal
#[deprecated("a")] //~ ERROR E0565
fn f() {}
//--- deprecated literal, mended
#[deprecated(note = "a")]
fn f() {}

//--- deprecated twice
#[deprecated]
#[deprecated] //~ ERROR `#[deprecated]` is given more than once
fn f() {}
//--- deprecated twice, mended
#[deprecated]
fn f() {}

//--- deprecated trait impl
struct S;
#[deprecated] //~ ERROR useless_deprecated
impl Default for S {
    fn default() -> S { S }
}
//--- deprecated trait impl, mended
struct S;
impl Default for S {
    fn default() -> S { S }
}
//--- deprecated on generic, mended
fn f<T>() {}

//--- deprecated on expression
fn f() {
    #[deprecated]
    ();
}

//--- inline empty
#[inline()] //~ ERROR E0805
fn f() {}
//--- inline empty, mended
#[inline]
fn f() {}

//--- inline two
#[inline(always, never)] //~ ERROR E0805
fn f() {}
//--- inline two, mended
#[inline(always)]
fn f() {}

//--- inline text
#[inline = "always"] //~ ERROR ill_formed_attribute_input
fn f() {}
//--- inline text, mended
#[inline(always)]
fn f() {}

//--- inline on struct
#[inline] //~ ERROR `#[inline]` cannot be used on a struct
struct S;
//--- inline on struct, mended
struct S;

//--- inline on const
#[inline] //~ ERROR `#[inline]` cannot be used on this kind of
const A: u8 = 0;
//--- inline on const, mended
const A: u8 = 0;

//--- inline on loop
fn f() {
    #[inline] //~ ERROR `#[inline]` cannot be used on a statement or
    loop {}
}
//--- inline on loop, mended
fn f() { loop {} }

//--- inline on generic
fn f<#[inline] T>() {} //~ ERROR `#[inline]` cannot be used on a generic
//--- inline on generic, mended
fn f<T>() {}

//--- inline on field value
struct S {
    a: u8
}
fn f() -> S {
    S {
        #[inline] //~ ERROR `#[inline]` cannot be used on a statement or
        a: 1
    }
}
//--- inline on field value, mended
struct S {
    a: u8
}
fn f() -> S { S { a: 1 } }

//--- inline on variant
enum E {
    #[inline] //~ ERROR `#[inline]` cannot be used on a variant
    A
}
//--- inline on variant, mended
enum E {
    A
}

//--- inline on use
#[inline] //~ ERROR `#[inline]` cannot be used on this kind of
use std::mem;
//--- inline on use, mended
use std::mem;

//--- cold with argument
#[cold(a)] //~ ERROR E0565
fn f() {}
//--- cold with argument, mended
#[cold]
fn f() {}

//--- export nul
#[export_name = "a\0"] //~ ERROR E0648
fn f() {}
//--- export nul, mended
#[export_name = "a"]
fn f() {}

//--- export on const
#[export_name = "a"] //~ ERROR `#[export_name]` cannot be used on this kind
const A: u8 = 0;
//--- export on const, mended
const A: u8 = 0;

//--- export twice defined
//@ flags: --crate-type=lib --emit=obj
#[export_name = "twin"]
pub fn f() {}
#[export_name = "twin"]
pub fn g() {} //~ ERROR symbol `twin` is already defined
//--- export twice defined, mended
//@ flags: --crate-type=lib --emit=obj
#[export_name = "twin"]
pub fn f() {}
#[export_name = "other"]
pub fn g() {}

//--- no mangle twice defined
//@ flags: --crate-type=lib --emit=obj
mod a {
    #[no_mangle]
    pub static TWIN: u8 = 0;
}
mod b {
    #[no_mangle]
    pub fn TWIN() {} //~ ERROR symbol `TWIN` is already defined
}
//--- no mangle twice defined, mended
//@ flags: --crate-type=lib --emit=obj
mod a {
    #[no_mangle]
    pub static TWIN: u8 = 0;
}
mod b {
    pub fn TWIN() {}
}

//--- no mangle needs unsafe
//@ edition: 2024
#[no_mangle] //~ ERROR `no_mangle` is an unsafe attribute
fn f() {}
//--- no mangle needs unsafe, mended
//@ edition: 2024
#[unsafe(no_mangle)]
fn f() {}

//--- section needs unsafe
//@ edition: 2024
#[cfg_attr(all(), link_section = ".a")] //~ ERROR `link_section` is an unsafe attribute
fn f() {}
//--- section needs unsafe, mended
//@ edition: 2024
#[cfg_attr(all(), unsafe(link_section = ".a"))]
fn f() {}

//--- unsafe inline
#[unsafe(inline)] //~ ERROR `inline` is not an unsafe attribute
fn f() {}
//--- unsafe inline, mended
#[inline]
fn f() {}

//--- unsafe derive
#[unsafe(derive(Clone))] //~ ERROR `derive` is not an unsafe attribute
struct S;
//--- unsafe derive, mended
#[derive(Clone)]
struct S;

//--- unsafe cfg
#[unsafe(cfg(unix))] //~ ERROR `cfg` is not an unsafe attribute
struct S;
//--- unsafe cfg, mended
#[cfg(unix)]
struct S;

//--- unsafe tool
#[unsafe(rustfmt::skip)] struct S; //~ ERROR `rustfmt::skip` is not an unsafe attribute
//--- unsafe tool, mended
#[rustfmt::skip] struct S;

//--- unsafe test
#[unsafe(test)] //~ ERROR `test` is not an unsafe attribute
fn f() {}
//--- unsafe test, mended
#[test]
fn f() {}
//--- stability outside library, mended
pub fn f() {}

//--- panic handler on static
#[panic_handler] //~ ERROR E0718
static A: u8 = 0;
//--- panic handler on static, mended
static A: u8 = 0;

//--- second panic handler
#[panic_handler]
fn f(_: &core::panic::PanicInfo) -> ! { loop {} } //~ ERROR E0152
//--- second panic handler, mended
fn f(_: &core::panic::PanicInfo) -> ! { loop {} }

//--- naked inline
#[unsafe(naked)] #[inline] extern "C" fn f() { std::arch::naked_asm!("ret") } //~ ERROR E0736
//--- naked inline, mended
#[unsafe(naked)] #[cold] extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- naked track caller
#[unsafe(naked)] #[track_caller] extern "C" fn f() { std::arch::naked_asm!("ret") } //~ ERROR E0736
//~| ERROR E0737
//--- naked track caller, mended
#[unsafe(naked)]  extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- naked with statement
#[unsafe(naked)] extern "C" fn f() { let _a = 1; std::arch::naked_asm!("ret") } //~ ERROR E0787
//--- naked with statement, mended
#[unsafe(naked)] extern "C" fn f() {  std::arch::naked_asm!("ret") }

//--- naked with asm
#[unsafe(naked)] extern "C" fn f() { unsafe { std::arch::asm!("ret", options(noreturn)) } }
//~^ ERROR E0787
//--- naked with asm, mended
#[unsafe(naked)] extern "C" fn f() { unsafe { std::arch::naked_asm!("ret") } }
//--- naked pattern, mended
#[unsafe(naked)] extern "C" fn f(a: u8) { std::arch::naked_asm!("ret") }
//--- naked asm elsewhere, mended
#[unsafe(naked)] extern "C" fn f() { std::arch::naked_asm!("ret") }
//--- naked target feature, mended
#[unsafe(naked)]  extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- non exhaustive union
#[non_exhaustive] //~ ERROR `#[non_exhaustive]` cannot be used on a
union U {
    a: u8
}
//--- non exhaustive union, mended
union U {
    a: u8
}

//--- non exhaustive trait
#[non_exhaustive] //~ ERROR `#[non_exhaustive]` cannot be used on this
trait T {}
//--- non exhaustive trait, mended
trait T {}

//--- track caller main
//@ flags: --emit=metadata
#[track_caller] //~ ERROR `main` cannot have `#[track_caller]`
fn main() {}
//--- track caller main, mended
//@ flags: --emit=metadata
fn main() {}

//--- track caller c
#[track_caller] extern "C" fn f() {} //~ ERROR E0737
//--- track caller c, mended
#[track_caller]
extern "Rust" fn f() {}
//--- track caller async block, mended
fn f() { g(async {}); }
fn g<T>(_: T) {}
//--- target feature main, mended
//@ flags: --emit=metadata
fn main() {}
//--- target feature unstable, mended
#[target_feature(enable = "avx2")]
fn f() {}

//--- target feature forbidden
#[target_feature(enable = "soft-float")] //~ ERROR this target has no feature named
fn f() {}
//--- target feature forbidden, mended
#[target_feature(enable = "sse2")]
fn f() {}

//--- target feature plus
#[target_feature(enable = "+sse2")] //~ ERROR this target has no feature named `+sse2`
fn f() {}
//--- target feature plus, mended
#[target_feature(enable = "sse2")]
fn f() {}

//--- target feature safe impl
struct S;
impl Default for S {
    #[target_feature(enable = "avx")] //~ ERROR a trait's method with `#[target_feature]`
    fn default() -> S { S }
}
//--- target feature safe impl, mended
struct S;
impl Default for S {
    fn default() -> S { S }
}

//--- target feature as fn trait
#[target_feature(enable = "avx")]
fn f() {}
fn g(_: impl Fn()) {}
fn h() { g(f) } //~ ERROR E0277
//--- target feature as fn trait, mended
#[target_feature(enable = "avx")]
fn f() {}
fn g(_: impl Fn()) {}
fn h() { g(|| unsafe { f() }) }

//--- target feature as pointer
#[target_feature(enable = "avx")]
fn f() {}
const P: fn() = f; //~ ERROR E0308
//--- target feature as pointer, mended
#[target_feature(enable = "avx")]
fn f() {}
const P: unsafe fn() = f;

//--- used on fn
#[used] //~ ERROR `#[used]` cannot be used on a function
fn f() {}
//--- used on fn, mended
fn f() {}
//--- used linker, mended
#[used]
static A: u8 = 0;

//--- used text
#[used = "a"]
static A: u8 = 0;
//--- used text, mended
#[used]
static A: u8 = 0;

//--- used foreign
extern "C" { #[used] static A: u8; } //~ ERROR `#[used]` cannot be used on a foreign static
//--- used foreign, mended
extern "C" {  static A: u8; }

//--- must use list
#[must_use(a)] //~ ERROR E0539
fn f() {}
//--- must use list, mended
#[must_use = "a"]
fn f() {}

//--- must use number
#[must_use = 1] //~ ERROR E0539
fn f() {}
//--- must use number, mended
#[must_use = "1"]
fn f() {}
//--- doc bare, mended
#[doc = ""]
fn f() {}

//--- doc number
#[doc = 1]
fn f() {}
//--- doc number, mended
#[doc = "1"]
fn f() {}

//--- doc on parameter
fn f(#[doc = "a"] a: u8) {} //~ ERROR a parameter cannot be documented
//--- doc on parameter, mended
fn f(a: u8) {}

//--- doc alias on self
#[doc(alias = "f")] //~ ERROR a documentation alias cannot be the item's
fn f() {}
//--- doc alias on self, mended
#[doc(alias = "g")]
fn f() {}

//--- doc suffix
#[doc = "a"b] //~ ERROR a literal in an attribute must be well
fn f() {}
//--- doc suffix, mended
#[doc = "a"]
fn f() {}

//--- ignore list
#[ignore(a)] //~ ERROR ill_formed_attribute_input
fn f() {}
//--- ignore list, mended
#[ignore = "a"]
fn f() {}

//--- lint bare
#[allow] //~ ERROR malformed `allow` attribute
fn f() {}
//--- lint bare, mended
#[allow()]
fn f() {}

//--- lint literal
#[allow("unused")] //~ ERROR E0452
fn f() {}
//--- lint literal, mended
#[allow(unused)]
fn f() {}

//--- lint reason number
#[allow(unused, reason = 1)] //~ ERROR E0452
fn f() {}
//--- lint reason number, mended
#[allow(unused, reason = "1")]
fn f() {}

//--- lint braces
#[allow{unused}] //~ ERROR expected `(`, `=` or `]`, found `{`
fn f() {}
//--- lint braces, mended
#[allow(unused)]
fn f() {}

//--- derive on fn
#[derive(Clone)] //~ ERROR E0774
fn f() {}
//--- derive on fn, mended
fn f() {}

//--- derive on field
struct S {
    #[derive(Clone)] //~ ERROR the attribute macro `derive` only applies to
    a: u8
}
//--- derive on field, mended
struct S {
    a: u8
}

//--- derive on generic
struct S<#[derive(Clone)] T>(T); //~ ERROR the attribute macro `derive` only applies to
//--- derive on generic, mended
struct S<T>(T);

//--- derive literal
#[derive("Clone")] //~ ERROR E0777
struct S;
//--- derive literal, mended
#[derive(Clone)]
struct S;

//--- derive arguments
#[derive(Clone(a))] //~ ERROR `derive` takes plain paths, with no
struct S;
//--- derive arguments, mended
#[derive(Clone)]
struct S;

//--- derive bare
#[derive] //~ ERROR malformed `derive` attribute
struct S;
//--- derive bare, mended
#[derive()]
struct S;

//--- default on struct variant
#[derive(Default)]
enum E {
    #[default]
    A {} //~ ERROR `#[default]` applies only to unit variants
}
//--- default on struct variant, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- default without derive
enum E {
    #[default] //~ ERROR cannot find attribute `default` in this
    A
}
//--- default without derive, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- default non exhaustive
#[derive(Default)]
enum E {
    #[default]
    #[non_exhaustive]
    A //~ ERROR the default variant cannot be
}
//--- default non exhaustive, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- test on struct
#[test] //~ ERROR `#[test]` applies only to free functions
struct S;
//--- test on struct, mended
struct S;

//--- test on method
struct S;
impl S {
    #[test] //~ ERROR `#[test]` cannot be used in a trait, an impl
    fn f() {}
}
//--- test on method, mended
struct S;
impl S {
    fn f() {}
}

//--- allocator on const
#[global_allocator]
const A: std::alloc::System = std::alloc::System; //~ ERROR `#[global_allocator]` applies only to
//--- allocator on const, mended
#[global_allocator]
static A: std::alloc::System = std::alloc::System;
//--- two allocators, mended
#[global_allocator]
static A: std::alloc::System = std::alloc::System;
static B: std::alloc::System = std::alloc::System;

//--- unknown tool
#[nobody::skip] //~ ERROR E0433
fn f() {}
//--- unknown tool, mended
#[clippy::skip]
fn f() {}

//--- tool alone
#[rustfmt] //~ ERROR cannot find attribute `rustfmt` in this
fn f() {}
//--- tool alone, mended
#[rustfmt::skip] fn f() {}

//--- rustc prefix
#[rustc_dummy] //~ ERROR E0658
fn f() {}
//--- rustc prefix, mended
fn f() {}

//--- builtin with path
#[inline::always] //~ ERROR E0433
fn f() {}
//--- builtin with path, mended
#[inline]
fn f() {}

//--- imported builtin
use inline as quick;
#[quick] //~ ERROR a built-in or tool attribute cannot be used
fn f() {}
//--- imported builtin, mended
use inline as quick;
#[inline]
fn f() {}

//--- attribute is macro
#[println] //~ ERROR cannot find attribute `println` in this
fn f() {}
//--- attribute is macro, mended
#[cold]
fn f() {}

//--- path on inner crate
#![path = "a"] //~ ERROR `#[path]` cannot be used on a crate
//--- path on inner crate, mended


//--- inline on crate
#![inline] //~ ERROR `#[inline]` cannot be used on a crate
//--- inline on crate, mended


//--- derive on crate
#![derive(Clone)] //~ ERROR the attribute macro `derive` only applies to
//--- derive on crate, mended


//--- macro use on crate
#![macro_use]

//--- macro use arguments on module
#[macro_use(a)] //~ ERROR on a module, `#[macro_use]` takes no list
mod m {}
//--- macro use arguments on module, mended
#[macro_use]
mod m {}

//--- macro use on arm
fn f() {
    match 1 {
        #[macro_use]
        _ => {}
    }
}

//--- macro use on field
struct S {
    #[macro_use]
    a: u8
}

//--- macro use on generic
fn f<#[macro_use] T>() {}

//--- macro export argument
#[macro_export(other)] macro_rules! m { () => {} } //~ ERROR invalid_macro_export_arguments
//--- macro export argument, mended
#[macro_export(local_inner_macros)] macro_rules! m { () => {} }

//--- no std argument
#![no_std(a)] //~ ERROR E0565
//--- no std argument, mended
#![no_std]

//--- no link on fn
#[no_link] //~ ERROR `#[no_link]` cannot be used on a function
fn f() {}
//--- no link on fn, mended
fn f() {}

//--- should panic on struct
#[should_panic]
struct S;

//--- link section on struct
#[link_section = ".a"]
struct S;

//--- no mangle on closure
fn f() {
    g(
        #[no_mangle] //~ ERROR `#[no_mangle]` cannot be used on a closure
        || {}
    );
}
fn g<T>(_: T) {}
//--- no mangle on closure, mended
fn f() {
    g(
        #[inline]
        || {}
    );
}
fn g<T>(_: T) {}

//--- no mangle on foreign
extern "C" { #[no_mangle] fn f(); }

//--- no mangle trait method
trait T {
    #[no_mangle]
    fn f() {}
}

//--- proc macro in library
#[proc_macro] //~ ERROR `#[proc_macro]` needs the crate type
pub fn f() {}
//--- proc macro in library, mended
pub fn f() {}

//--- derive macro in library
#[proc_macro_derive(A)] //~ ERROR `#[proc_macro_derive]` needs the crate type
pub fn f() {}
//--- derive macro in library, mended
pub fn f() {}

//--- cold on parameter
fn f(#[cold] a: u8) {} //~ ERROR `#[cold]` cannot be used on a parameter
//--- cold on parameter, mended
fn f(#[allow(unused)] a: u8) {}

//--- cold on pointer parameter
type A = fn(#[cold] u8); //~ ERROR `#[cold]` cannot be used on a parameter
//--- cold on pointer parameter, mended
type A = fn(#[allow(unused)] u8);

//--- cold on closure parameter
fn f() { let _ = |#[cold] a: u8| 1; } //~ ERROR `#[cold]` cannot be used on a parameter
//--- cold on closure parameter, mended
fn f() { let _ = |#[allow(unused)] a: u8| 1; }

//--- tool on parameter
fn f(#[rustfmt::skip] a: u8) {}

//--- on unimplemented anywhere
#[diagnostic::on_unimplemented(a = 1, 2)]
#[diagnostic::unheard_of]
struct S;

//--- instruction set
#[instruction_set(arm::a32)] //~ ERROR this target has only one instruction set
fn f() {}
//--- instruction set, mended
fn f() {}

//--- collapse twice
#[collapse_debuginfo(yes)] #[collapse_debuginfo(no)] macro_rules! m { () => {} }
//~^ ERROR `#[collapse_debuginfo]` is given more than
//--- collapse twice, mended
#[collapse_debuginfo(yes)]  macro_rules! m { () => {} }

//--- value is path
#[doc = a] //~ ERROR an attribute's value must be a literal
fn f() {}
//--- value is path, mended
#[doc = "a"]
fn f() {}

//--- value is negative
#[rustfmt::skip = -1] //~ ERROR an attribute's value must be a literal
fn f() {}
//--- value is negative, mended
#[rustfmt::skip = 1]
fn f() {}

//--- value with suffix
#[rustfmt::skip = 1u8] //~ ERROR a literal in an attribute must be well
fn f() {}
//--- value with suffix, mended
#[rustfmt::skip = 1]
fn f() {}

//--- subsystem unknown
//@ flags: --emit=metadata
#![windows_subsystem = "a"] //~ ERROR E0539
fn main() {}
//--- subsystem unknown, mended
//@ flags: --emit=metadata
#![windows_subsystem = "console"]
fn main() {}
