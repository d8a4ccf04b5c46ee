// What is left of a value after a partial move or an early exit is dropped as rustc drops it.
use std::cell::RefCell;

thread_local!(static LOG: RefCell<Vec<u8>> = RefCell::default());
struct Noisy(u8);
impl Drop for Noisy {
    fn drop(&mut self) { LOG.with_borrow_mut(|log| log.push(self.0)) }
}
const FIRST: Noisy = Noisy(1);

fn rest_of_an_array() {
    let row = [Noisy(1), Noisy(2), Noisy(3), Noisy(4)];
    let [_, _, _third, _] = row;
}
fn constant_operand() {
    let _ = (FIRST, Noisy(2), return);
}
fn variant_set_through_a_borrow() {
    let mut slot = None;
    let None = slot else { return };
    *(&mut slot) = Some((Noisy(1), Noisy(2)));
    if let Some((_first, _)) = slot {}
}

fn main() {
    rest_of_an_array();
    assert_eq!(LOG.take(), [3, 4, 1, 2]);
    constant_operand();
    assert_eq!(LOG.take(), [2, 1]);
    variant_set_through_a_borrow();
    assert_eq!(LOG.take(), [1, 2]);
}
