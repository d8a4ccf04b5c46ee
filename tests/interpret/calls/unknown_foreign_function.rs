extern "C" {
    fn survey_the_mine() -> i32;
}

fn main() {
    unsafe { survey_the_mine() }; //~ ERROR unsupported operation: the foreign function
}
//@ sanitizer: differs
