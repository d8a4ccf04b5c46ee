//@ flags: -Zmiri-disable-validation
fn main() {
    let surrogate: char = unsafe { std::mem::transmute(0xD800_u32) };
    let _number = surrogate as u32; //~ ERROR 0xd800 is not a value of `char`
}
//@ sanitizer: reworded
