// A nested item or a constant cannot reach the variables and generics around it.
fn outer<'a, T, const N: usize>(depth: usize) {
    fn variable() -> usize {
        depth //~ ERROR E0434
    }
    fn generic(_: T) {} //~ ERROR E0401
    fn lifetime(_: &'a u8) {} //~ ERROR E0401
    let _ = [0; depth]; //~ ERROR E0435
    let _: [u8; N];
    let _: [u8; N + 1]; //~ ERROR generic parameter
}

struct Forward<A = B, B = u8>(A, B); //~ ERROR E0128
struct Dependent<T, const N: T>(T); //~ ERROR E0770
fn twice<T, T>() {} //~ ERROR E0403

fn main() {}
