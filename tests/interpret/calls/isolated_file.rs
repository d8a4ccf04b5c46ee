fn main() {
    let _text = std::fs::read("notes.txt"); //~ ERROR needs `-Zmiri-disable-isolation`
}
//@ sanitizer: differs
