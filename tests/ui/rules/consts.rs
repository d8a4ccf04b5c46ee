// What may be done at compile time, what a constant may hold, and promotion.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- plain call
fn g() {}
const A: () = g(); //~ ERROR E0015
//--- plain call, mended
const fn g() {}
const A: () = g();

//--- call in dead branch
fn g() {}
const fn f() {
    if false {
        g() //~ ERROR E0015
    }
}
//--- call in dead branch, mended
const fn g() {}
const fn f() {
    if false {
        g()
    }
}

//--- call after return
fn g() {}
const fn f() {
    return;
    g()
}

//--- call in inner closure
fn g() {}
const A: fn() = || g();

//--- call in const block
fn g() {}
fn f() { const { g() } } //~ ERROR E0015
//--- call in const block, mended
const fn g() {}
fn f() { const { g() } }

//--- call in closure const block
fn g() {}
fn f() { || const { g() }; } //~ ERROR E0015
//--- call in closure const block, mended
const fn g() {}
fn f() { || const { g() }; }

//--- call in default
fn g() -> u8 { 1 }
struct S<const N: u8 = { g() }>; //~ ERROR E0015
//--- call in default, mended
const fn g() -> u8 { 1 }
struct S<const N: u8 = { g() }>;

//--- call in trait const
fn g() {}
trait T {
    const A: () = g(); //~ ERROR E0015
}
//--- call in trait const, mended
const fn g() {}
trait T {
    const A: () = g();
}

//--- closure call
const fn f() {
    let g = || {};
    g(); //~ ERROR E0015
}
//--- closure call, mended
const fn f() { let g = || {}; }

//--- pointer call
const fn f(g: fn()) { g(); } //~ ERROR calling a function pointer is not allowed in
//--- pointer call, mended
const fn f(g: fn()) {}

//--- foreign call
extern "C" { fn g(); } const fn f() { unsafe { g() } } //~ ERROR E0015
//--- foreign call, mended
extern "C" { fn g(); } const fn f() {  }

//--- generic method
const fn f<T: Default>() -> T { T::default() } //~ ERROR E0015
//--- generic method, mended
const fn f<T: Default>() {}

//--- object method
trait T {
    fn m(&self);
}
const fn f(a: &dyn T) { a.m() } //~ ERROR E0015
//--- object method, mended
trait T {
    fn m(&self);
}
const fn f(a: &dyn T) {}

//--- overloaded operator
const fn f(a: &u8) -> u8 { a + 1 } //~ ERROR E0658
//--- overloaded operator, mended
const fn f(a: &u8) -> u8 { *a + 1 }

//--- text comparison
const fn f(a: &str) -> bool { a == "" } //~ ERROR E0658
//--- text comparison, mended
const fn f(a: &str) -> bool { a.is_empty() }

//--- text match
const fn f(a: &str) -> bool { matches!(a, "a") } //~ ERROR E0658
//--- text match, mended
const fn f(a: &str) -> bool { matches!(a.as_bytes(), b"a") }

//--- slice constant match
const B: &[u8] = &[1];
const fn f(a: &[u8]) -> bool { matches!(a, B) }

//--- overloaded deref
const fn f(a: &Vec<u8>) -> &[u8] { a } //~ ERROR E0015

//--- box deref
const fn f(a: &Box<u8>) -> u8 { **a }

//--- range index
const fn f(a: &[u8]) { &a[..]; } //~ ERROR E0658
//--- range index, mended
const fn f(a: &[u8]) { &a[0]; }

//--- for loop
const fn f() { for _ in 0..1 {} } //~ ERROR E0015
//--- for loop, mended
const fn f() { while false {} }
//--- question mark, mended
const fn f(a: Option<u8>) -> Option<u8> { a }

//--- formatted panic
const fn f() { panic!("{}", 1) } //~ ERROR at compile time, the argument of `panic!`
//--- formatted panic, mended
const fn f() { panic!("{}", "a") }

//--- formatted panic variable
const fn f(a: u8) { panic!("{}", a) } //~ ERROR at compile time, the argument of `panic!`
//--- formatted panic variable, mended
const fn f(a: &str) { panic!("{}", a) }

//--- old panic payload
//@ edition: 2018
const fn f() { panic!(1) } //~ ERROR at compile time, the argument of `panic!`
//--- old panic payload, mended
//@ edition: 2018
const fn f() { panic!("a") }

//--- assert eq in const
const A: () = assert_eq!(1, 1); //~ ERROR E0015
//--- assert eq in const, mended
const A: () = assert!(1 == 1);

//--- vec in const
const A: Vec<u8> = vec![1]; //~ ERROR E0015
//~| ERROR E0015
//--- vec in const, mended
const A: Vec<u8> = vec![];

//--- pointer to integer
const fn f(a: *const u8) { a as usize; } //~ ERROR a pointer cannot be cast to an integer at
//--- pointer to integer, mended
const fn f(a: *const u8) { a as *const i8; }

//--- function to integer
const fn f() { f as usize; } //~ ERROR a pointer cannot be cast to an integer at
//--- function to integer, mended
const fn f() { f as *const (); }
//--- pointer comparison, mended
const fn f(a: *const u8) -> bool { a.is_null() }

//--- async block
const A: () = {
    std::mem::forget(async {}); //~ ERROR E0658
};
//--- async block, mended
const A: () = {};

//--- assembly
const fn f() { unsafe { std::arch::asm!("") } } //~ ERROR E0015
//--- assembly, mended
fn f() { unsafe { std::arch::asm!("") } }

//--- dropped parameter
const fn f<T>(_: T) {} //~ ERROR E0493
//--- dropped parameter, mended
const fn f<T: Copy>(_: T) {}

//--- dropped by assignment
const fn f(a: &mut Option<String>) { *a = None; } //~ ERROR E0493
//--- dropped by assignment, mended
const fn f(a: &mut Option<u8>) { *a = None; }

//--- dropped remainder
const fn f<T>(a: (T,)) -> T { a.0 } //~ ERROR E0493
//--- dropped remainder, mended
const fn f<T>(a: (T,)) -> (T,) { a }

//--- dropped none
const A: () = {
    let _a: Option<String> = Some(String::new()); //~ ERROR E0493
};
//--- dropped none, mended
const A: () = {
    let _a: Option<String> = None;
};

//--- dropped after borrow
const A: () = {
    let mut a: Option<String> = None; //~ ERROR E0493
    let _b = &mut a;
};
//--- dropped after borrow, mended
const A: () = {
    let mut a: Option<String> = None;
    let _b = &a;
};

//--- dropped after raw borrow
const A: () = {
    let mut a: Option<String> = None; //~ ERROR E0493
    let _b = &raw const a;
};
//--- dropped after raw borrow, mended
const A: () = {
    let mut a: Option<String> = None;
    let _b = &a;
};

//--- dropped on one path
const fn f(c: bool, a: String) -> Option<String> { //~ ERROR E0493
    if c {
        Some(a)
    } else {
        None
    }
}
//--- dropped on one path, mended
const fn f(c: bool, a: String) -> Option<String> {
    if c {
        Some(a)
    } else {
        std::mem::forget(a);
        None
    }
}

//--- dropped reassigned
const A: Option<String> = {
    let mut a = Some(String::new()); //~ ERROR E0493
    a = None;
    a
};
//--- dropped reassigned, mended
const A: Option<String> = {
    let mut a = None;
    a = None;
    a
};

//--- dropped from call
const fn g() -> Option<String> { None }
const B: Option<String> = None;
const A: () = {
    g(); //~ ERROR E0493
};
//--- dropped from call, mended
const fn g() -> Option<String> { None }
const B: Option<String> = None;
const A: () = {
    B;
};

//--- dropped trait constant
trait T {
    const B: Option<String>;
}
impl T for u8 {
    const B: Option<String> = None;
}
const A: () = {
    <u8 as T>::B; //~ ERROR E0493
};

//--- dropped empty array
const A: () = {
    let _a: [String; 0] = [];
};

//--- dropped empty repeat
const A: [String; 0] = [String::new(); 0]; //~ ERROR E0493

//--- dropped closure
const fn f(a: String) {
    let _c = move || { //~ ERROR E0493
        &a;
    };
}
//--- dropped closure, mended
const fn f(a: u8) {
    let _c = move || {
        &a;
    };
}

//--- dropped manually
const fn f(a: String) { std::mem::ManuallyDrop::new(a); }

//--- cell in final value
use std::cell::Cell;
const A: &Option<Cell<u8>> = &Some(Cell::new(1)); //~ ERROR E0492
//--- cell in final value, mended
use std::cell::Cell;
const A: &Option<Cell<u8>> = &None;

//--- cell in static value
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
static A: &AtomicU8 = &AtomicU8::new(1); //~ ERROR E0492
//--- cell in static value, mended
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
static A: &AtomicU8 = &B;

//--- cell in mutable static
static mut A: &std::cell::Cell<u8> = &std::cell::Cell::new(1); //~ ERROR E0492

//--- cell transient
const A: u8 = {
    let a = std::cell::Cell::new(1);
    let _b = &a;
    1
};

//--- cell generic
trait T: Sized + 'static {
    const B: Self;
    const A: &'static Self = &Self::B; //~ ERROR E0492
}

//--- mutable final value
const A: &mut u8 = &mut 1; //~ ERROR E0764
//--- mutable final value, mended
const A: &u8 = &1;

//--- mutable static value
static A: &mut u8 = &mut 1; //~ ERROR E0764
//--- mutable static value, mended
static mut A: &mut u8 = &mut 1;

//--- mutable empty array
const A: &mut [u8] = &mut []; //~ ERROR E0764

//--- mutable raw final value
const A: *mut u8 = &mut 1; //~ ERROR E0764
//--- mutable raw final value, mended
const A: *const u8 = &1;

//--- mutable to static
static mut B: u8 = 0;
const A: &mut u8 = unsafe { &mut *&raw mut B };
//--- mutable to static, mended
static mut B: u8 = 0;
const A: *mut u8 = unsafe { &mut *&raw mut B };

//--- mutable to static in static
static mut B: u8 = 0;
static A: &mut u8 = unsafe { &mut *&raw mut B };

//--- reads mutable static
static mut B: u8 = 0;
const A: u8 = unsafe { B }; //~ ERROR E0080
//--- reads mutable static, mended
static B: u8 = 0;
const A: u8 = unsafe { B };

//--- refers to atomic
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
const A: &AtomicU8 = &B;

//--- reads foreign static
extern "C" { static B: u8; } static A: u8 = unsafe { B }; //~ ERROR E0080
//--- reads foreign static, mended
extern "C" { static B: u8; } static A: &u8 = unsafe { &B };

//--- refers to foreign static
extern "C" { static B: u8; } const A: &u8 = unsafe { &B };

//--- writes static
static mut B: u8 = 0;
static A: () = unsafe {
    B = 1; //~ ERROR E0080
};
//--- writes static, mended
static mut B: u8 = 0;
static A: () = unsafe {
    B;
};

//--- reads itself
static A: u8 = A; //~ ERROR E0080
//--- reads itself, mended
static A: Option<&u8> = None;

//--- statics read each other
static A: u8 = B; //~ ERROR E0391
static B: u8 = A;
//--- statics read each other, mended
static A: u8 = B;
static B: u8 = 1;

//--- static not sync
static A: *const u8 = 0 as _; //~ ERROR E0277
//--- static not sync, mended
static mut A: *const u8 = 0 as _;
//--- static unsized, mended
static A: [u8; 1] = *b"a";

//--- dangling pointer
const A: *const u8 = { //~ ERROR the final value of `A` holds a dangling
    let a = 1;
    &raw const a
};
//--- dangling pointer, mended
const A: *const u8 = { &1 };

//--- invalid bool
const A: bool = unsafe { std::mem::transmute(2u8) }; //~ ERROR E0080
//--- invalid bool, mended
const A: bool = unsafe { std::mem::transmute(1u8) };

//--- invalid char
const A: [char; 1] = unsafe { std::mem::transmute(0xD800u32) }; //~ ERROR E0080
//--- invalid char, mended
const A: [char; 1] = unsafe { std::mem::transmute(0xE000u32) };

//--- invalid behind reference
const A: &bool = unsafe { std::mem::transmute(&2u8) }; //~ ERROR E0080
//--- invalid behind reference, mended
const A: &bool = unsafe { std::mem::transmute(&1u8) };

//--- invalid null reference
const A: &u8 = unsafe { std::mem::transmute(0usize) }; //~ ERROR E0080
//--- invalid null reference, mended
const A: Option<&u8> = unsafe { std::mem::transmute(0usize) };

//--- invalid unaligned
const A: &u16 = unsafe { std::mem::transmute(&[0u8; 2]) }; //~ ERROR E0080
//--- invalid unaligned, mended
const A: &[u8; 2] = unsafe { std::mem::transmute(&[0u8; 2]) };

//--- invalid pointer as integer
const A: usize = unsafe { std::mem::transmute(&1u8) }; //~ ERROR E0080
//--- invalid pointer as integer, mended
const A: *const u8 = unsafe { std::mem::transmute(&1u8) };

//--- invalid uninitialised
union U {
    a: (),
    b: u8
}
const A: u8 = unsafe { U { a: () }.b }; //~ ERROR E0080
//--- invalid uninitialised, mended
union U {
    a: (),
    b: u8
}
const A: U = U { a: () };

//--- invalid variant
#[repr(u8)]
enum E {
    A,
    B
}
static A: E = unsafe { std::mem::transmute(2u8) }; //~ ERROR E0080
//--- invalid variant, mended
#[repr(u8)]
enum E {
    A,
    B
}
static A: E = unsafe { std::mem::transmute(1u8) };

//--- invalid non zero
const A: std::num::NonZeroU8 = unsafe { std::mem::transmute(0u8) }; //~ ERROR E0080
//--- invalid non zero, mended
const A: std::num::NonZeroU8 = unsafe { std::mem::transmute(1u8) };

//--- invalid slice length
const A: &[u8] = unsafe { std::mem::transmute((&1u8, 2usize)) }; //~ ERROR E0080
//--- invalid slice length, mended
const A: &[u8] = unsafe { std::mem::transmute((&1u8, 1usize)) };

//--- invalid vtable
const A: &dyn Send = unsafe { std::mem::transmute((&1u8, &1u8)) }; //~ ERROR E0080
//--- invalid vtable, mended
const A: [&u8; 2] = unsafe { std::mem::transmute((&1u8, &1u8)) };

//--- invalid function
const A: fn() = unsafe { std::mem::transmute(&1u8) }; //~ ERROR E0080
//--- invalid function, mended
const A: &u8 = unsafe { std::mem::transmute(&1u8) };

//--- invalid text
const A: &str = unsafe { std::mem::transmute(&[0xFFu8] as &[u8]) };

//--- invalid in const block
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> bool { const { unsafe { std::mem::transmute(2u8) } } } //~ ERROR E0080
//--- invalid in const block, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() -> bool { const { unsafe { std::mem::transmute(1u8) } } }

//--- invalid in static behind static
static B: u8 = 2;
static A: &bool = unsafe { std::mem::transmute(&B) };
//--- invalid in static behind static, mended
static B: u8 = 1;
static A: &bool = unsafe { std::mem::transmute(&B) };

//--- offset out of bounds
const A: *const u8 = unsafe { [1u8].as_ptr().add(2) }; //~ ERROR E0080
//--- offset out of bounds, mended
const A: *const u8 = unsafe { [1u8].as_ptr().add(1) };

//--- offset between allocations
const A: isize = unsafe {
    let (a, b) = (1u8, 1u8);
    (&raw const a).offset_from(&raw const b) //~ ERROR E0080
};
//--- offset between allocations, mended
const A: isize = unsafe {
    let (a, b) = (1u8, 1u8);
    (&raw const a).offset_from(&raw const a)
};

//--- unreachable reached
const A: () = if true {
    unsafe { std::hint::unreachable_unchecked() } //~ ERROR E0080
};
//--- unreachable reached, mended
const A: () = if false {
    unsafe { std::hint::unreachable_unchecked() }
};

//--- overflow in unused
const _: u8 = 255 + 1; //~ ERROR E0080
//--- overflow in unused, mended
const _: u8 = 254 + 1;

//--- shift overflow
const A: u8 = 1 << 8; //~ ERROR E0080
//--- shift overflow, mended
const A: u8 = 1 << 7;

//--- minimum divided
const A: i8 = i8::MIN / -1; //~ ERROR E0080
//--- minimum divided, mended
const A: i8 = i8::MIN / 1;

//--- overflow in used associated
struct S;
impl S {
    const A: u8 = 255 + 1; //~ ERROR E0080
}
const B: u8 = S::A;
//--- overflow in used associated, mended
struct S;
impl S {
    const A: u8 = 254 + 1;
}
const B: u8 = S::A;

//--- overflow in dead use
//@ flags: --crate-type=lib --emit=obj
struct S<T>(T);
impl<T> S<T> {
    const A: () = assert!(size_of::<T>() > 1); //~ ERROR E0080
}
fn g<T>() {
    if false {
        S::<T>::A
    }
}
pub fn f() { g::<u8>() }
//--- overflow in dead use, mended
//@ flags: --crate-type=lib --emit=obj
struct S<T>(T);
impl<T> S<T> {
    const A: () = assert!(size_of::<T>() == 1);
}
fn g<T>() {
    if false {
        S::<T>::A
    }
}
pub fn f() { g::<u8>() }
//--- overflow in dead callee, mended
//@ flags: --crate-type=lib --emit=obj
fn g<T>() { const { assert!(size_of::<T>() == 1) } }
pub fn f() {
    if false {
        g::<u8>()
    }
}

//--- overflow in alias
type A = [u8; 0 - 1];
//--- overflow in alias, mended
type A = [u8; 1 - 1];

//--- overflow in default
struct S<const N: u8 = { 255 + 1 }>; //~ ERROR E0080
//--- overflow in default, mended
struct S<const N: u8 = { 254 + 1 }>;

//--- overflow in discriminant
#[repr(u8)]
enum E {
    A = 255,
    B //~ ERROR E0370
}
//--- overflow in discriminant, mended
#[repr(u8)]
enum E {
    A = 254,
    B
}

//--- length needs own size
struct S([u8; size_of::<S>()]); //~ ERROR E0391
//--- length needs own size, mended
struct S([u8; size_of::<&S>()]);

//--- discriminant needs itself
enum E {
    A = E::B as isize, //~ ERROR E0391
    B
}
//--- discriminant needs itself, mended
enum E {
    A = 0,
    B
}

//--- constants need each other
const A: u8 = B; //~ ERROR E0391
const B: u8 = A;
//--- constants need each other, mended
const A: u8 = B;
const B: u8 = 1;

//--- endless loop
const A: () = loop {}; //~ ERROR long_running_const_eval
//--- endless loop, mended
const A: () = loop {
    break
};

//--- endless recursion
const fn g(n: u8) {
    if n > 0 {
        g(n)
    }
}
const A: () = g(1); //~ ERROR E0080
//--- endless recursion, mended
const fn g(n: u8) {
    if n > 0 {
        g(n - 1)
    }
}
const A: () = g(1);

//--- promoted call
const fn g() -> u8 { 1 }
fn f() -> &'static u8 { &g() } //~ ERROR E0515
//--- promoted call, mended
const fn g() -> u8 { 1 }
fn f() -> &'static u8 { &const { g() } }

//--- promoted call in const fn
const fn g() -> u8 { 1 }
const fn f() -> &'static u8 {
    let a = &g();
    a //~ ERROR E0515
}
//--- promoted call in const fn, mended
const fn g() -> u8 { 1 }
const A: &u8 = {
    let a = &g();
    a
};

//--- promoted call in branch
const fn g() -> u8 { 1 }
const A: &u8 = {
    let a = if true {
        let b: &'static u8 = &g(); //~ ERROR E0716
        b
    } else {
        &1
    };
    a
};
//--- promoted call in branch, mended
const fn g() -> u8 { 1 }
const A: &u8 = {
    let a = {
        let b: &'static u8 = &g();
        b
    };
    a
};

//--- promoted division
const N: u8 = 1;
fn f() -> &'static u8 { &(1 / (N + 0)) } //~ ERROR E0515
//--- promoted division, mended
const N: u8 = 1;
fn f() -> &'static u8 { &(1 / N) }

//--- promoted signed division
const N: i8 = 1;
fn f() -> &'static i8 { &((N + 0) / -1) } //~ ERROR E0515
//--- promoted signed division, mended
const N: i8 = 1;
fn f() -> &'static i8 { &(1 / -1) }

//--- promoted destructor
fn f() -> &'static Option<String> {
    const S: String = String::new();
    &Some(S) //~ ERROR E0515
}
//--- promoted destructor, mended
fn f() -> &'static Option<String> {
    const S: String = String::new();
    &None
}

//--- promoted union field
union U {
    a: u8
}
fn f() -> &'static u8 { unsafe { &U { a: 1 }.a } }
//--- promoted union field, mended
union U {
    a: u8
}
fn f() -> &'static u8 { unsafe { &(1,).0 } }

//--- promoted static read
static B: u8 = 1;
fn f() -> &'static u8 { &(B + 1) } //~ ERROR E0515
//--- promoted static read, mended
static B: u8 = 1;
fn f() -> &'static u8 { &B }

//--- promoted pointer cast
fn f() -> &'static usize { &(f as *const () as usize) } //~ ERROR E0515
//--- promoted pointer cast, mended
fn f() -> &'static usize { &(1u8 as usize) }

//--- promoted mutable
fn f() -> &'static mut [u8] { &mut [1] } //~ ERROR E0515
//--- promoted mutable, mended
fn f() -> &'static mut [u8] { &mut [] }

//--- promoted branch
fn f() -> &'static bool { &(true && false) } //~ ERROR E0515
//--- promoted branch, mended
fn f() -> &'static bool { &(true & false) }

//--- promoted dereference
const R: &u8 = &1;
fn f() -> &'static u8 { &(*R + 1) } //~ ERROR E0515
//--- promoted dereference, mended
const R: &u8 = &1;
fn f() -> &'static u8 { &*R }

//--- repeat of call
fn f() { [String::new(); 2]; } //~ ERROR E0277
//--- repeat of call, mended
fn f() { [const { String::new() }; 2]; }

//--- return in const
const A: u8 = return 1; //~ ERROR E0572
//--- return in const, mended
const A: u8 = 1;

//--- return in length
fn f() { [0; return]; } //~ ERROR E0572
//--- return in length, mended
fn f() { [0; 1]; }

//--- return in const block
fn f() { const { return } } //~ ERROR E0572
//--- return in const block, mended
fn f() {
    {
        return
    }
}

//--- unstable as const
const fn f(a: &mut [u8]) { a.sort_unstable() } //~ ERROR E0015
//--- unstable as const, mended
const fn f(a: &mut [u8]) { a.reverse() }

//--- too big static
static A: [u8; 1 << 61] = [0; 1 << 61]; //~ ERROR E0080
//--- too big static, mended
static A: [u8; 1] = [0; 1];
