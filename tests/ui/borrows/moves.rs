// A place can be used only while it holds a value.
struct Guard(String);
impl Drop for Guard {
    fn drop(&mut self) {}
}

fn after_move(ore: String) {
    drop(ore);
    drop(ore); //~ ERROR E0382
}

fn in_loop(ore: String) {
    loop {
        drop(ore); //~ ERROR E0382
    }
}

fn by_closure(ore: String) {
    let _keep = move || ore.len();
    let _again = || ore.len(); //~ ERROR E0382
}

fn parts(mut pair: (String, String), row: [String; 3]) {
    drop(pair.0);
    pair.0 = pair.1;
    drop(pair.0);
    let [first, ..] = row;
    let [_, rest @ ..] = row;
    drop(row); //~ ERROR E0382
}

fn uninitialised(ready: bool) {
    let depth: u8;
    if ready {
        depth = 1;
    }
    drop(depth); //~ ERROR E0381
    let pair: (u8, u8);
    pair.0 = 1; //~ ERROR E0381
}

fn unmovable(lent: &Option<String>, row: [String; 2], guard: Guard, boxed: Box<String>) {
    match *lent { //~ ERROR E0507
        Some(ore) => {}
        None => {}
    }
    drop(row[0]); //~ ERROR E0508
    drop(guard.0); //~ ERROR E0509
    drop(*boxed);
}

fn main() {}
