// Programs that type-check only when inference follows rustc's order.
//@ check-pass
#![allow(unused)]
use std::collections::HashMap;
use std::fmt::Debug;
use std::path::Path;
use std::pin::Pin;
use std::rc::Rc;

fn later_use_decides() {
    let mut counts = HashMap::new();
    *counts.entry("a").or_insert(0) += 1_u8;
    let total: u8 = counts.into_values().sum();
}

fn expected_output_guides_arguments() {
    let boxed: Option<Box<dyn Debug>> = Some(Box::new(1));
    let call: Box<dyn Fn(&str) -> usize> = Box::new(|text| text.len());
    let slices: [&[u8]; 2] = [&[1], &[1, 2]];
}

fn closures_are_checked_last() {
    fn apply<T, R>(function: impl FnOnce(T) -> R, value: T) -> R {
        function(value)
    }
    apply(|text| text.len(), "four");
}

fn branches_meet(flag: bool, values: &mut Vec<u8>) {
    fn one() -> u8 { 1 }
    let pointer = if flag { one } else { || 2 };
    let shared = if flag { &mut values[..] } else { &[0][..] };
    let number = match flag {
        true => return,
        false => 1_u16,
    };
}

fn deref_coercions(text: &Rc<Box<String>>, items: &mut Vec<u8>) {
    let _: &str = text;
    let _: &mut [u8] = items;
    let _: *const Vec<u8> = items;
    items.push(1); // it was reborrowed, not moved
}

fn casts_wait_for_fallback() {
    let value = 1;
    let address = &value as *const _ as usize;
    let first = &[1_u8, 2] as *const u8;
}

fn qualified_trait_takes_its_defaults(left: &Path, right: &&Path) -> bool {
    <Path as PartialEq>::eq(left, right)
}

struct Only<T>(T);
impl Only<u8> {
    fn make() -> u8 { 0 }
}

fn impl_decides_the_type() {
    Only::make();
}

struct Task;
impl Task {
    fn pinned(self: Pin<&mut Self>) {}
    fn shared(self: Rc<Self>) {}
}

fn receivers(mut task: Pin<Box<Task>>, shared: Rc<Task>) {
    task.as_mut().pinned();
    shared.shared();
}

fn comparing_borrows_nothing_mutably(left: &&mut u8, right: &&mut u8) -> bool {
    *left == *right
}

fn recursive_opaque(depth: u8) -> Option<impl Debug> {
    if depth == 0 { Some(1_u8) } else { recursive_opaque(depth - 1) }
}

fn main() {}

// `Path` ends in an unsized field, so it says nothing of the operand of `&`.
#[allow(dead_code)]
fn borrowed_then_coerced(found: Option<std::path::PathBuf>) -> Option<bool> {
    Some(std::path::Path::exists(&found?))
}
