// A pattern binds each name once, and alike in all its alternatives.
fn repeated(a: u8, a: u8) {} //~ ERROR E0415

fn main() {
    let (b, b) = (1, 2); //~ ERROR E0416
    let (Ok(_c) | Err(_)) = Ok::<u8, u8>(1); //~ ERROR E0408
    let (Ok(mut _d) | Err(_d)) = Ok::<u8, u8>(1); //~ ERROR E0409
}
