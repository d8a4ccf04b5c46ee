fn read(_grade: &u8) {} //~ NOTE declared here

fn main() {
    let lax: fn(*const u8) = unsafe { std::mem::transmute(read as fn(&u8)) };
    lax(&1);
    lax(std::ptr::null()); //~ ERROR is null
}
//@ sanitizer: differs
