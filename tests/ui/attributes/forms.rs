#![doc = later!()] //~ ERROR out_of_scope_macro_calls

macro_rules! later {
    () => { concat!("a", "b") };
}

#[doc = missing!()] //~ ERROR cannot find macro
#[doc = 1 + 1] //~ ERROR must be a literal
#[doc(alias = "dig")] //~ ERROR the item's own name
#[doc(alias = 1)] //~ ERROR E0539
#[unsafe(cfg(all()))] //~ ERROR not an unsafe attribute
#[cfg[unix]] //~ ERROR malformed
#[should_panic(message)] //~ ERROR E0539
#[target_feature(enable = "shovel")] //~ ERROR no feature named `shovel`
#[deprecated]
#[deprecated] //~ ERROR more than once
fn dig() {}

#[link(name = "m", modifiers = "+bundle")] //~ ERROR only for a `static` library
#[link(name = "m", colour = "red")] //~ ERROR E0539
extern "C" {}

#[cfg(any())]
fn removed() {
    let box _ = 1;
    yield 1; //~ ERROR E0658
}

fn main() {}
