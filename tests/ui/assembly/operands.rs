// Each kind of operand of `asm!`.
use std::arch::asm;

static DEPTH: u64 = 40;

extern "C" fn double(value: u64) -> u64 {
    value * 2
}

fn sign(value: i32) -> &'static str {
    unsafe {
        asm!(
            "test {value:e}, {value:e}",
            "js {negative}",
            "jz {zero}",
            negative = label { return "negative" },
            value = in(reg) value,
            zero = label { return "zero" },
        );
    }
    "positive"
}

fn main() {
    let (mut sum, high, low, doubled, depth): (u64, u64, u64, u64, u64);
    let mut half = 5.0_f64;
    sum = 3;
    unsafe {
        asm!("add {0}, {1}", inout(reg) sum, const -1, options(pure, nomem, nostack));
        asm!("mul {}", in(reg) 1_u64 << 63, inlateout("rax") 6_u64 => low, lateout("rdx") high);
        asm!("call {}", sym double, in("rdi") 21, lateout("rax") doubled, clobber_abi("C"));
        asm!("movq {}(%rip), {}", sym DEPTH, out(reg) depth, options(att_syntax));
        asm!("mulsd {}, {}", inout(xmm_reg) half, in(xmm_reg) 0.5_f64);
    }
    assert_eq!((sum, high, low, doubled, depth, half), (2, 3, 0, 42, 40, 2.5));
    assert_eq!([-4, 0, 4].map(sign), ["negative", "zero", "positive"]);
    unsafe { asm!("jmp {}", label { return }, options(noreturn, att_syntax)) }
}
