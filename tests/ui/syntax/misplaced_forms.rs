//@ edition: 2024
type Log = extern "C" fn(..., u8); //~ ERROR must be the last
trait Captures: use<> {} //~ ERROR only be a bound of `impl Trait`
extern "stdcall" fn other_target() {} //~ ERROR E0570

unsafe extern "C" {
    fn größe(); //~ ERROR must be ASCII
}

fn conditions(a: Option<u8>) {
    if let Some(b) = a && b > 1 {}
    if (let Some(b) = a) && b > 1 {} //~ ERROR only in a condition
    match let Some(_) = a { _ => {} } //~ ERROR only in a condition
}

#[cfg(any())]
fn removed(..., _: u8) {
    let _ = !let a = 1; //~ ERROR only in a condition
}

fn jumps() {
    loop {
        break 'inner: loop {}; //~ ERROR reads as the one that `break` leaves
    }
}

fn main() {}
