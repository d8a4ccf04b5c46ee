//@ check-pass
// Coercing a shared reference reborrows it, so the closure holds `*name` and not the variable.
fn measure(name: &str) -> impl Fn() -> usize + '_ {
    || str::len(name)
}

fn main() {}
