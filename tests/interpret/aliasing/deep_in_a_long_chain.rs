// Each element's borrows stem from those of the one before, and a read of the whole ends them all.
fn split<'a>(seams: &'a mut [u32], parts: &mut Vec<*mut u32>) {
    if let [first, rest @ ..] = seams {
        parts.push(first);
        split(rest, parts);
    }
}

fn descend(seams: &mut [u32], depth: usize) -> *mut [u32] {
    if depth == 0 { seams } else { descend(&mut seams[1..], depth - 1) }
}

fn main() {
    let (mut seams, mut parts) = ([1; 40], Vec::new());
    split(&mut seams, &mut parts);
    let copy = seams;
    // Raw pointers outlive a read, but not a write.
    parts.iter().for_each(|&part| unsafe { *part += copy[0] });
    let deepest = descend(&mut seams, 30);
    seams = copy;
    let _last = unsafe { (*deepest)[9] }; //~ ERROR borrow has ended
    println!("{}", seams[0]);
}
