// A `Drop` impl without parameters may not assume a bound that holds for only some regions.
trait Keep { fn keep(self) -> &'static str; }
impl Keep for &'static str { fn keep(self) -> &'static str { self } }
struct Guard;
impl Drop for Guard where for<'a> &'a str: Keep { //~ ERROR E0367
    fn drop(&mut self) {
        let kept = String::from("freed").as_str().keep();
        println!("{kept}");
    }
}
fn main() { let _guard = Guard; }
