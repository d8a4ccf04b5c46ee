use std::cell::RefCell;
use std::rc::Rc;

struct Shaft(RefCell<Option<Rc<Shaft>>>);

fn main() {
    let shaft = Rc::new(Shaft(RefCell::new(None))); //~ ERROR memory leaked: 32 bytes
    *shaft.0.borrow_mut() = Some(shaft.clone());
}
