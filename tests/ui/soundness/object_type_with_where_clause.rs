// A trait object's associated type must meet its bounds, also where the type has a where clause.
trait Holder<T> {
    type Held: Copy where T: Sized;
}
fn twice<H: Holder<u8> + ?Sized>(held: H::Held) -> (H::Held, H::Held) {
    (held, held)
}
fn main() {
    let (a, b) = twice::<dyn Holder<u8, Held = String>>(String::from("freed")); //~ ERROR E0277
    drop(a);
    println!("{b}");
}
