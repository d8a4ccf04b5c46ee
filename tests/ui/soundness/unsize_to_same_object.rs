// Any pointer to a trait object is unsized even to its own type, which may shorten the object's lifetime.
use std::{cell::RefCell, fmt::Display, future::Future, pin::Pin, rc::Rc};
fn shared<'a>(x: Rc<RefCell<dyn Display>>) -> Rc<RefCell<dyn Display + 'a>> { x }
fn pinned<'a>(x: Pin<&'a mut (dyn Future<Output = ()> + 'static)>) -> Pin<&'a mut dyn Future<Output = ()>> { x }
fn cell<'a>(x: &'a RefCell<dyn Display + 'static>) -> &'a RefCell<dyn Display + 'a> { x }
fn raw<'a>(x: *mut (dyn Display + 'static)) -> *mut (dyn Display + 'a) { x }
fn main() {
    let counted = shared(Rc::new(RefCell::new(7)));
    let mut ready = std::future::ready(());
    let ready = Pin::new(&mut ready);
    let _ = pinned(ready);
    let mut text = "text";
    assert_eq!(cell(&RefCell::new(1)).borrow().to_string(), "1");
    assert_eq!(counted.borrow().to_string(), "7");
    assert_eq!(unsafe { (*raw(&raw mut text)).to_string() }, "text");
}
