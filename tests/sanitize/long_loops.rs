// Millions of borrows are made and given up, in the patterns that could pile up or be lost.
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

fn peak_kilobytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

fn shuffle(items: &mut [u32]) {
    for at in 0..items.len() {
        let other = at * 7919 % items.len();
        items[at] += 1;
        items.swap(at, other);
    }
}

fn round(numbers: &mut Vec<u32>, cells: &[Rc<RefCell<u32>>]) {
    shuffle(numbers);
    let mut held: Vec<&mut u32> = numbers.iter_mut().collect();
    held.reverse();
    held.into_iter().for_each(|number| *number %= 1000);
    let mut rest = &mut numbers[..];
    while let [first, others @ ..] = rest {
        *first += *cells[*first as usize % cells.len()].borrow();
        rest = others;
    }
    let map: BTreeMap<u32, String> = numbers[..100].iter().map(|&n| (n, n.to_string())).collect();
    let names: HashMap<&str, &u32> = map.iter().map(|(n, name)| (&name[..], n)).collect();
    *cells[names.len() % cells.len()].borrow_mut() += 1;
}

fn main() {
    let cells: Vec<_> = (0..10).map(|n| Rc::new(RefCell::new(n))).collect();
    let mut numbers: Vec<u32> = (0..5000).collect();
    (0..3).for_each(|_| round(&mut numbers, &cells));
    let early = peak_kilobytes();
    (0..12).for_each(|_| round(&mut numbers, &cells));
    assert!(peak_kilobytes() < early + 8000, "{early} grew to {}", peak_kilobytes());
}
