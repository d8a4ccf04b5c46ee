// While a reference may still be used, what it borrows is off limits.
fn conflicts(mut ore: String, mut depth: u8) {
    let first = &mut ore;
    let second = &mut ore; //~ ERROR E0499
    drop(first);
    let shared = &ore;
    ore.clear(); //~ ERROR E0502
    drop(shared);
    let unique = &mut depth;
    let _sum = depth + 1; //~ ERROR E0503
    drop(unique);
    let seen = &depth;
    depth = 2; //~ ERROR E0506
    drop(seen);
    let kept = &ore;
    drop(ore); //~ ERROR E0505
    drop(kept);
}

fn guard(mut seam: Option<u8>) {
    match seam {
        None => {}
        _ if { seam = None; false } => {} //~ ERROR E0510
        Some(_) => {}
    }
}

fn too_short() {
    let outer;
    {
        let inner = 1;
        outer = &inner; //~ ERROR E0597
    }
    let text = String::new().as_str(); //~ ERROR E0716
    drop((outer, text));
}

fn returned(depth: u8) -> &'static u8 {
    &depth //~ ERROR E0515
}

fn captured(depth: u8) -> impl Fn() -> u8 {
    || depth //~ ERROR E0373
}

struct Lent<'a>(&'a mut u8);
impl Drop for Lent<'_> {
    fn drop(&mut self) {}
}
fn past_destructor<'a>(lent: Lent<'a>) -> &'a mut u8 {
    &mut *lent.0 //~ ERROR E0713
}

fn main() {}
