//@ check-pass
mod a { pub trait Dig { fn dig(&self) {} } impl Dig for u8 {} }
mod b { pub trait Dig { fn fill(&self) {} } impl Dig for u8 {} }
mod prelude {
    pub use crate::a::Dig as _;
    pub use crate::b::Dig as _;
}

fn main() {
    use prelude::*;
    use std::u8;
    let depth: u8 = u8::from(true);
    depth.dig();
    depth.fill();
}
