// Every `break` and `continue` needs a target that it can reach.
fn outside() {
    break; //~ ERROR E0268
}

fn main() {
    'outer: loop {
        || break; //~ ERROR E0267
        break 'absent; //~ ERROR E0426
        while break {} //~ ERROR E0590
        for _ in 0..1 {
            break 1; //~ ERROR E0571
        }
        'block: {
            continue 'block; //~ ERROR E0696
        }
    }
}
