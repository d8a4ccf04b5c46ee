// A search tree of `Rc<RefCell<_>>` with weak parents, and a list of boxes that is turned round.
use std::cell::RefCell;
use std::rc::{Rc, Weak};

type Shared = Rc<RefCell<Node>>;

struct Node {
    key: u32,
    parent: Weak<RefCell<Node>>,
    children: [Option<Shared>; 2],
}

struct Link(u32, Option<Box<Link>>);

fn leaf(key: u32, parent: Weak<RefCell<Node>>) -> Shared {
    Rc::new(RefCell::new(Node { key, parent, children: [None, None] }))
}

fn insert(root: &Shared, key: u32) -> Shared {
    let mut node = root.clone();
    loop {
        let side = usize::from(key > node.borrow().key);
        let child = node.borrow().children[side].clone();
        match child {
            Some(child) => node = child,
            None => {
                let new = leaf(key, Rc::downgrade(&node));
                node.borrow_mut().children[side] = Some(new.clone());
                return new;
            }
        }
    }
}

fn main() {
    let (root, mut list) = (leaf(1 << 31, Weak::new()), None);
    for number in 0..10_000_u32 {
        let node = insert(&root, number.wrapping_mul(2_654_435_761));
        let ancestors = std::iter::successors(Some(node), |node| node.borrow().parent.upgrade());
        list = Some(Box::new(Link(ancestors.count() as u32, list)));
    }
    let mut total = 0;
    for _ in 0..20 {
        let mut rest = list.take();
        while let Some(mut link) = rest {
            rest = std::mem::replace(&mut link.1, list);
            total += link.0;
            list = Some(link);
        }
    }
    while let Some(link) = list {
        list = link.1;
    }
    println!("{total}");
}
