// Arguments and results, in registers and on the stack, to and from c_calls.c.
use std::ffi::{c_char, c_int};

#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Mixed(f64, i32);
#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Small([u8; 3]);
#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Words(i64, i64);
#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Large([u8; 21]);

type Crowded = extern "C" fn(i8, Small, i64, i64, Words, i128, Mixed, Large, u16, f32) -> Large;

unsafe extern "C" {
    fn printf(format: *const c_char, ...) -> c_int;
    fn fflush(stream: *mut u8) -> c_int;
    fn crowded(
        a: i8,
        b: Small,
        c: i64,
        d: i64,
        e: Words,
        f: i128,
        g: Mixed,
        h: Large,
        i: u16,
        j: f32,
    ) -> Large;
    fn call_crowded(function: Crowded) -> u8;
    fn swapped(value: Mixed) -> Mixed;
    static mut counter: c_int;
}

unsafe extern "C-unwind" {
    fn call_back(function: extern "C-unwind" fn());
}

extern "C" fn in_rust(
    a: i8,
    b: Small,
    c: i64,
    d: i64,
    e: Words,
    f: i128,
    g: Mixed,
    h: Large,
    i: u16,
    j: f32,
) -> Large {
    println!("{a} {b:?} {c} {d} {e:?} {f} {g:?} {} {i} {j}", h.0[20]);
    unsafe { crowded(a, b, c, d, e, f, g, h, i, j) }
}

extern "C-unwind" fn panics() {
    std::panic::resume_unwind(Box::new(()));
}

fn main() {
    unsafe {
        println!("{:?}", swapped(Mixed(2.0, -5)));
        println!("{}", call_crowded(in_rust));
        println!("{} {}", std::panic::catch_unwind(|| call_back(panics)).is_err(), { counter });
        let print: unsafe extern "C" fn(*const c_char, ...) -> c_int = std::hint::black_box(printf);
        print(c"%d %.2f %d %d %d %d %d %s\n".as_ptr(), 1, 2.5f64, 3, 4, 5, 6, 7, c"end".as_ptr());
        fflush(std::ptr::null_mut());
    }
}
