// Liveness follows values into closures, guards and destructors.
#![deny(unused_variables, unused_assignments, unused_mut)]

struct Guard(u8);
impl Drop for Guard {
    fn drop(&mut self) { println!("{}", self.0) }
}

fn main() {
    let mut copied = 1; //~ ERROR unused_variables
    (move || {
        copied = 2; //~ ERROR captures is never read
        //~| ERROR given to `copied`
    })();

    let mut count = 0;
    let mut next = move || {
        println!("{count}");
        count += 1;
    };
    next();

    let mut shared = 1;
    (|| {
        shared = 2; //~ ERROR unused_assignments
        shared = 3;
    })();

    let mut guard = Guard(shared);
    guard.0 = 2;

    let mut lent = &mut shared; //~ ERROR unused_mut
    *lent = 4;

    match Some(shared) {
        Some(depth) if depth > 1 => {}
        Some(depth) => {} //~ ERROR unused_variables
        None => {}
    }
}
