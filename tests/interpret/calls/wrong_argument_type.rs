fn weigh(_mass: f32) {} //~ NOTE declared here

fn main() {
    let count: fn(u32) = unsafe { std::mem::transmute(weigh as fn(f32)) };
    count(1); //~ ERROR takes `f32`, and is passed `u32`
}
//@ sanitizer: reworded
