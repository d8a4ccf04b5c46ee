#![deny(unused_variables, unfulfilled_lint_expectations, unknown_lints)]
#![allow(dead_code, clippy::all)]
#![allow(no_such_lint)] //~ ERROR unknown_lints

#[allow(unused)]
mod quiet {
    fn outer(a: u8) {}

    #[deny(unused_variables)]
    fn loud(b: u8) {} //~ ERROR unused_variables
}

fn statements(#[allow(unused_variables)] a: u8) {
    #[allow(unused_variables)]
    let b = 1;
    let c = 1; //~ ERROR unused_variables
    match 1 {
        #[expect(unused_variables, reason = "it is kept for later")]
        d => {}
    }
}

#[expect(unused_variables)] //~ ERROR unfulfilled_lint_expectations
fn nothing_unused() {}

#[deny(warnings)]
fn Shouting() {} //~ ERROR non_snake_case

// An attribute in a macro covers the caller's tokens, wherever else they are used.
macro_rules! both {
    ($name:ident $body:block) => {
        #[allow(non_snake_case, unused_variables)]
        fn $name() $body

        #[deny(non_snake_case)]
        mod constants {
            const $name: u8 = 0;
        }
    };
}
both!(DEPTH { let e = 1; });

#[deny(unreachable_patterns)]
fn raised_by_an_earlier_stage(n: u8) {
    match n {
        _ => {}
        1 => {} //~ ERROR unreachable_patterns
        #[allow(unreachable_patterns)]
        2 => {}
    }
}

fn main() {}
