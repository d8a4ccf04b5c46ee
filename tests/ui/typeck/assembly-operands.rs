use std::arch::asm;

fn main() {
    let (mut wide, text) = (0_u64, "ore");
    unsafe {
        asm!("/* {} {} {} */", inout(reg) wide, in(reg) &wide, in(reg) main);
        asm!("/* {} */", in(reg) true); //~ ERROR cannot be an operand
        asm!("/* {} */", in(reg) text); //~ ERROR cannot be an operand
        asm!("/* {} */", in(reg) 1_u8); //~ ERROR cannot hold
        asm!("/* {} */", out(reg) wide + 1); //~ ERROR must be a place
        asm!("/* {} */", inout(reg) 1_u32 => wide); //~ ERROR differ in size
        asm!("/* {} */", const 1.5); //~ ERROR must be an integer
    }
}
