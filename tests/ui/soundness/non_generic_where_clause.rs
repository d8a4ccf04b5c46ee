// A function or type without parameters still needs its where clauses to hold for all regions.
trait Keep {
    fn keep(self) -> &'static str;
}
impl Keep for &'static str {
    fn keep(self) -> &'static str { self }
}
fn extend(text: &str) -> &'static str where for<'a> &'a str: Keep {
    text.keep()
}
struct Token where for<'a> &'a str: Keep;
fn takes(_: Token) {} //~ ERROR
fn main() {
    let kept = extend(&String::from("freed")); //~ ERROR
    println!("{kept}");
}
