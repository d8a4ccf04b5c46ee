// Where `mod name;` finds its file.
mod auxiliary {
    pub mod outer;
}

#[path = "auxiliary/outer/inner.rs"]
mod renamed;

fn main() {
    assert!(auxiliary::outer::inner::FILE.ends_with("auxiliary/outer/inner.rs"));
    assert_eq!(renamed::FILE, auxiliary::outer::beside::FILE);
}
