fn same<T: Eq>(_: T) {}

fn in_order() {
    same(1.5);
    let _: bool = "yes";
}

fn in_a_library_macro() {
    println!("{}", vec![1]);
}

fn main() {
    let _ = 1 + (unsafe { 1 });
}
