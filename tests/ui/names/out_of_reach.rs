static LIMIT: u8 = 9;
type Tool = rustfmt::skip; //~ ERROR E0573

struct Holder<T>(T);

impl<T> Holder<T> {
    fn outer() {
        fn inner() {
            Self(1); //~ ERROR E0401
        }
    }
}

trait Named<'a> {
    const NAME: &str; //~ ERROR E0106
}

extern "C" {
    static TEXT: &u8; //~ ERROR E0106
}

fn count<'a>() {
    [0; { let _: &'a u8; 1 }]; //~ ERROR cannot depend on
}

fn capture(_: impl Sized) -> impl Sized + use<> {} //~ ERROR must list every type parameter

// What the failed macro might have defined is not missed.
mod generated {
    compile_error!("no table"); //~ ERROR no table
    pub fn first() -> Row { ROWS[0] }
}

fn main() {
    let 0..=LIMIT = 1 else { return }; //~ ERROR E0158
}
