// A `Drop` impl may add no outlives bound, even if it has a parameter that its type does not name.
use std::{cell::RefCell, fmt::Display};
thread_local!(static KEPT: RefCell<Option<Box<dyn Display>>> = RefCell::new(None));
struct Keeper<T: Display>(Option<T>);
impl<'unused, T: Display + 'static> Drop for Keeper<T> { //~ ERROR E0367
    fn drop(&mut self) {
        KEPT.set(Some(Box::new(self.0.take().unwrap())));
    }
}
struct Items<I: Iterator>(I);
impl<I: Iterator<Item = T> + 'static, T> Drop for Items<I> { //~ ERROR E0367
    fn drop(&mut self) {}
}
fn main() {
    drop(Keeper(Some(&String::from("freed"))));
    println!("{}", KEPT.take().unwrap());
}
