// The result that an async closure is written to have is checked with its lifetimes.
fn outer<'a>(text: &'a str) {
    let _ = async || -> &'static str { text }; //~ ERROR
}
fn main() {}
