// A `match` covers every value that can exist; other patterns cannot fail at all.
enum Void {}

fn covered(byte: u8, size: usize, letter: char, list: &[bool], never: Result<u8, Void>) {
    match byte { 0..128 => {} 128.. => {} }
    match size { 0 => {} 1.. => {} }
    match letter { '\0'..='\u{d7ff}' | '\u{e000}'..=char::MAX => {} }
    match list { [] | [true, ..] | [.., true] => {} [false] | [false, .., false] => {} }
    let Ok(_) = never;
}

fn missing(byte: u8, size: usize, pair: (bool, Option<u8>), never: &Result<u8, Void>) {
    match byte { 0..128 | 129.. => {} } //~ ERROR E0004
    match size { 0..=usize::MAX => {} } //~ ERROR E0004
    match pair { (true, _) | (_, None) => {} (_, Some(n)) if n < 9 => {} } //~ ERROR E0004
    match *never { Ok(_) => {} } //~ ERROR E0004
    match "text" { "text" => {} } //~ ERROR E0004
    let Some(_) = pair.1; //~ ERROR E0005
    for 0 in 0..1 {} //~ ERROR E0005
    let _ = |[_]: &[u8]| {}; //~ ERROR E0005
}

fn empty_ranges(byte: u8) {
    if let 5..=4 = byte {} //~ ERROR E0030
    if let 5..5 = byte {} //~ ERROR E0579
}

fn main() {}
