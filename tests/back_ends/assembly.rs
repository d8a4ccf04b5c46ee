// Inline assembly: operand classes, named registers, symbols and use of the stack.
use std::arch::asm;

extern "C" fn triple(value: u64) -> u64 {
    value * 3
}

fn main() {
    let (mut sum, low, high, tripled): (u32, u64, u64, u64);
    let mut real = 1.5f64;
    sum = 5;
    unsafe {
        asm!("push {1}", "pop {1}", "lea {0:e}, [{0:r} + {1} + {2}]", inout(reg) sum, in(reg) 7u64, const 100);
        asm!("mul {}", in(reg) 1u64 << 63, inlateout("rax") 6u64 => low, lateout("rdx") high, options(pure, nomem, nostack));
        asm!("addsd {0}, {0}", inout(xmm_reg) real, options(att_syntax));
        asm!("call {}", sym triple, in("rdi") 14, lateout("rax") tripled, clobber_abi("C"));
    }
    println!("{sum} {low} {high} {real} {tripled} {}", is_x86_feature_detected!("sse4.2"));
}
