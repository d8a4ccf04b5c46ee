// Making a value of a type without parameters still requires its where clauses.
struct Guard where for<'a> String: Copy;
impl Drop for Guard where for<'a> String: Copy {
    fn drop(&mut self) {
        let text = String::from("freed");
        let (first, second) = (text, text);
        drop(first);
        println!("{second}");
    }
}
struct Braced where for<'a> String: Copy {}
fn main() {
    let _guard = Guard; //~ ERROR E0277
    let _braced = Braced {}; //~ ERROR E0277
}
