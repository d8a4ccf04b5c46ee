// A recursive call sees the hidden type with the lifetimes that the function really gives it.
fn stretched<'a>(text: &'a str, again: bool) -> impl Sized + 'a {
    if again {
        let _forever: &'static str = stretched(text, false); //~ ERROR
    }
    text
}

fn same_arguments<'a: 'a>(text: &'a str, again: bool) -> impl Sized + 'a {
    if again {
        let _forever: &'static str = same_arguments::<'a>(text, false);
    }
    text //~ ERROR
}

fn honest<'a: 'a>(text: &'a str, again: bool) -> impl Sized + 'a {
    if again {
        let _same: &'a str = honest::<'a>(text, false);
    }
    text
}

fn last_word(text: &str) -> impl std::fmt::Display + '_ {
    match text.split_once(' ') {
        Some((_, rest)) => return last_word(rest),
        None => {}
    }
    text
}

fn main() {}
