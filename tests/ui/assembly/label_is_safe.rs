// The block of a `label` operand is not covered by the `unsafe` around the assembly.
unsafe fn risky() {}
fn bare() { unsafe { std::arch::asm!("jmp {}", label { risky() }) } } //~ ERROR E0133
fn covered() { unsafe { std::arch::asm!("jmp {}", label { unsafe { risky() } }) } }
fn main() {}
