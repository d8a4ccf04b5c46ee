// Only what is declared `mut`, or is reached through `&mut`, can change.
static FIXED: u8 = 0;

fn variables(ready: bool) {
    let late;
    if ready {
        late = 1;
    } else {
        late = 2;
    }
    late = 3; //~ ERROR E0384
    let row = vec![1];
    row.push(2); //~ ERROR E0596
    FIXED = 1; //~ ERROR E0594
}

fn references(unique: &mut u8, shared: &&mut u8) {
    *unique = 1;
    let mut set = || *unique = 2;
    set();
    **shared = 1; //~ ERROR E0594
}

fn closures() {
    fn call(_: impl Fn()) {}
    let (fixed, mut count) = (0, 0);
    let _ = || fixed = 1; //~ ERROR E0594
    call(|| count += 1); //~ ERROR E0594
}

fn main() {}
