// The first arm that matches is taken, whatever mixture of tests the patterns need.
const LIMIT: i8 = 100;
const ORIGIN: (u8, Option<&str>) = (0, Some("here"));

fn number(value: i8) -> u8 {
    match value {
        7 => 0,
        ..-1 => 1,
        5..=9 if value % 2 == 0 => 2,
        8 | 9 | -1 => 3,
        LIMIT.. => 4,
        _ => 5,
    }
}

fn slice(values: &[u8]) -> usize {
    match values {
        [] => 0,
        b"ab" => 1,
        [first, .., last] if first == last => 2,
        [_, 0, rest @ ..] => 10 + rest.len(),
        [.., last] => *last as usize,
    }
}

fn float(value: f32) -> u8 {
    match value {
        0.0 => 0,
        -1.5..1.5 => 1,
        _ => 2,
    }
}

fn main() {
    assert_eq!([7, -128, 8, 9, -1, 127, 5].map(number), [0, 1, 2, 3, 3, 4, 5]);
    assert_eq!([&b""[..], b"ab", b"aba", &[1, 0, 2, 3], &[9]].map(slice), [0, 1, 2, 12, 9]);
    assert_eq!([-0.0, -1.5, 1.5, f32::NAN].map(float), [0, 1, 2, 2]);
    assert!(matches!((0, Some("here")), ORIGIN) && !matches!((0, Some("hers")), ORIGIN));

    // A guard runs once for each way that the alternatives can match.
    let mut tried = Vec::new();
    match ((1, 2), (3, 4)) {
        ((a, _) | (_, a), (b, _) | (_, b)) if { tried.push((a, b)); false } => unreachable!(),
        _ => assert_eq!(tried, [(1, 3), (1, 4), (2, 3), (2, 4)]),
    }

    // Nothing is moved until the guard has passed.
    match Some(String::from("kept")) {
        Some(text) if text.is_empty() => unreachable!(),
        Some(text) if let Some(first) = text.chars().next() => assert_eq!(first, 'k'),
        _ => unreachable!(),
    }
}
