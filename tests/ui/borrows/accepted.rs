//@ check-pass
// Loans end with their last use, and cover only the path that was borrowed.
struct Link {
    depth: u8,
    next: Option<Box<Link>>,
}

fn walk(mut link: &mut Link) -> Vec<&mut u8> {
    let mut depths = Vec::new();
    loop {
        depths.push(&mut link.depth);
        match &mut link.next {
            Some(next) => link = next,
            None => return depths,
        }
    }
}

fn two_phase(row: &mut Vec<usize>) {
    row.push(row.len());
}

fn disjoint(pair: &mut (u8, u8), row: &mut [u8]) {
    let (left, right) = (&mut pair.0, &mut pair.1);
    std::mem::swap(left, right);
    if let [first, .., last] = row {
        std::mem::swap(first, last);
    }
}

fn replaced_each_turn(again: bool, mut spare: u8, mut start: u8) {
    let mut current = &mut start;
    loop {
        *current += 1;
        if again {
            current = &mut spare;
        }
    }
}

fn guarded(result: &Result<u8, u8>) {
    match result {
        Ok(depth) | Err(depth) if *depth > 1 => {}
        _ => {}
    }
}

fn main() {}
