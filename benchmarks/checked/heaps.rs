// Heaps of several shapes, for their peak memory. The argument names one.
use std::collections::{BTreeMap, HashMap, LinkedList};
use std::hint::black_box;
use std::{rc::Rc, thread};

struct Link(u64, Option<Box<Link>>);

fn boxes(count: u64) {
    let mut all: Vec<Box<u64>> = (0..count).map(Box::new).collect();
    all.iter_mut().for_each(|each| **each += 1);
    black_box(all.iter().map(|each| **each).sum::<u64>());
}

fn list_of_boxes(count: u64) {
    let mut list = (0..count).fold(None, |rest, value| Some(Box::new(Link(value, rest))));
    let mut rest = list.take();
    while let Some(mut link) = rest {
        link.0 += 1;
        rest = std::mem::replace(&mut link.1, list);
        list = Some(link);
    }
    while let Some(link) = list {
        list = link.1;
    }
}

fn threads(count: usize) {
    for round in 0..count / 100 {
        thread::scope(|scope| {
            for _ in 0..100 {
                scope.spawn(|| black_box(vec![round; 100]));
            }
        });
    }
}

fn main() {
    let million = 1_000_000;
    let numbers = 0..million;
    match std::env::args().nth(1).expect("a shape").as_str() {
        "bytes" => drop(black_box(vec![1_u8; 100 << 20])),
        "boxes" => boxes(million),
        "boxes_on_a_thread" => thread::spawn(move || boxes(million)).join().unwrap(),
        "strings" => drop(numbers.map(|_| String::from("ore")).collect::<Vec<_>>()),
        "counted" => drop(numbers.map(Rc::new).collect::<Vec<_>>()),
        "list_of_boxes" => list_of_boxes(million),
        "linked_list" => drop(numbers.collect::<LinkedList<_>>()),
        "hash_map" => drop((0..million / 4).map(|n| (n, n)).collect::<HashMap<_, _>>()),
        "b_tree" => drop(numbers.map(|n| (n, n)).collect::<BTreeMap<_, _>>()),
        "threads" => threads(10_000),
        "long_loop" => (0..2 * million).for_each(|n| drop(black_box(Box::new(n)))),
        other => panic!("no shape is called {other}"),
    }
}
