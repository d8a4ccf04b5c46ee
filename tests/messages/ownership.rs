fn moved(name: String) {
    drop(name);
    println!("{name}");
}

fn borrowed(seams: &mut Vec<u8>) {
    let first = &seams[0];
    seams.push(1);
    println!("{first}");
}

fn main() {
    let depth = 1;
    depth = 2;
    let outer;
    {
        let inner = depth;
        outer = &inner;
    }
    println!("{outer}");
}
