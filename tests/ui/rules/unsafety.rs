// What needs `unsafe`, and references into packed structs.
//@ flags: --crate-type=lib --emit=metadata
//@ stable

//--- raw borrow of pointee
fn f(p: *const u8) { let _ = &raw const *p; }

//--- raw borrow of pointee field
fn f(p: *const (u8,)) { let _ = { &raw const (*p).0 }; } //~ ERROR E0133
//--- raw borrow of pointee field, mended
fn f(p: *const (u8,)) { let _ = unsafe { &raw const (*p).0 }; }

//--- raw borrow through two
fn f(p: *const *const u8) { let _ = { &raw const **p }; } //~ ERROR E0133
//--- raw borrow through two, mended
fn f(p: *const *const u8) { let _ = unsafe { &raw const **p }; }

//--- raw borrow of mutable static
static mut A: (u8,) = (0,);
fn f() { let _ = &raw mut A; }

//--- raw borrow of static field
static mut A: (u8,) = (0,);
fn f() { let _ = &raw mut A.0; } //~ ERROR E0133

//--- raw borrow of static element
static mut A: [u8; 1] = [0];
fn f() { let _ = { &raw mut A[0] }; } //~ ERROR E0133
//--- raw borrow of static element, mended
static mut A: [u8; 1] = [0];
fn f() { let _ = unsafe { &raw mut A[0] }; }

//--- raw borrow through static
static mut A: &u8 = &0;
fn f() { let _ = { &raw const *A }; } //~ ERROR E0133
//--- raw borrow through static, mended
static mut A: &u8 = &0;
fn f() { let _ = unsafe { &raw const *A }; }

//--- raw borrow of union field
union U {
    a: (u8,)
}
fn f(u: U) { let _ = &raw const u.a; }

//--- raw borrow within union field
union U {
    a: (u8,)
}
fn f(u: U) { let _ = &raw const u.a.0; } //~ ERROR E0133

//--- raw borrow through union
union U {
    a: &'static u8
}
fn f(u: U) { let _ = { &raw const *u.a }; } //~ ERROR E0133
//--- raw borrow through union, mended
union U {
    a: &'static u8
}
fn f(u: U) { let _ = unsafe { &raw const *u.a }; }

//--- raw borrow of union element
union U {
    a: [u8; 1]
}
fn f(u: U) { let _ = { &raw const u.a[0] }; } //~ ERROR E0133
//--- raw borrow of union element, mended
union U {
    a: [u8; 1]
}
fn f(u: U) { let _ = unsafe { &raw const u.a[0] }; }

//--- mention of pointee
fn f(p: *const u8) {
    {
        let _ = *p; //~ ERROR E0133
    }
}
//--- mention of pointee, mended
fn f(p: *const u8) {
    unsafe {
        let _ = *p;
    }
}

//--- mention of union field
union U {
    a: u8
}
fn f(u: U) {
    {
        let _ = u.a; //~ ERROR E0133
    }
}
//--- mention of union field, mended
union U {
    a: u8
}
fn f(u: U) {
    unsafe {
        let _ = u.a;
    }
}

//--- mention of static
static mut A: u8 = 0;
fn f() {
    {
        let _ = A; //~ ERROR E0133
    }
}
//--- mention of static, mended
static mut A: u8 = 0;
fn f() {
    unsafe {
        let _ = A;
    }
}

//--- write within union
union U {
    a: (u8,)
}
fn f(mut u: U) {
    u.a.0 = 1;
    (u.a,) = ((2,),);
}

//--- write union element
union U {
    a: [u8; 1]
}
fn f(mut u: U) { u.a[0] = 1; } //~ ERROR E0133

//--- write through union
union U {
    a: &'static mut u8
}
fn f(u: U) {
    {
        *u.a = 1; //~ ERROR E0133
    }
}
//--- write through union, mended
union U {
    a: &'static mut u8
}
fn f(u: U) {
    unsafe {
        *u.a = 1;
    }
}

//--- update union
union U {
    a: u8
}
fn f(mut u: U) {
    {
        u.a += 1; //~ ERROR E0133
    }
}
//--- update union, mended
union U {
    a: u8
}
fn f(mut u: U) {
    unsafe {
        u.a += 1;
    }
}

//--- write through manually drop
union U {
    a: std::mem::ManuallyDrop<(String,)>
}
fn f(mut u: U) {
    unsafe {
        u.a.0 = String::new(); //~ ERROR `DerefMut` is not applied by itself to a
    }
}
//--- write through manually drop, mended
union U {
    a: std::mem::ManuallyDrop<(String,)>
}
fn f(mut u: U) {
    unsafe {
        (*u.a).0 = String::new();
    }
}

//--- union wild pattern
union U {
    a: u8
}
fn f(u: U) { let U { a: _ } = u; }

//--- union or wild pattern
union U {
    a: u8
}
fn f(u: U) { let U { a: (_ | _) } = u; }

//--- union tuple pattern
union U {
    a: (u8,)
}
fn f(u: U) {
    {
        let U { a: (_,) } = u; //~ ERROR E0133
    }
}
//--- union tuple pattern, mended
union U {
    a: (u8,)
}
fn f(u: U) {
    unsafe {
        let U { a: (_,) } = u;
    }
}

//--- union parameter pattern
union U {
    a: u8
}
fn f(U { a }: U) {} //~ ERROR E0133
//--- union parameter pattern, mended
union U {
    a: u8
}
fn f(U { a: _ }: U) {}

//--- union closure pattern
union U {
    a: u8
}
fn f() {
    {
        let _ = |U { a }: U| a; //~ ERROR E0133
    }
}
//--- union closure pattern, mended
union U {
    a: u8
}
fn f() {
    unsafe {
        let _ = |U { a }: U| a;
    }
}

//--- union in for
union U {
    a: u8
}
fn f(u: [U; 1]) {
    {
        for U { a } in u {} //~ ERROR E0133
    }
}
//--- union in for, mended
union U {
    a: u8
}
fn f(u: [U; 1]) { unsafe { for U { a } in u {} } }

//--- union in assignment
union U {
    a: u8
}
fn f(u: U) {
    let a;
    {
        U { a } = u; //~ ERROR E0133
    }
}
//--- union in assignment, mended
union U {
    a: u8
}
fn f(u: U) {
    let a;
    unsafe {
        U { a } = u;
    }
}

//--- union literal pattern
union U {
    a: u8
}
fn f(u: (U,)) {
    {
        if let (U { a: 1 },) = u {} //~ ERROR E0133
    }
}
//--- union literal pattern, mended
union U {
    a: u8
}
fn f(u: (U,)) { unsafe { if let (U { a: 1 },) = u {} } }

//--- item in unsafe block
unsafe fn g() {}
fn f() {
    unsafe {
        fn h() { g() } //~ ERROR E0133
    }
}
//--- item in unsafe block, mended
unsafe fn g() {}
fn f() {
    unsafe {
        fn h() { unsafe { g() } }
    }
}

//--- length in unsafe block
const unsafe fn g() -> usize { 1 }
fn f() {
    unsafe {
        [0; g()]; //~ ERROR E0133
    }
}
//--- length in unsafe block, mended
const unsafe fn g() -> usize { 1 }
fn f() {
    unsafe {
        [0; unsafe { g() }];
    }
}

//--- length in unsafe fn
const unsafe fn g() -> usize { 1 }
unsafe fn f() { let _: [u8; g()]; } //~ ERROR E0133
//--- length in unsafe fn, mended
const unsafe fn g() -> usize { 1 }
unsafe fn f() { let _: [u8; unsafe { g() }]; }

//--- const block in unsafe
const unsafe fn g() {}
fn f() {
    {
        const { g() } //~ ERROR E0133
    }
}
//--- const block in unsafe, mended
const unsafe fn g() {}
fn f() { unsafe { const { g() } } }

//--- discriminant call
const unsafe fn g() -> isize { 1 }
enum E {
    A = g() //~ ERROR E0133
}
//--- discriminant call, mended
const unsafe fn g() -> isize { 1 }
enum E {
    A = unsafe { g() }
}

//--- async in unsafe
unsafe fn g() {}
fn f() {
    {
        async { g() } //~ ERROR E0133
    };
}
//--- async in unsafe, mended
unsafe fn g() {}
fn f() { unsafe { async { g() } }; }

//--- unsafe in format
unsafe fn g() -> u8 { 1 }
fn f() {
    println!("{}", g()); //~ ERROR E0133
}
//--- unsafe in format, mended
unsafe fn g() -> u8 { 1 }
fn f() {
    println!("{}", unsafe { g() });
}

//--- unsafe in format width
static mut W: usize = 1;
fn f() {
    {
        println!("{:1$}", 1, { W }); //~ ERROR E0133
    }
}
//--- unsafe in format width, mended
static mut W: usize = 1;
fn f() {
    unsafe {
        println!("{:1$}", 1, { W });
    }
}

//--- unsafe in await
async unsafe fn g() {}
async fn f() { g().await } //~ ERROR E0133
//--- unsafe in await, mended
async unsafe fn g() {}
async fn f() { unsafe { g() }.await }

//--- unsafe in pin
unsafe fn g() {}
fn f() {
    std::pin::pin!(g()); //~ ERROR E0133
}
//--- unsafe in pin, mended
unsafe fn g() {}
fn f() {
    std::pin::pin!(unsafe { g() });
}

//--- unsafe in thread local
const unsafe fn g() -> u8 { 1 }
thread_local!(static A: u8 = const { g() }); //~ ERROR E0133
//--- unsafe in thread local, mended
const unsafe fn g() -> u8 { 1 }
thread_local!(static A: u8 = const { unsafe { g() } });

//--- unsafe in vec
unsafe fn g() {}
fn f() {
    vec![g()]; //~ ERROR E0133
}
//--- unsafe in vec, mended
unsafe fn g() {}
fn f() {
    vec![unsafe { g() }];
}

//--- unsafe in guard
unsafe fn g() -> bool { true }
fn f() {
    match 1 {
        _ if g() => {} //~ ERROR E0133
        _ => {}
    }
}
//--- unsafe in guard, mended
unsafe fn g() -> bool { true }
fn f() {
    match 1 {
        _ if unsafe { g() } => {}
        _ => {}
    }
}

//--- unsafe in let else
unsafe fn g() -> ! { loop {} }
fn f() { let 1 = 1 else { g() }; } //~ ERROR E0133
//--- unsafe in let else, mended
unsafe fn g() -> ! { loop {} }
fn f() { let 1 = 1 else { unsafe { g() } }; }

//--- unsafe after return
unsafe fn g() {}
fn f() {
    return;
    g() //~ ERROR E0133
}
//--- unsafe after return, mended
unsafe fn g() {}
fn f() {
    return;
    unsafe { g() }
}

//--- unsafe in empty repeat
unsafe fn g() {}
fn f() { [g(); 0]; } //~ ERROR E0133
//--- unsafe in empty repeat, mended
unsafe fn g() {}
fn f() { [unsafe { g() }; 0]; }

//--- unsafe in base
struct S {
    a: u8
}
fn f(p: *const S) -> S {
    {
        S { a: 1, ..*p } //~ ERROR E0133
    }
}
//--- unsafe in base, mended
struct S {
    a: u8
}
fn f(p: *const S) -> S { unsafe { S { a: 1, ..*p } } }
//--- unsafe in asm label, mended
unsafe fn g() {}
fn f() { unsafe { std::arch::asm!("jmp {}", label { unsafe { g() } }) } }
//--- unsafe in global asm, mended
const unsafe fn g() -> u8 { 1 }
std::arch::global_asm!("/* {} */", const unsafe { g() });

//--- unsafe pointer by reference
fn f(g: &unsafe fn()) {
    {
        g() //~ ERROR E0133
    }
}
//--- unsafe pointer by reference, mended
fn f(g: &unsafe fn()) { unsafe { g() } }

//--- unsafe pointer in box
fn f(g: Box<unsafe fn()>) {
    {
        g() //~ ERROR E0133
    }
}
//--- unsafe pointer in box, mended
fn f(g: Box<unsafe fn()>) { unsafe { g() } }

//--- foreign safe
unsafe extern "C" {  fn g(); safe static A: u8; } fn f() -> u8 { g(); A } //~ ERROR E0133
//--- foreign safe, mended
unsafe extern "C" { safe fn g(); safe static A: u8; } fn f() -> u8 { g(); A }

//--- foreign safe mutable
unsafe extern "C" { safe static mut A: u8; } fn f() -> u8 { A } //~ ERROR E0133
//--- foreign safe mutable, mended
unsafe extern "C" { safe static  A: u8; } fn f() -> u8 { A }

//--- static in static
static mut A: u8 = 0;
static B: &u8 = &A; //~ ERROR E0133
//--- static in static, mended
static mut A: u8 = 0;
static B: &u8 = unsafe { &*&raw const A };

//--- safe impl of unsafe method
trait T {
    unsafe fn g();
}
impl T for u8 {
    fn g() {} //~ ERROR E0053
}
fn f() {
    {
        <u8 as T>::g() //~ ERROR E0133
    }
}

//--- set var
//@ edition: 2024
fn f() { { std::env::set_var("a", "b") } } //~ ERROR E0133
//--- set var, mended
//@ edition: 2024
fn f() { unsafe { std::env::set_var("a", "b") } }

//--- feature in closure
#[target_feature(enable = "avx")]
fn g() {}
fn f() { (|| g())() } //~ ERROR E0133
//--- feature in closure, mended
#[target_feature(enable = "avx")]
fn g() {}
#[target_feature(enable = "avx2")]
fn f() { (|| g())() }

//--- feature in const block
#[target_feature(enable = "avx")]
const fn g() {}
#[target_feature(enable = "avx")]
fn f() { const { g() } }

//--- feature of target
#[target_feature(enable = "sse2")]
fn g() {}
fn f() {
    {
        g() //~ ERROR E0133
    }
}
//--- feature of target, mended
#[target_feature(enable = "sse2")]
fn g() {}
fn f() { unsafe { g() } }

//--- packed method
#[repr(packed)]
struct P(u32);
fn f(p: P) { p.0.clone(); } //~ ERROR E0793
//--- packed method, mended
#[repr(packed)]
struct P(u32);
fn f(p: P) { ({ p.0 }).clone(); }

//--- packed comparison
#[repr(packed)]
struct P([u32; 1]);
fn f(p: P) -> bool { p.0 == [1] } //~ ERROR E0793
//--- packed comparison, mended
#[repr(packed)]
struct P([u32; 1]);
fn f(p: P) -> bool { ({ p.0 }) == [1] }

//--- packed default binding
#[repr(packed)]
struct P(u32);
fn f(p: &P) { let P(a) = p; } //~ ERROR E0793
//--- packed default binding, mended
#[repr(packed)]
struct P(u8);
fn f(p: &P) { let P(a) = p; }

//--- packed parameter
#[repr(packed)]
struct P(u32);
fn f(P(ref a): P) {} //~ ERROR E0793
//--- packed parameter, mended
#[repr(packed)]
struct P(u32);
fn f(P(a): P) {}

//--- packed nested
struct I(u32);
#[repr(packed)]
struct P(I);
fn f(p: P) { &p.0 .0; } //~ ERROR E0793
//--- packed nested, mended
struct I(u8);
#[repr(packed)]
struct P(I);
fn f(p: P) { &p.0 .0; }

//--- packed two
#[repr(packed(2))]
struct P(u32);
fn f(p: P) { &p.0; } //~ ERROR E0793
//--- packed two, mended
#[repr(packed(2))]
struct P(u16);
fn f(p: P) { &p.0; }

//--- packed generic
#[repr(packed)]
struct P<T>(T);
fn f<T>(p: P<T>) { &p.0; } //~ ERROR E0793
//--- packed generic, mended
#[repr(packed)]
struct P<T>(T);
fn f<T>(p: P<u8>) { &p.0; }

//--- packed generic pointer
#[repr(packed(8))]
struct P<T>(*const T);
fn f<T>(p: P<T>) { &p.0; }

//--- packed generic phantom
#[repr(packed)]
struct P<T>(std::marker::PhantomData<T>);
fn f<T>(p: P<T>) { &p.0; }

//--- packed generic array
#[repr(packed)]
struct P<const N: usize>([u16; N]);
fn f<const N: usize>(p: P<N>) { &p.0; } //~ ERROR E0793

//--- packed object tail
use std::mem::ManuallyDrop;
#[repr(packed)]
struct P<T: ?Sized>(u8, ManuallyDrop<T>);
fn f(p: &P<dyn Send>) { &p.1; } //~ ERROR E0793
//--- packed object tail, mended
use std::mem::ManuallyDrop;
#[repr(packed)]
struct P<T: ?Sized>(u8, ManuallyDrop<T>);
fn f(p: &P<[u8]>) { &p.1; }

//--- packed str tail
#[repr(packed)]
struct P(u8, str);
fn f(p: &P) { &p.1; }

//--- packed slice index
#[repr(packed)]
struct P([u32; 2]);
fn f(p: P) { p.0[..].len(); } //~ ERROR E0793
//--- packed slice index, mended
#[repr(packed)]
struct P([u8; 2]);
fn f(p: P) { p.0[..].len(); }

//--- packed behind pointer
#[repr(packed)]
struct P(&'static u32);
fn f(p: P) { &*p.0; }

//--- packed behind box
#[repr(packed)]
struct P(Box<u32>);
fn f(p: P) { &*p.0; }

//--- packed behind deref
#[repr(packed)]
struct P(std::rc::Rc<u32>);
fn f(p: P) { &*p.0; } //~ ERROR E0793
//--- packed behind deref, mended
#[repr(packed)]
struct P(Box<u32>);
fn f(p: P) { &*p.0; }

//--- packed union
#[repr(packed)]
union P {
    a: u32
}
fn f(p: P) { unsafe { &p.a }; } //~ ERROR E0793
//--- packed union, mended
#[repr(packed)]
union P {
    a: u8
}
fn f(p: P) { unsafe { &p.a }; }

//--- packed in closure
#[repr(packed)]
struct P(u32);
fn f(p: P) {
    let _ = || {
        let a = p.0;
    };
}

//--- packed in guard
#[repr(packed)]
struct P(u8, u32);
fn f(p: P) {
    match p {
        P(_, a) if a > 1 => {} //~ ERROR E0793
        _ => {}
    }
}

//--- packed text pattern
#[repr(packed)]
struct P(u8, &'static str);
fn f(p: P) {
    match p.1 {
        "a" => {}
        _ => {}
    }
}

//--- packed slice rest
#[repr(packed)]
struct P([u32; 2]);
fn f(p: P) { let [_, ref a @ ..] = p.0; } //~ ERROR E0793
//--- packed slice rest, mended
#[repr(packed)]
struct P([u32; 2]);
fn f(p: P) { let [_, a @ ..] = p.0; }

//--- packed compound
#[repr(packed)]
struct P(std::num::Wrapping<u32>);
fn f(mut p: P) { p.0 += 1; } //~ ERROR E0793
//--- packed compound, mended
#[repr(packed)]
struct P(u32);
fn f(mut p: P) { p.0 += 1; }

//--- packed derive
#[derive(Debug)]
#[repr(packed)]
struct P(String); //~ ERROR E0507
//--- packed derive, mended
#[derive(Debug)]
#[repr(packed)]
struct P(u32);

//--- packed in for
#[repr(packed)]
struct P(u32);
fn f(p: &[P]) { for P(a) in p {} } //~ ERROR E0793
//--- packed in for, mended
#[repr(packed)]
struct P(u8);
fn f(p: &[P]) { for P(a) in p {} }

//--- raw borrow in two unions
union U {
    a: V
}
#[derive(Clone, Copy)]
union V {
    b: u8
}
fn f(u: (U,)) { let _ = &raw const u.0.a.b; }

//--- packed in old closure
//@ edition: 2018
#[repr(packed)]
struct P(u32);
fn f(p: P) {
    let _ = || {
        let a = p.0;
    };
}

//--- packed derives
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Hash, Default)]
#[repr(packed)]
struct P<T>(u8, u32, T);

//--- packed with destructor
#[repr(packed)]
struct P(u8, String);
fn f(mut p: P) {
    p.1 = String::new();
    drop(p.1);
}

//--- packed slice match
#[repr(packed)]
struct P(u8, &'static [u8], [u16; 2]);
fn f(p: P) {
    if let (b"a", [1, _]) = (p.1, p.2) {}
    if let b"a" = p.1 {}
    p.2[0];
}

//--- an unsafe call in a length hides no other
const unsafe fn five() -> usize { 5 }
fn f() {
    let _: [u8; five()]; //~ ERROR E0133
    five(); //~ ERROR E0133
}

//--- parts of assembly that are configured away
fn f() {
    unsafe { std::arch::asm!(#[cfg(false)] "{}", "nop", #[cfg(false)] in(reg) missing) }
    unsafe { std::arch::asm!(#[inline] "nop") } //~ ERROR only `#[cfg]` applies
}
