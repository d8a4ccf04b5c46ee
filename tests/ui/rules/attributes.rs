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
//@ stable
#[link(name = "m", kind = "raw-dylib")] extern "C" {} //~ ERROR E0455
//--- link raw dylib, mended
#[link(name = "m", kind = "dylib")] extern "C" {}

//--- link arg
#[link(name = "m", kind = "link-arg")] extern "C" {} //~ ERROR E0658
//--- link arg, mended
#[link(name = "m", kind = "dylib")] extern "C" {}

//--- link as needed
#[link(name = "m", kind = "dylib", modifiers = "+as-needed")] extern "C" {} //~ ERROR E0658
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

//--- link dl
#[link = "dl"] extern "C" {} //~ ERROR ill_formed_attribute_input

//--- link name empty
extern "C" { #[link_name = ""] fn f(); }
//--- link name empty, mended
extern "C" { #[link_name = "a"] fn f(); }

//--- link name nul
extern "C" { #[link_name = "a\0"] fn f(); }
//--- link name nul, mended
extern "C" { #[link_name = "a"] fn f(); }

//--- link name llvm
extern "C" { #[link_name = "llvm.sqrt.f32"] fn f(a: f32) -> f32; } //~ ERROR E0658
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

//--- repr two ints
#[repr(u8, u16)] //~ ERROR E0566
enum E {
    A
}
//--- repr two ints, mended
#[repr(u8)]
enum E {
    A
}

//--- repr two ints apart
#[repr(u8)] //~ ERROR E0566
#[repr(i8)]
enum E {
    A(u8)
}
//--- repr two ints apart, mended
#[repr(u8)]
enum E {
    A(u8)
}

//--- repr c and int
#[repr(C, u8)] //~ ERROR E0566
enum E {
    A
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

//--- deprecated on generic
fn f<#[deprecated] T>() {} //~ ERROR useless_deprecated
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
    #[inline] //~ ERROR `#[inline]` cannot be used on an expression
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
        #[inline] //~ ERROR `#[inline]` cannot be used on a field of a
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

//--- stability outside library
#[stable(feature = "a", since = "1.0.0")] //~ ERROR E0734
pub fn f() {}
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

//--- naked pattern
#[unsafe(naked)] extern "C" fn f(mut a: u8) { std::arch::naked_asm!("ret") }
//~^ ERROR a naked function cannot take patterns
//--- naked pattern, mended
#[unsafe(naked)] extern "C" fn f(a: u8) { std::arch::naked_asm!("ret") }

//--- naked asm elsewhere
 extern "C" fn f() { std::arch::naked_asm!("ret") }
 //~^ ERROR only a naked function can use `naked_asm!`
//--- naked asm elsewhere, mended
#[unsafe(naked)] extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- naked target feature
#[unsafe(naked)] #[target_feature(enable = "sse2")] extern "C" fn f() { std::arch::naked_asm!("ret") }
//~^ ERROR E0658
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

//--- track caller async block
fn f() {
    g(
        #[track_caller] //~ ERROR E0658
        async {}
    );
}
fn g<T>(_: T) {}
//--- track caller async block, mended
fn f() { g(async {}); }
fn g<T>(_: T) {}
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

//--- used linker
#[used(linker)] //~ ERROR E0658
static A: u8 = 0;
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

//--- doc bare
#[doc]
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

//--- tool shadowed by module
mod rustfmt {}
#[rustfmt::skip] fn f() {} //~ ERROR E0433
//--- tool shadowed by module, mended
#[rustfmt::skip] fn f() {}

//--- diagnostic shadowed by module
mod diagnostic {}
#[diagnostic::do_not_recommend] //~ ERROR E0433
impl T for u8 {}
trait T {}
//--- diagnostic shadowed by module, mended
#[diagnostic::do_not_recommend]
impl T for u8 {}
trait T {}

//--- tool without prelude
#[no_implicit_prelude]
mod m {
    #[rustfmt::skip] fn f() {} //~ ERROR E0433
}
//--- tool without prelude, mended
mod m {
    #[rustfmt::skip] fn f() {}
}

//--- diagnostic too deep
#[diagnostic::a::b]
fn f() {}

//--- rustc prefix in tool
#[rustfmt::rustc_a] //~ ERROR attributes whose names start with `rustc`
fn f() {}
//--- rustc prefix in tool, mended
#[rustfmt::a]
fn f() {}

//--- inner tool attribute
mod m { #![rustfmt::skip] } //~ ERROR E0658
//--- inner tool attribute, mended
mod m {}

//--- inner derive
mod m {
    #![derive(Clone)] //~ ERROR E0658
    //~| ERROR E0774
}
//--- inner derive, mended
mod m {}

//--- inner test
fn f() {
    #![test] //~ ERROR E0658
}
//--- inner test, mended
fn f() {}

//--- builtin shadowed by import
use std::prelude::v1::test as inline;
#[inline] //~ ERROR E0659
fn f() {}
//--- builtin shadowed by import, mended
use std::prelude::v1::test as other;
#[inline]
fn f() {}

//--- cfg shadowed by import
use std::prelude::v1::test as cfg; //~ ERROR no attribute macro may be named `cfg`
//--- cfg shadowed by import, mended
use std::prelude::v1::test as other;

//--- unsafe nested
#[unsafe(unsafe(no_mangle))] fn f() {} //~ ERROR an attribute takes `unsafe(...)` only once
//--- unsafe nested, mended
#[unsafe(no_mangle)]
fn f() {}

//--- unsafe cfg attr
#[unsafe(cfg_attr(all(), inline))] //~ ERROR `cfg_attr` is not an unsafe attribute
fn f() {}
//--- unsafe cfg attr, mended
#[cfg_attr(all(), inline)]
fn f() {}

//--- unsafe in derive list
#[derive(unsafe(Clone))] //~ ERROR `derive` takes plain paths, with no
struct S;
//--- unsafe in derive list, mended
#[derive(Clone)]
struct S;

//--- unsafe removed cfg
#[unsafe(cfg(any()))] //~ ERROR `cfg` is not an unsafe attribute
struct S;
//--- unsafe removed cfg, mended
#[cfg(any())]
struct S;

//--- unsafe lint
#[unsafe(allow(unused))] //~ ERROR `allow` is not an unsafe attribute
struct S;
//--- unsafe lint, mended
#[allow(unused)]
struct S;

//--- unsafe on macro call
macro_rules! m { () => {} } #[unsafe(allow(unused))] m!();
//~^ ERROR `allow` is not an unsafe attribute
//--- unsafe on macro call, mended
macro_rules! m { () => {} } #[allow(unused)] m!();

//--- malformed on macro call
macro_rules! m { () => {} } #[allow] m!(); //~ ERROR malformed `allow` attribute
//--- malformed on macro call, mended
macro_rules! m { () => {} } #[allow(unused)] m!();

//--- inline on macro call
macro_rules! m { () => {} } #[inline] m!();

//--- repr on macro call
macro_rules! m { () => {} } #[repr(C)] m!();

//--- unknown on macro call
macro_rules! m { () => {} } #[unheard_of] m!();
//~^ ERROR cannot find attribute `unheard_of` in this
//--- unknown on macro call, mended
macro_rules! m { () => {} }  m!();

//--- derive on macro call
macro_rules! m { () => {} } #[derive(Clone)] m!(); //~ ERROR E0774
//--- derive on macro call, mended
macro_rules! m { () => {} }  m!();

//--- unknown on pattern field
struct S {
    a: u8
}
fn f(
    S {
        #[unheard_of] //~ ERROR cannot find attribute `unheard_of` in this
        a
    }: S
) {
}
//--- unknown on pattern field, mended
struct S {
    a: u8
}
fn f(S { a }: S) {}

//--- unknown on variadic
extern "C" { fn f(a: u8, #[unheard_of] ...); } //~ ERROR cannot find attribute `unheard_of` in this
//--- unknown on variadic, mended
extern "C" { fn f(a: u8,  ...); }

//--- unknown on pointer variadic
type A = extern "C" fn(u8, #[unheard_of] ...); //~ ERROR cannot find attribute `unheard_of` in this
//--- unknown on pointer variadic, mended
type A = extern "C" fn(u8,  ...);

//--- unknown on binder
type A = for<#[unheard_of] 'a> fn(&'a u8); //~ ERROR cannot find attribute `unheard_of` in this
//--- unknown on binder, mended
type A = for<'a> fn(&'a u8);

//--- inline on binder
type A = for<#[inline] 'a> fn(&'a u8); //~ ERROR `#[inline]` cannot be used on a generic
//--- inline on binder, mended
type A = for<'a> fn(&'a u8);

//--- inline on pattern field
struct S {
    a: u8
}
fn f(
    S {
        #[inline] //~ ERROR `#[inline]` cannot be used on a field of a
        a
    }: S
) {
}
//--- inline on pattern field, mended
struct S {
    a: u8
}
fn f(S { a }: S) {}

//--- cfg on variadic
extern "C" { fn f(a: u8, #[cfg(any())] ...); } unsafe fn g() { f(1, 2) } //~ ERROR E0061
//--- cfg on variadic, mended
extern "C" { fn f(a: u8, #[cfg(any())] ...); } unsafe fn g() { f(1) }

//--- cfg on self
struct S;
impl S {
    fn f(#[cfg(any())] self) {}
}
fn g() { S::f() }

//--- cfg on self then other
struct S;
impl S {
    fn f(#[cfg(any())] self, a: u8) {}
}
fn g() { S::f(1) }

//--- inline on associated type
trait T {
    #[inline] //~ ERROR `#[inline]` cannot be used on an associated
    type A;
}
//--- inline on associated type, mended
trait T {
    type A;
}

//--- inline on foreign static
extern "C" { #[inline] static A: u8; } //~ ERROR `#[inline]` cannot be used on a foreign
//--- inline on foreign static, mended
extern "C" {  static A: u8; }

//--- inline on async block
fn f() {
    drop(
        #[inline]
        async {}
    );
}

//--- inline on const block
fn f() {
    drop(
        #[inline] //~ ERROR `#[inline]` cannot be used on an expression
        const {}
    );
}
//--- inline on const block, mended
fn f() { drop(const {}); }

//--- export on required
trait T {
    #[export_name = "a"] //~ ERROR `#[export_name]` cannot be used on a method
    fn f();
}
//--- export on required, mended
trait T {
    fn f();
}

//--- export on provided
trait T {
    #[export_name = "a"]
    fn f() {}
}
//--- export on provided, mended
trait T {
    fn f() {}
}

//--- export on foreign
extern "C" { #[export_name = "a"] fn f(); } //~ ERROR `#[export_name]` cannot be used on a foreign
//--- export on foreign, mended
extern "C" {  fn f(); }

//--- export empty
#[export_name = ""]
fn f() {}

//--- export twice
#[export_name = "a"]
#[export_name = "b"]
fn f() {}

//--- no mangle on associated const
struct S;
impl S {
    #[no_mangle]
    const A: u8 = 0;
}

//--- no mangle on required
trait T {
    #[no_mangle]
    fn f();
}

//--- no mangle on generic
fn f<#[no_mangle] T>() {}

//--- track caller on required c
trait T { #[track_caller] extern "C" fn f(); } //~ ERROR E0737
//--- track caller on required c, mended
trait T {
    #[track_caller]
    extern "Rust" fn f();
}

//--- track caller on static
#[track_caller] //~ ERROR `#[track_caller]` cannot be used on a static
static A: u8 = 0;
//--- track caller on static, mended
static A: u8 = 0;

//--- target feature on required
trait T {
    #[target_feature(enable = "avx")] //~ ERROR `#[target_feature]` cannot be used on a
    unsafe fn f();
}
//--- target feature on required, mended
trait T {
    unsafe fn f();
}

//--- target feature on closure
fn f() {
    drop(
        #[target_feature(enable = "avx")] //~ ERROR `#[target_feature]` cannot be used on a
        || {}
    );
}
//--- target feature on closure, mended
fn f() { drop(|| {}); }

//--- target feature on expression
fn f() {
    drop(
        #[target_feature(enable = "avx")] //~ ERROR `#[target_feature]` cannot be used on an
        1
    );
}
//--- target feature on expression, mended
fn f() { drop(1); }

//--- target feature on tail
fn f() {
    #[target_feature(enable = "avx")] //~ ERROR `#[target_feature]` cannot be used on an
    {}
}

//--- target feature on let
fn f() {
    #[target_feature(enable = "avx")]
    let a = 1;
}

//--- target feature disable
#[target_feature(disable = "avx")] //~ ERROR E0539
fn f() {}
//--- target feature disable, mended
#[target_feature(enable = "avx")]
fn f() {}

//--- naked on closure
fn f() {
    drop(
        #[unsafe(naked)] //~ ERROR `#[naked]` cannot be used on a closure
        || {}
    );
}
//--- naked on closure, mended
fn f() { drop(|| {}); }

//--- naked with tool
#[unsafe(naked)] #[rustfmt::skip] extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- naked uses parameter
#[unsafe(naked)] extern "C" fn f(a: u8) { std::arch::naked_asm!("/* {} */", const a) }
//~^ ERROR E0435
//--- naked uses parameter, mended
#[unsafe(naked)] extern "C" fn f(a: u8) { std::arch::naked_asm!("/* {} */", const 1) }

//--- naked with item
#[unsafe(naked)] extern "C" fn f() { fn g() {} std::arch::naked_asm!("ret") }

//--- naked twice
#[unsafe(naked)] extern "C" fn f() { std::arch::naked_asm!("nop"); std::arch::naked_asm!("ret") }
//~^ ERROR E0787
//--- naked twice, mended
#[unsafe(naked)] extern "C" fn f() {  std::arch::naked_asm!("ret") }

//--- naked async
#[unsafe(naked)] async extern "C" fn f() { std::arch::naked_asm!("ret") } //~ ERROR E0787
//--- naked async, mended
#[unsafe(naked)]  extern "C" fn f() { std::arch::naked_asm!("ret") }

//--- naked asm in closure
fn f() { || std::arch::naked_asm!("ret"); } //~ ERROR only a naked function can use `naked_asm!`
//--- naked asm in closure, mended
fn f() {}

//--- repr on variant
enum E {
    #[repr(C)] //~ ERROR E0517
    A
}
//--- repr on variant, mended
enum E {
    A
}

//--- repr on impl
struct S;
#[repr(Rust)] //~ ERROR E0517
impl S {}
//--- repr on impl, mended
struct S;
impl S {}

//--- repr empty on field
struct S {
    #[repr()]
    a: u8
}

//--- repr on crate
#![repr(C)] //~ ERROR E0517
//--- repr on crate, mended


//--- repr path
#[repr(std::C)] //~ ERROR E0552
struct S;
//--- repr path, mended
#[repr(C)]
struct S;

//--- repr transparent twice
#[repr(transparent, transparent)] //~ ERROR E0692
struct S(u8);
//--- repr transparent twice, mended
#[repr(transparent)]
struct S(u8);

//--- deprecated on variant field
enum E {
    A(#[deprecated] u8)
}

//--- deprecated on arm
fn f() {
    match 1 {
        #[deprecated]
        _ => {}
    }
}

//--- deprecated on use
#[deprecated]
use std::mem;

//--- deprecated on extern block
#[deprecated] extern "C" {} //~ ERROR useless_deprecated

//--- deprecated on lifetime
fn f<#[deprecated] 'a>() {} //~ ERROR useless_deprecated

//--- deprecated on const parameter
fn f<#[deprecated] const N: u8>() {} //~ ERROR useless_deprecated

//--- deprecated on closure
fn f() {
    drop(
        #[deprecated]
        || {}
    );
}

//--- deprecated on field value
struct S {
    a: u8
}
fn f() -> S {
    S {
        #[deprecated] //~ ERROR useless_deprecated
        a: 1
    }
}

//--- must use on generic
fn f<#[must_use] T>() {}

//--- cold on generic
fn f<#[cold] T>() {}

//--- path on fn
#[path = "a"]
fn f() {}

//--- path number
#[path = 1] //~ ERROR malformed `path` attribute
mod m {}
//--- path number, mended
#[path = "a"]
mod m {}

//--- path macro
#[path = concat!("a")] //~ ERROR malformed `path` attribute
mod m {}
//--- path macro, mended
#[path = "a"]
mod m {}

//--- automatically derived on fn
#[automatically_derived]
fn f() {}

//--- no implicit prelude on fn
#[no_implicit_prelude]
fn f() {}

//--- link on fn
#[link(name = "m")]
fn f() {}

//--- link name on block
#[link_name = "m"] extern "C" {}

//--- link nul
#[link(name = "m\0")] extern "C" {}
//--- link nul, mended
#[link(name = "m")] extern "C" {}

//--- link empty list
#[link()] extern "C" {} //~ ERROR E0459
//--- link empty list, mended
#[link(name = "m")] extern "C" {}

//--- link bundle by default
#[link(name = "m", modifiers = "+bundle")] extern "C" {}
//~^ ERROR `bundle` is only for a `static` library
//--- link bundle by default, mended
#[link(name = "m", modifiers = "+verbatim")] extern "C" {}

//--- link ordinal without library
extern "C" { #[link_ordinal(1)] fn f(); }
//--- link ordinal without library, mended
extern "C" {  fn f(); }

//--- link section on foreign
extern "C" { #[link_section = ".a"] fn f(); }

//--- used twice
#[used]
#[used]
static A: u8 = 0;

//--- ignore number
#[ignore = 1] //~ ERROR ill_formed_attribute_input
fn f() {}
//--- ignore number, mended
#[ignore = "1"]
fn f() {}

//--- inline number
#[inline = 1] //~ ERROR ill_formed_attribute_input
fn f() {}
//--- inline number, mended
#[inline]
fn f() {}

//--- should panic number
#[should_panic = 1] //~ ERROR E0539
fn f() {}
//--- should panic number, mended
#[should_panic = "1"]
fn f() {}

//--- macro export on struct
#[macro_export]
struct S;

//--- macro escape on module
#[macro_escape]
mod m {}

//--- crate name on item
#[crate_name = "a"]
fn f() {}
//--- crate name differs, mended
#![crate_name = "p"]

//--- crate type list
#![crate_type(lib)] //~ ERROR E0539
//--- crate type list, mended
#![crate_type = "lib"]

//--- recursion limit macro
#![recursion_limit = concat!("9")] //~ ERROR an attribute's value must be a literal
//--- recursion limit macro, mended
#![recursion_limit = "9"]

//--- recursion limit negative
#![recursion_limit = "-99"] //~ ERROR `recursion_limit` must be a whole number
//--- recursion limit negative, mended
#![recursion_limit = "99"]

//--- feature on item
#[feature(never_type)]
fn f() {}

//--- feature empty
#![feature()]

//--- no main value
#![no_main = "a"] //~ ERROR E0565
//--- no main value, mended
#![no_main]

//--- forbid then allow on statement
#[forbid(unused_mut)]
fn f() {
    #[allow(unused_mut)] //~ ERROR E0453
    let a = 1;
}
//--- forbid then allow on statement, mended
#[forbid(unused_mut)]
fn f() {
    #[deny(unused_mut)]
    let a = 1;
}

//--- forbid then expect
#[forbid(unused_mut)]
fn f() {
    #[expect(unused_mut)] //~ ERROR E0453
    let a = 1;
}
//--- forbid then expect, mended
#[forbid(unused_mut)]
fn f() {
    #[deny(unused_mut)]
    let a = 1;
}

//--- forbid then allow on field
#[forbid(unused_mut)]
struct S {
    #[allow(unused_mut)] //~ ERROR E0453
    a: u8
}
//--- forbid then allow on field, mended
#[forbid(unused_mut)]
struct S {
    #[deny(unused_mut)]
    a: u8
}

//--- forbid then allow on generic
#[forbid(unused_mut)]
fn f<#[allow(unused_mut)] T>() {} //~ ERROR E0453
//--- forbid then allow on generic, mended
#[forbid(unused_mut)]
fn f<#[deny(unused_mut)] T>() {}

//--- forbid tool lint
#[forbid(clippy::a)]
#[allow(clippy::a)]
fn f() {}

//--- lint nested list
#[allow(unused(a))] //~ ERROR E0452
fn f() {}
//--- lint nested list, mended
#[allow(unused)]
fn f() {}

//--- doc alias on impl
struct S;
#[doc(alias = "a")] //~ ERROR a documentation alias cannot be used on an
impl S {}
//--- doc alias on impl, mended
struct S;
impl S {}

//--- doc alias on generic
fn f<#[doc(alias = "a")] T>() {}

//--- doc unknown
#[doc(unheard_of)]
fn f() {}

//--- doc test on item
#[doc(test(no_crate_inject))]
fn f() {}

//--- doc inline on fn
#[doc(inline)]
fn f() {}

//--- doc non literal macro
macro_rules! m { () => { 1 + 1 } } #[doc = m!()] fn f() {}
//~^ ERROR an attribute's value must be a literal
//--- doc non literal macro, mended
macro_rules! m { () => { "a" } } #[doc = m!()] fn f() {}

//--- meta fragment in list
macro_rules! m { ($e:expr) => { #[deprecated(note = $e)] fn f() {} } } m!(concat!("a"));
//~^ ERROR expected a literal, found a macro's `expr`
//--- meta fragment in list, mended
macro_rules! m { ($e:expr) => { #[deprecated(note = $e)] fn f() {} } } m!("a");

//--- derive empty on fn
#[derive()] //~ ERROR E0774
fn f() {}
//--- derive empty on fn, mended
fn f() {}

//--- derive on statement
fn f() {
    #[derive(Clone)] //~ ERROR E0774
    let a = 1;
}
//--- derive on statement, mended
fn f() { let a = 1; }

//--- derive on associated
trait T {
    #[derive(Clone)] //~ ERROR E0774
    type A;
}
//--- derive on associated, mended
trait T {
    type A;
}
//--- derive with type macro, mended
macro_rules! m { () => { u8 } } #[derive(Clone)] struct S<T>(T, u8);

//--- derive debug on union
#[derive(Debug)] //~ ERROR `Debug` cannot be derived for a union
union U {
    a: u8
}
//--- derive debug on union, mended
union U {
    a: u8
}

//--- derive clone on union
#[derive(Clone)] //~ ERROR E0277
union U {
    a: u8
}
//--- derive clone on union, mended
#[derive(Clone, Copy)]
union U {
    a: u8
}

//--- derive name value
#[derive(Clone = "a")] //~ ERROR `derive` takes plain paths, with no
struct S;
//--- derive name value, mended
#[derive(Clone)]
struct S;

//--- default twice
#[derive(Default)]
enum E {
    #[default]
    #[default]
    A //~ ERROR write `#[default]` once, with no arguments
}
//--- default twice, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- default on field
#[derive(Default)]
struct S {
    #[default] //~ ERROR `#[default]` applies only to unit variants
    a: u8
}
//--- default on field, mended
#[derive(Default)]
struct S {
    a: u8
}

//--- default with value
#[derive(Default)]
enum E {
    #[default = 1] //~ ERROR write `#[default]` once, with no arguments
    A
}
//--- default with value, mended
#[derive(Default)]
enum E {
    #[default]
    A
}

//--- test on statement
fn f() {
    #[test] //~ ERROR the attribute macro `test` only applies to
    let a = 1;
}
//--- test on statement, mended
fn f() { let a = 1; }
//--- test with argument, mended
#[test]
fn f() {}

//--- bench unstable
#[bench] //~ ERROR E0658
fn f() {}
//--- bench unstable, mended
fn f() {}

//--- allocator with argument
#[global_allocator(a)] //~ ERROR malformed `global_allocator` attribute
static A: std::alloc::System = std::alloc::System;
//--- allocator with argument, mended
#[global_allocator]
static A: std::alloc::System = std::alloc::System;

//--- allocator of wrong type
#[global_allocator]
static A: u8 = 0; //~ ERROR E0277
//--- allocator of wrong type, mended
#[global_allocator]
static A: std::alloc::System = std::alloc::System;

//--- cfg attr inner literal
#[cfg_attr(all(), "a")] //~ ERROR expected an identifier, found `"a"`
fn f() {}
//--- cfg attr inner literal, mended
#[cfg_attr(all(), inline)]
fn f() {}

//--- cfg attr nested brackets
#[cfg_attr(all(), #[inline])] //~ ERROR expected an identifier, found `#`
fn f() {}
//--- cfg attr nested brackets, mended
#[cfg_attr(all(), inline)]
fn f() {}

//--- cfg attr false malformed
#[cfg_attr(any(), 1)] //~ ERROR expected an identifier, found `1`
fn f() {}
//--- cfg attr false malformed, mended
#[cfg_attr(any(), a)]
fn f() {}

//--- cfg after false
#[cfg(any())]
#[cfg(a = 1)]
fn f() {}
//--- cfg after false, mended
#[cfg(any())]
#[cfg(a = "1")]
fn f() {}

//--- cfg byte string
#[cfg(a = b"a")] //~ ERROR E0539
fn f() {}
//--- cfg byte string, mended
#[cfg(a = "a")]
fn f() {}

//--- cfg inside any
#[cfg(any(all(), 1))] //~ ERROR E0539
fn f() {}
//--- cfg inside any, mended
#[cfg(any(all(), a))]
fn f() {}

//--- cfg macro two
const A: bool = cfg!(a, b); //~ ERROR `cfg!` takes one predicate
//--- cfg macro two, mended
const A: bool = cfg!(a,);

//--- cfg self
#[cfg(self)] //~ ERROR E0539
fn f() {}
//--- cfg self, mended
#[cfg(this)]
fn f() {}

//--- cfg target compact
#[cfg(target(os = "linux"))] //~ ERROR E0658
fn f() {}
//--- cfg target compact, mended
#[cfg(unix)]
fn f() {}

//--- gated on field
struct S {
    #[optimize(size)] //~ ERROR E0658
    a: u8
}
//--- gated on field, mended
struct S {
    a: u8
}

//--- unsafe attribute through macro
thread_local! { #[no_mangle] static A: u8 = 0; }

//--- unsafe attribute through new macro
//@ edition: 2024
thread_local! { #[no_mangle] static A: u8 = 0; } //~ ERROR `no_mangle` is an unsafe attribute
//--- unsafe attribute through new macro, mended
//@ edition: 2024
thread_local! { #[unsafe(no_mangle)] static A: u8 = 0; }

//--- builtin beside bang macro
use std::line as inline;
#[inline]
fn f() {}

//--- builtin shadowed elsewhere
mod m {
    use std::prelude::v1::test as inline;
}
#[inline]
fn f() {}

//--- builtin shadowed by glob
mod m {
    pub use std::fmt::Debug as cold;
}
use m::*;
#[cold] //~ ERROR E0659
fn f() {}
//--- builtin shadowed by glob, mended
mod m {
    pub use std::fmt::Debug as other;
}
use m::*;
#[cold]
fn f() {}
