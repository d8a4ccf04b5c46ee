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

//--- pointer comparison
const fn f(a: *const u8) -> bool { a == a } //~ ERROR pointers cannot be compared at compile time
//--- pointer comparison, mended
const fn f(a: *const u8) -> bool { a.is_null() }

//--- pointer pattern
const N: *const u8 = 0 as _;
const fn f(a: *const u8) -> bool { matches!(a, N) }
//~^ ERROR pointers cannot be compared at compile time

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

//--- dropped after late write
const A: () = {
    let mut a: Option<String> = None; //~ ERROR E0493
    let p = &raw mut a;
    let b = a;
    std::mem::forget(b);
    a = None;
};

//--- dropped after move and write
const fn f() {
    let mut a: Option<String> = None; //~ ERROR E0493
    let p = &raw mut a;
    std::mem::forget(a);
    a = None;
    unsafe { p.write(Some(String::new())) };
}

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

//--- overflow in associated
struct S;
impl S {
    const A: u8 = 255 + 1; //~ ERROR arithmetic_overflow
}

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

//--- trait call on const impl
const fn f(a: u8) -> u8 { Clone::clone(&a) } //~ ERROR E0658
//--- trait call on const impl, mended
const fn f(a: u8) -> u8 { a }

//--- derived comparison
#[derive(PartialEq)]
enum E {
    A
}
const fn f(a: E) -> bool { a == E::A } //~ ERROR E0015
//--- derived comparison, mended
#[derive(PartialEq)]
enum E {
    A
}
const fn f(a: E) -> bool { matches!(a, E::A) }

//--- unit comparison
const A: bool = () == (); //~ ERROR E0658
//--- unit comparison, mended
const A: bool = 1.0 == 1.0;

//--- function comparison
const fn f(a: fn()) -> bool { a == a } //~ ERROR pointers cannot be compared at compile time
//--- function comparison, mended
const fn f(a: fn()) -> bool { true }

//--- constructor through variable
const fn f() -> Option<u8> {
    let g = Some;
    g(1)
}

//--- function item through reference
const fn g() {}
const fn f() { (&g)() }
//--- function item through reference, mended
const fn g() {}
const fn f() { (g)() }

//--- intrinsic through path
const A: usize = std::mem::size_of_val(&1u8);

//--- unstable const method
const fn f(a: Option<u8>) -> Option<u8> { a.or(None) } //~ ERROR E0658
//--- unstable const method, mended
const fn f(a: Option<u8>) -> Option<u8> { a.as_ref().copied() }

//--- drop called
const fn f(a: u8) { drop(a) } //~ ERROR E0658
//--- drop called, mended
const fn f(a: u8) { let _ = a; }

//--- drop in place called
const fn f(a: *mut u8) { unsafe { a.drop_in_place() } } //~ ERROR E0658
//--- drop in place called, mended
const fn f(a: *mut u8) { unsafe { a.write(1) } }

//--- box dropped
const fn f(a: Box<u8>) {} //~ ERROR E0493
//--- box dropped, mended
const fn f(a: &Box<u8>) {}

//--- box moved out
const fn f(a: Box<u8>) -> u8 { *a } //~ ERROR E0493
//--- box moved out, mended
const fn f(a: Box<u8>) -> Box<u8> { a }

//--- object dropped by assignment
const fn f<T: >(a: &mut T, b: T) { *a = b; } //~ ERROR E0493
//--- object dropped by assignment, mended
const fn f<T: Copy>(a: &mut T, b: T) { *a = b; }

//--- opaque dropped
const fn g() -> impl Sized {}
const fn f() { g(); } //~ ERROR E0493
//--- opaque dropped, mended
const fn g() -> impl Copy {}
const fn f() { g(); }

//--- projection dropped
const fn f<T: Iterator<Item: Sized>>(a: T::Item) {} //~ ERROR E0493
//--- projection dropped, mended
const fn f<T: Iterator<Item: Copy>>(a: T::Item) {}

//--- dropped in match
const fn f<T>(a: Option<T>) -> bool { //~ ERROR E0493
    match a {
        Some(_) => true,
        None => false
    }
}
//--- dropped in match, mended
const fn f<T>(a: &Option<T>) -> bool {
    match a {
        Some(_) => true,
        None => false
    }
}

//--- dropped after full match
const fn f<T>(a: Option<T>) -> T { //~ ERROR E0493
    match a {
        Some(b) => b,
        None => panic!()
    }
}

//--- dropped field of none
const A: u8 = (Some(String::new()), 1).1; //~ ERROR E0493
//--- dropped field of none, mended
const A: u8 = (None::<String>, 1).1;

//--- dropped while unwinding
const fn f<T>(a: T) -> T {
    assert!(true);
    a
}

//--- dropped in loop
const fn f() {
    let mut a: Option<String> = None;
    loop {
        let b = a; //~ ERROR E0493
        a = Some(String::new());
    }
}
//--- dropped in loop, mended
const fn f() {
    let mut a: Option<String> = None;
    loop {
        break;
    }
}

//--- dropped after field write
const A: () = {
    let mut a: (Option<String>, u8) = (None, 0); //~ ERROR E0493
    a.0 = Some(String::new()); //~ ERROR E0493
};
//--- dropped after field write, mended
const A: () = {
    let mut a: (Option<String>, u8) = (None, 0);
    a.1 = 1;
};

//--- dropped union
union U {
    a: u8
}
impl Drop for U {
    fn drop(&mut self) {}
}
const A: () = {
    U { a: 1 }; //~ ERROR E0493
};
//--- dropped union, mended
union U {
    a: u8
}
impl Drop for U {
    fn drop(&mut self) {}
}
const A: () = {};

//--- dropped repeat of constant
const S: String = String::new();
const A: [String; 0] = [S; 0];
//--- dropped repeat of constant, mended
const S: String = String::new();
const A: [String; 1] = [S; 1];

//--- dropped static temporary
static A: usize = String::new().len(); //~ ERROR E0493
//--- dropped static temporary, mended
static A: &String = &String::new();

//--- extended in struct
struct S(&'static String);
const A: S = S(&String::new());
//--- extended in struct, mended
struct S(&'static String);
const A: S = S { 0: &String::new() };

//--- extended through call
const fn id<T>(a: T) -> T { a }
const A: &String = id(&String::new()); //~ ERROR E0493
//--- extended through call, mended
const fn id<T>(a: T) -> T { a }
const A: &String = (&String::new());

//--- cell behind call
const fn g() -> Option<std::cell::Cell<u8>> { None }
const A: &Option<std::cell::Cell<u8>> = &g(); //~ ERROR E0492
//--- cell behind call, mended
const fn g() -> Option<std::cell::Cell<u8>> { None }
const A: &Option<std::cell::Cell<u8>> = &None;

//--- cell behind constant
const B: Option<std::cell::Cell<u8>> = None;
const A: &Option<std::cell::Cell<u8>> = &B;

//--- cell in raw borrow
const A: *const std::cell::Cell<u8> = &std::cell::Cell::new(1); //~ ERROR E0492

//--- cell field borrowed
const A: &u8 = &(std::cell::Cell::new(1), 1).1;

//--- cell in const block
fn f() -> &'static std::cell::Cell<u8> { const { &std::cell::Cell::new(1) } } //~ ERROR E0492

//--- cell assigned later
const A: &Option<std::cell::Cell<u8>> = &{ //~ ERROR E0492
    let mut a = None;
    a = Some(std::cell::Cell::new(1));
    a
};
//--- cell assigned later, mended
const A: &Option<std::cell::Cell<u8>> = &{
    let mut a = None;
    a
};

//--- cell in union
use std::{cell::Cell, mem::ManuallyDrop};
union U {
    a: u8,
    b: ManuallyDrop<Cell<u8>>
}
const A: &U = &U { a: 1 }; //~ ERROR E0492
//--- cell in union, mended
use std::{cell::Cell, mem::ManuallyDrop};
union U {
    a: u8,
    b: u8
}
const A: &U = &U { a: 1 };

//--- mutable in const block
fn f() { const { &mut 1 }; } //~ ERROR E0764
//--- mutable in const block, mended
fn f() { const { &1 }; }

//--- mutable in array of static
static A: [&mut u8; 1] = [&mut 1]; //~ ERROR E0764
//--- mutable in array of static, mended
static A: [&u8; 1] = [&1];

//--- mutable zero sized
const A: &mut () = &mut (); //~ ERROR E0764
//--- mutable zero sized, mended
const A: &() = &();

//--- mutable through transmute
const A: &mut u8 = unsafe { std::mem::transmute(&1u8) }; //~ ERROR E0080
//--- mutable through transmute, mended
const A: &u8 = unsafe { std::mem::transmute(&1u8) };

//--- mutable pointer to local escapes
const fn g(a: &mut u8) -> *mut u8 { a }
const A: *mut u8 = g(&mut 1); //~ ERROR the final value of `A` holds a dangling
//--- mutable pointer to local escapes, mended
const fn g(a: &mut u8) -> *mut u8 { a }
const A: *mut u8 = std::ptr::null_mut();

//--- writes through promoted
const A: () = unsafe { *(&1u8 as *const u8 as *mut u8) = 2 }; //~ ERROR E0080
//--- writes through promoted, mended
const A: () = unsafe { *(&mut 1u8 as *mut u8 as *mut u8) = 2 };

//--- static takes own address
static A: &(dyn Sync) = &A;

//--- static cycle through constant
static A: u8 = B; //~ ERROR E0391
const B: u8 = A;
//--- static cycle through constant, mended
static A: &u8 = &1;
const B: u8 = *A;

//--- static zero sized reads itself
static A: () = A; //~ ERROR E0080
//--- static zero sized reads itself, mended
static A: () = ();

//--- static reads atomic
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
static A: u8 = unsafe { *B.as_ptr() };

//--- constant reads atomic
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
const A: u8 = unsafe { *B.as_ptr() }; //~ ERROR E0080
//--- constant reads atomic, mended
use std::sync::atomic::AtomicU8;
static B: AtomicU8 = AtomicU8::new(1);
const A: *mut u8 = B.as_ptr();

//--- static moved from
static B: String = String::new();
static A: String = B; //~ ERROR E0507
//--- static moved from, mended
static B: String = String::new();
static A: &String = &B;

//--- static of never
enum V {}
static A: V = unsafe { std::mem::transmute(()) }; //~ ERROR E0080
//--- static of never, mended
enum V {}
static A: Option<V> = unsafe { std::mem::transmute(()) };

//--- reference to uninhabited
enum V {}
const A: &V = unsafe { std::mem::transmute(1usize) }; //~ ERROR E0080
//--- reference to uninhabited, mended
enum V {}
const A: *const V = unsafe { std::mem::transmute(1usize) };

//--- empty array of uninhabited
enum V {}
const A: [V; 1] = unsafe { std::mem::transmute(()) }; //~ ERROR E0080
//--- empty array of uninhabited, mended
enum V {}
const A: [V; 0] = unsafe { std::mem::transmute(()) };

//--- invalid in array tail
const A: [bool; 3] = unsafe { std::mem::transmute([0u8, 1, 2]) }; //~ ERROR E0080
//--- invalid in array tail, mended
const A: [bool; 3] = unsafe { std::mem::transmute([0u8, 1, 1]) };

//--- invalid in object
const A: &dyn Send = unsafe { std::mem::transmute::<&u8, &bool>(&2) }; //~ ERROR E0080
//--- invalid in object, mended
const A: &dyn Send = unsafe { std::mem::transmute::<&u8, &bool>(&1) };

//--- invalid in closure
const A: &dyn Fn() -> bool = &{ //~ ERROR E0080
    let a: bool = unsafe { std::mem::transmute(2u8) };
    move || a
};
//--- invalid in closure, mended
const A: &dyn Fn() -> bool = &{
    let a: bool = unsafe { std::mem::transmute(1u8) };
    move || a
};

//--- invalid in option
const A: Option<char> = Some(unsafe { std::mem::transmute(0x110001u32) }); //~ ERROR E0080
//--- invalid in option, mended
const A: Option<char> = Some(unsafe { std::mem::transmute(0x10FFFFu32) });

//--- invalid in manually drop
const A: std::mem::ManuallyDrop<bool> = unsafe { std::mem::transmute(2u8) }; //~ ERROR E0080
//--- invalid in manually drop, mended
const A: std::mem::MaybeUninit<bool> = unsafe { std::mem::transmute(2u8) };

//--- invalid box
const A: Box<u8> = unsafe { std::mem::transmute(0usize) }; //~ ERROR E0080
//--- invalid box, mended
const A: *mut u8 = unsafe { std::mem::transmute(0usize) };

//--- invalid dangling integer
const A: &u8 = unsafe { std::mem::transmute(8usize) }; //~ ERROR E0080
//--- invalid dangling integer, mended
const A: &() = unsafe { std::mem::transmute(8usize) };

//--- invalid raw vtable
const A: *const dyn Send = unsafe { std::mem::transmute((&1u8, 0usize)) }; //~ ERROR E0080
//--- invalid raw vtable, mended
const A: *const [u8] = unsafe { std::mem::transmute((&1u8, 0usize)) };

//--- invalid vtable of other trait
const A: &dyn std::fmt::Display = //~ ERROR E0080
    unsafe { std::mem::transmute(&1u8 as &dyn std::fmt::Debug) };
//--- invalid vtable of other trait, mended
const A: &dyn std::fmt::Debug =
    unsafe { std::mem::transmute(&1u8 as &dyn std::fmt::Debug) };

//--- invalid uninitialised pointer
const A: *const u8 = unsafe { std::mem::MaybeUninit::uninit().assume_init() }; //~ ERROR E0080
//--- invalid uninitialised pointer, mended
const A: std::mem::MaybeUninit<u8> =
    unsafe { std::mem::MaybeUninit::uninit().assume_init() };

//--- invalid uninitialised text
const A: &str = //~ ERROR E0080
    unsafe { std::mem::transmute(&[std::mem::MaybeUninit::<u8>::uninit()] as &[_]) };
//--- invalid uninitialised text, mended
const A: &str =
    unsafe { std::mem::transmute(&[std::mem::MaybeUninit::<u8>::new(1)] as &[_]) };

//--- invalid padding read
#[repr(C)]
struct S(u8, u16);
const A: u32 = unsafe { std::mem::transmute(S(1, 1)) }; //~ ERROR E0080
//--- invalid padding read, mended
#[repr(C)]
struct S(u8, u8, u16);
const A: u32 = unsafe { std::mem::transmute(S(1, 1, 1)) };

//--- invalid huge slice
const A: &[u16] = unsafe { std::mem::transmute((&1u16, usize::MAX)) }; //~ ERROR E0080
//--- invalid huge slice, mended
const A: &[()] = unsafe { std::mem::transmute((&1u16, usize::MAX)) };

//--- invalid maybe null
const A: std::ptr::NonNull<u8> = //~ ERROR E0080
    unsafe { std::mem::transmute((&1u8 as *const u8).wrapping_add(999)) };
//--- invalid maybe null, mended
const A: std::ptr::NonNull<u8> =
    unsafe { std::mem::transmute((&1u8 as *const u8).wrapping_add(1)) };

//--- invalid pointer as tag
#[repr(usize)]
enum E {
    A
}
const A: E = unsafe { std::mem::transmute(&1u8) }; //~ ERROR E0080
//--- invalid pointer as tag, mended
#[repr(usize)]
enum E {
    A
}
const A: E = unsafe { std::mem::transmute(0usize) };

//--- invalid discriminant read
#[derive(Clone, Copy)]
#[repr(u8)]
enum E {
    A,
    B
}
const A: u8 = unsafe { std::mem::transmute::<u8, E>(2) } as u8; //~ ERROR E0080
//--- invalid discriminant read, mended
#[derive(Clone, Copy)]
#[repr(u8)]
enum E {
    A,
    B
}
const A: u8 = unsafe { std::mem::transmute::<u8, E>(1) } as u8;

//--- invalid only in passing
const A: u8 = {
    let a: bool = unsafe { std::mem::transmute(2u8) };
    1
};

//--- invalid bool tested
const A: u8 = if unsafe { std::mem::transmute(2u8) } { 1 } else { 0 }; //~ ERROR E0080
//--- invalid bool tested, mended
const A: u8 = if unsafe { std::mem::transmute(1u8) } { 1 } else { 0 };

//--- invalid char cast
const A: u32 = unsafe { std::mem::transmute::<u32, char>(0xD800) } as u32; //~ ERROR E0080
//--- invalid char cast, mended
const A: u32 = unsafe { std::mem::transmute::<u32, char>(0x41) } as u32;

//--- unaligned read
const A: u16 = unsafe { (&[0u8; 2] as *const _ as *const u16).read() }; //~ ERROR E0080
//--- unaligned read, mended
const A: u16 = unsafe { (&[0u8; 2] as *const _ as *const u16).read_unaligned() };

//--- null read
const A: u8 = unsafe { *(0 as *const _) }; //~ ERROR E0080
//--- null read, mended
const A: () = unsafe { *(0 as *const _) };

//--- read after scope
const A: u8 = unsafe {
    let p;
    let b = 1u8;
    {
        let a = 1u8;
        p = &raw const a;
    }
    *p //~ ERROR E0080
};
//--- read after scope, mended
const A: u8 = unsafe {
    let p;
    let b = 1u8;
    {
        let a = 1u8;
        p = &raw const b;
    }
    *p
};

//--- overlapping copy
const A: () = unsafe {
    let mut a = [0u8; 3];
    let p = a.as_mut_ptr();
    p.copy_to_nonoverlapping(p.add(1), 2) //~ ERROR E0080
};
//--- overlapping copy, mended
const A: () = unsafe {
    let mut a = [0u8; 3];
    let p = a.as_mut_ptr();
    p.copy_to(p.add(1), 2)
};

//--- pointer arithmetic as integer
const A: usize = unsafe { std::mem::transmute::<_, usize>(&1u8) } + 1; //~ ERROR E0080
//--- pointer arithmetic as integer, mended
const A: usize = unsafe { std::mem::transmute::<_, usize>(1 as *const u8) } + 1;

//--- null test out of bounds
const A: bool = (&1u8 as *const u8).wrapping_add(999).is_null(); //~ ERROR E0080
//--- null test out of bounds, mended
const A: bool = (&1u8 as *const u8).wrapping_add(1).is_null();

//--- unchecked overflow
const A: u8 = unsafe { 255u8.unchecked_add(1) }; //~ ERROR E0080
//--- unchecked overflow, mended
const A: u8 = unsafe { 254u8.unchecked_add(1) };

//--- assumption false
const A: () = unsafe { std::hint::assert_unchecked(false) }; //~ ERROR E0080
//--- assumption false, mended
const A: () = unsafe { std::hint::assert_unchecked(true) };

//--- negation overflow
const A: i8 = -(i8::MIN); //~ ERROR E0080
//--- negation overflow, mended
const A: i8 = -(i8::MAX);

//--- remainder overflow
const A: i8 = i8::MIN % -1; //~ ERROR E0080
//--- remainder overflow, mended
const A: i8 = i8::MIN % 1;

//--- library overflow
const A: i8 = i8::MIN.abs(); //~ ERROR E0080
//--- library overflow, mended
const A: i8 = i8::MAX.abs();

//--- index out of bounds
const A: u8 = (&[1u8] as &[u8])[1]; //~ ERROR E0080
//--- index out of bounds, mended
const A: u8 = (&[1u8] as &[u8])[0];

//--- projection out of bounds
const A: *const u8 = unsafe { &raw const (*(&1u8 as *const u8 as *const [u8; 9]))[8] };
//~^ ERROR E0080
//--- projection out of bounds, mended
const A: *const u8 = unsafe { &raw const (*(&1u8 as *const u8 as *const [u8; 9]))[0] };

//--- failing constant in dead branch
const B: u8 = 1 / 0; //~ ERROR E0080
const A: u8 = if true { 1 } else { B };
//--- failing constant in dead branch, mended
const B: u8 = 1;
const A: u8 = if true { 1 } else { B };

//--- failing promoted in dead branch
const fn g() -> u8 { panic!() }
const A: &u8 = if true { &1 } else { &g() };

//--- failing const block in dead code
//@ flags: --crate-type=lib --emit=obj
pub fn f() {
    if false {
        const { assert!(false) } //~ ERROR E0080
    }
}
//--- failing const block in dead code, mended
//@ flags: --crate-type=lib --emit=obj
pub fn f() {
    if false {
        const { assert!(true) }
    }
}

//--- failing const block in unused fn
//@ flags: --crate-type=lib --emit=obj
fn f() { const { assert!(false) } } //~ ERROR E0080
//--- failing const block in unused fn, mended
//@ flags: --crate-type=lib --emit=obj
fn f() { const { assert!(true) } }

//--- failing const block in generic fn
//@ flags: --crate-type=lib --emit=obj
fn f<T>() { const { assert!(false) } }

//--- failing length in where
fn f()
where
    [u8; 0 - 1]: Sized //~ ERROR E0080
{
}
//--- failing length in where, mended
fn f()
where
    [u8; 1 - 1]: Sized
{
}

//--- failing length in impl
trait T {}
impl T for [u8; 0 - 1] {} //~ ERROR E0080
//--- failing length in impl, mended
trait T {}
impl T for [u8; 1 - 1] {}

//--- failing trait default
trait T {
    const A: u8 = panic!();
}
impl T for u8 {}

//--- length of wrong type
const A: [u8; 1u8] = [1]; //~ ERROR this constant is not of type `usize`
//--- length of wrong type, mended
const A: [u8; 1usize] = [1];

//--- discriminants collide
enum E { //~ ERROR E0081
    A = 1,
    B = 0,
    C
}
//--- discriminants collide, mended
enum E {
    A = 1,
    B = 2,
    C
}

//--- too big in constant
const A: usize = size_of::<[u8; usize::MAX]>();
//~? ERROR E0080
//--- too big in constant, mended
const A: usize = size_of::<[u8; 1]>();

//--- promoted index
fn f() -> &'static u8 {
    let i = 0;
    &[1u8][i]
}
//--- promoted index, mended
fn f() -> &'static u8 {
    let i = 0;
    &[1u8][0]
}

//--- promoted index out of bounds
#[allow(unconditional_panic)]
fn f() -> &'static u8 { &([1u8][1] + 1) } //~ ERROR E0515
//--- promoted index out of bounds, mended
#[allow(unconditional_panic)]
fn f() -> &'static u8 { &([1u8][0] + 1) }

//--- promoted overflow
#[allow(arithmetic_overflow)]
fn f() -> &'static u8 { &(255 + 1) }

//--- promoted float division
fn f() -> &'static f32 { &(1.0 / 0.0) }

//--- promoted library call
fn f() -> &'static usize { &"a".len() } //~ ERROR E0515
//--- promoted library call, mended
fn f() -> &'static usize { &size_of::<u8>() }

//--- promoted constructor
fn f() -> &'static Option<u8> {
    let g = Some;
    &g(1) //~ ERROR E0515
}

//--- promoted closure
fn f(a: u8) -> &'static dyn Fn() -> u8 { &move || a } //~ ERROR E0515
//--- promoted closure, mended
fn f(a: u8) -> &'static dyn Fn() -> u8 { &|| 1 }

//--- promoted cell constant
const A: Option<std::cell::Cell<u8>> = Some(std::cell::Cell::new(1));
fn f() -> &'static Option<std::cell::Cell<u8>> { &A } //~ ERROR E0515
//--- promoted cell constant, mended
const A: Option<std::cell::Cell<u8>> = None;
fn f() -> &'static Option<std::cell::Cell<u8>> { &A }

//--- promoted trait constant
trait T {
    type B: 'static;
    const A: Self::B;
}
fn f<U: T>() { let _: &'static _ = &U::A; } //~ ERROR E0716
//--- promoted trait constant, mended
trait T {
    type B: 'static;
    const A: u8;
}
fn f<U: T>() { let _: &'static _ = &U::A; }

//--- promoted raw reborrow
const P: *const u8 = &1;
fn f() -> &'static &'static u8 { unsafe { &&*P } } //~ ERROR E0515
//--- promoted raw reborrow, mended
const P: &u8 = &1;
fn f() -> &'static &'static u8 { unsafe { &&*P } }

//--- promoted static address
static A: u8 = 1;
fn f() -> &'static &'static u8 { &&A } //~ ERROR E0515
//--- promoted static address, mended
static A: u8 = 1;
static B: &&u8 = &&A;

//--- promoted static address in constant
static A: u8 = 1;
const B: &&u8 = {
    let b = &&A; //~ ERROR E0716
    b
};

//--- promoted pointer comparison
fn f() -> &'static bool { &(0 as *const u8 == 0 as _) } //~ ERROR E0515
//--- promoted pointer comparison, mended
fn f() -> &'static bool { &(0 == 0) }

//--- promoted block
fn f() -> &'static u8 {
    &{ //~ ERROR E0515
        let a = 1;
        a
    }
}
//--- promoted block, mended
fn f() -> &'static u8 { &{ 1 } }

//--- promoted field of destructor
struct S(u8);
impl Drop for S {
    fn drop(&mut self) {}
}
fn f() -> &'static u8 { &S(1).0 } //~ ERROR E0713
//--- promoted field of destructor, mended
struct S(u8);
fn f() -> &'static u8 { &S(1).0 }

//--- promoted range
fn f() -> &'static std::ops::RangeInclusive<u8> { &(0..=1) }

//--- promoted mutable empty repeat
fn f() -> &'static mut [u8] { &mut [1; 0] }

//--- promoted by method
fn f() -> &'static [u8] { [1u8].as_mut_slice() } //~ ERROR E0515
//--- promoted by method, mended
fn f() -> &'static [u8] { [1u8].as_slice() }

//--- promoted by pattern
fn f() -> &'static u8 {
    let ref a = 1;
    a
}

//--- promoted enum cast
enum E {
    A
}
fn f() -> &'static u8 { &(E::A as u8) }

//--- moved after shared borrow
const fn f<T>(a: T) -> T { //~ ERROR E0493
    let _b = &a;
    a
}

//--- moved after mutable borrow
const fn f<T>(mut a: T) -> T { //~ ERROR E0493
    let _b = &mut a;
    a
}

//--- moved after raw borrow
const fn f<T>(mut a: T) -> T { //~ ERROR E0493
    let _b = &raw mut a;
    a
}

//--- moved local after borrow
const fn f() -> Vec<u8> {
    let mut a = Vec::new(); //~ ERROR E0493
    let _b = &mut a;
    a
}

//--- moved and emptied after borrow
const fn f<T>(mut a: Option<T>) -> Option<T> { //~ ERROR E0493
    let _p = &mut a;
    let b = a;
    a = None;
    b
}

//--- moved and emptied after shared borrow
const fn f<T>(mut a: Option<T>) -> Option<T> { //~ ERROR E0493
    let _p = &a;
    let b = a;
    a = None;
    b
}

//--- moved and emptied
const fn f<T>(mut a: Option<T>) -> Option<T> {
    let b = a;
    a = None;
    b
}

//--- moved and emptied after frozen borrow
const fn f(mut a: Option<String>) -> Option<String> {
    let _p = &a;
    let b = a;
    a = None;
    b
}

//--- moved after method call
const fn f<T>(mut a: Vec<T>) -> Vec<T> {
    a.as_mut_slice();
    a
}

//--- builder returns itself
struct B<T>(T, u8);
impl<T> B<T> {
    const fn check(&self) {}
    const fn with(mut self) -> Self {
        self.1 = 1;
        self.check();
        self
    }
}

//--- moved after call and branch
const fn f<T>(a: Option<T>) -> Option<T> {
    if a.is_some() {
        a
    } else {
        a
    }
}

//--- moved after match on reference
const fn f<T>(a: Option<T>) -> Option<T> {
    match &a {
        Some(_) => {}
        None => {}
    }
    a
}

//--- moved after borrow and sum
const fn f<T>(a: (T, u8)) -> (T, u8) {
    let b = &a;
    let _c = b.1 + 1;
    a
}

//--- moved after borrow and read
const fn f<T>(a: (T, u8)) -> (T, u8) { //~ ERROR E0493
    let b = &a;
    let _c = b.1;
    a
}

//--- moved after field borrow
const fn f<T>(mut a: (T, u8)) -> (T, u8) {
    let b = &mut a.1;
    *b = 1;
    a
}

//--- moved after borrow and assertion
const fn f<T>(a: (T, bool)) -> (T, bool) {
    let b = &a;
    assert!(b.1);
    a
}

//--- moved after irrefutable match
const fn f<T>(a: (T,)) -> (T,) { //~ ERROR E0493
    match &a {
        (_b,) => {}
    }
    a
}

//--- moved after raw read
const fn f<T>(a: T) -> T {
    let b = unsafe { (&raw const a).read() };
    std::mem::forget(a);
    b
}

//--- moved after labelled block
const fn f<T>(a: T) -> T { //~ ERROR E0493
    'b: {
        let _b = &a;
        break 'b;
    }
    a
}

//--- moved after inner drop
const fn f<T>(a: T) -> T {
    {
        let _b = &a;
        let _c: Option<T> = None;
    }
    a
}
