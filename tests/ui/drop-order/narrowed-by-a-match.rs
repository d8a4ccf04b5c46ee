// A `match` may show that an enum has nothing to drop. That must not outlast a change to it.
struct Loud(&'static str);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("{}", self.0);
    }
}

enum Three {
    Plain(#[allow(dead_code)] u8),
    Moved(Loud),
    Left(#[allow(dead_code)] Loud),
}

fn question(result: Result<u8, Loud>) -> Result<u8, Loud> {
    Ok(result? + 1)
}

fn unmentioned(three: Three) {
    if let Three::Moved(loud) = three {
        drop(loud);
    }
}

fn assigned(mut three: Three) {
    match three {
        Three::Moved(loud) => drop(loud),
        _ => three = Three::Moved(Loud("assigned")),
    }
}

fn borrowed(mut option: Option<Loud>) {
    match option {
        Some(loud) => drop(loud),
        None => _ = option.insert(Loud("borrowed")),
    }
}

fn borrowed_around(mut pair: (Option<Loud>, u8)) {
    match pair.0 {
        Some(loud) => drop(loud),
        None => (&mut pair).0 = Some(Loud("borrowed around")),
    }
}

fn main() {
    assert!(matches!(question(Ok(1)), Ok(2)));
    assert!(question(Err(Loud("returned"))).is_err());
    unmentioned(Three::Plain(0));
    unmentioned(Three::Moved(Loud("moved")));
    unmentioned(Three::Left(Loud("left")));
    assigned(Three::Plain(0));
    borrowed(None);
    borrowed_around((None, 0));
}
