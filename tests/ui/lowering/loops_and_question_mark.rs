// `for`, `while let`, labelled blocks and `?` keep their meaning once desugared.
fn total(parts: &[Option<u8>]) -> Option<u8> {
    let mut sum = 0;
    for part in parts {
        sum += (*part)?;
    }
    Some(sum)
}

fn main() {
    assert_eq!(total(&[Some(1), Some(2)]), Some(3));
    assert_eq!(total(&[Some(1), None]), None);
    let mut rest = 1..=9;
    let found = 'search: {
        'next: while let Some(number) = rest.next() {
            for divisor in 2..4 {
                if number % divisor != 0 {
                    continue 'next;
                }
            }
            break 'search number;
        }
        0
    };
    assert_eq!(found, 6);
}
