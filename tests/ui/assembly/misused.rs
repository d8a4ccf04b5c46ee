use std::arch::asm;

fn main() {
    unsafe {
        asm!("", in("rzx") 1); //~ ERROR no register
        asm!("", in("rbx") 1); //~ ERROR reserved
        asm!("", in("eax") 1, out("al") _); //~ ERROR earlier operand
        asm!("", in("eax") 1, lateout("rax") _);
        asm!("/* {} */", in(wide) 1); //~ ERROR not a register class
        asm!("/* {:z} */", in(reg) 1); //~ ERROR not a modifier
        asm!("/* {} */", out(reg) _, clobber_abi("C")); //~ ERROR must name
        asm!("", clobber_abi("aapcs")); //~ ERROR not an ABI
    }
}
