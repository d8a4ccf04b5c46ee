fn missing_semicolon() {
    let depth = 12
    let _ = depth;
}

fn chained(depth: u8) -> bool {
    1 < depth < 9
}

fn other_language(depth: u8) {
    if depth == 1 {
    } elif depth == 2 {
    }
}

fn main() {}
