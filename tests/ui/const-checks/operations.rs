// What may run at compile time, and what a constant's final value may borrow.
use std::cell::Cell;

fn plain() -> u8 { 0 }
const CALL: u8 = plain(); //~ ERROR E0015
const fn through_pointer(function: fn()) { function() } //~ ERROR function pointer
const fn formats(value: u8) { panic!("{value:?}") } //~ ERROR E0015
const ADDRESS: usize = &0 as *const i32 as usize; //~ ERROR pointer

const fn drops<T>(_value: T) {} //~ ERROR E0493
const fn moves<T>(value: T) -> Option<T> { Some(value) }
const fn drops_nothing() { let _none: Option<String> = None; }
const fn drops_later() {
    let mut slot: Option<String> = None; //~ ERROR E0493
    let _ = &mut slot;
}

const EXCLUSIVE: &mut u8 = &mut 0; //~ ERROR E0764
const SHARED: &Cell<u8> = &Cell::new(0); //~ ERROR E0492
const EMPTY: &Option<Cell<u8>> = &None;
const TRANSIENT: u8 = { let mut value = 0; *&mut value = 1; value };
static mut BUFFER: &mut [u8] = &mut [0; 4];

trait Consume { fn consume(self); }
fn unsized_move(boxed: Box<dyn Consume>) { boxed.consume() } //~ ERROR E0161

fn main() {}
