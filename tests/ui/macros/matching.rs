// Fragments, repetitions and rule order in `macro_rules!`.
macro_rules! count {
    () => { 0usize };
    ($head:tt $($rest:tt)*) => { 1 + count!($($rest)*) };
}

macro_rules! table {
    ($($row:ident: [$($cell:expr),* $(,)?]);*) => { [$((stringify!($row), 0 $(+ $cell)*)),*] };
}

macro_rules! kind {
    ($x:lifetime) => { "lifetime" };
    ($x:literal) => { "literal" };
    ($x:ident) => { "ident" };
    ($x:block) => { "block" };
    ($x:expr) => { "expr" };
}

macro_rules! is_three {
    (3) => { true };
    ($other:expr) => { false };
}

macro_rules! as_expr {
    ($e:expr) => { is_three!($e) };
}

macro_rules! as_tokens {
    ($t:tt) => { is_three!($t) };
}

macro_rules! double {
    ($e:expr) => { $e * 2 };
}

macro_rules! doc_text {
    (#[doc = $text:literal]) => { $text };
}

macro_rules! record {
    ($vis:vis struct $name:ident<$inner:ty>) => { $vis struct $name($inner); };
}

record!(struct Bytes<Option<u8>>);

macro_rules! statement {
    ($call:expr) => { $call; };
}

fn main() {
    // A captured macro call is expanded for the place where it ends up.
    statement!(record!(struct Late<u8>));
    assert_eq!(Late(2).0, 2);
    assert_eq!(count!(a + (b c) => 'd), 5);
    assert_eq!(table!(a: [1, 2,]; b: []; c: [7]), [("a", 3), ("b", 0), ("c", 7)]);
    assert_eq!([kind!('a), kind!(-1), kind!(x), kind!({}), kind!(x + 1)], [
        "lifetime", "literal", "ident", "block", "expr"
    ]);
    // A captured expression is opaque; a token tree is not.
    assert!(!as_expr!(3) && as_tokens!(3));
    assert_eq!(double!(1 + 2), 6);
    let text = doc_text! {
        /// a "quoted" \n
    };
    assert_eq!(text, r#" a "quoted" \n"#);
    assert_eq!(Bytes(Some(4)).0, Some(4));
}
