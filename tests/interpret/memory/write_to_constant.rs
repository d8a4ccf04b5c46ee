//@ flags: -Zmiri-disable-stacked-borrows
fn main() {
    let text = "ore".as_ptr().cast_mut();
    unsafe { *text = b'a' }; //~ ERROR read-only
}
