// An open type is reported where it is easiest to write.
#![allow(unused)]

fn at_the_variable() {
    let list = //~ ERROR E0282
        Vec::new();
}

fn at_the_method() {
    [1_u8]
        .iter()
        .collect(); //~ ERROR E0283
}

fn at_the_closure_parameter() {
    let length = |text| { //~ ERROR E0282
        text.len()
    };
}

fn at_the_trait() {
    Default::default(); //~ ERROR E0790
}

fn main() {}
