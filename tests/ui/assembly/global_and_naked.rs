//@ flags: -O
// Assembly outside a function, and as the whole of one. Only it refers to `helper`.
use std::arch::{global_asm, naked_asm};

const STEP: u32 = 7;

extern "C" fn helper(value: u32) -> u32 {
    value * 10
}

global_asm!(
    ".globl stepped",
    "stepped: add edi, {step}",
    "jmp {helper}",
    step = const STEP,
    helper = sym helper,
);

unsafe extern "C" {
    safe fn stepped(value: u32) -> u32;
}

#[unsafe(naked)]
extern "C" fn plus<const N: i32>(_value: i32) -> i32 {
    naked_asm!("leal {}(%rdi), %eax", "ret", const N, options(att_syntax))
}

fn main() {
    assert_eq!(stepped(1), 80);
    let pointer: extern "C" fn(i32) -> i32 = plus::<-3>;
    assert_eq!((plus::<2>(1), pointer(1)), (3, -2));
}
