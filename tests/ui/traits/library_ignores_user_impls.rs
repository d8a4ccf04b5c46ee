// These impls would make comparisons and sums inside the library ambiguous, if it could see them.
struct Json;
impl PartialEq<Json> for usize { fn eq(&self, _: &Json) -> bool { false } }
impl PartialEq<Json> for u8 { fn eq(&self, _: &Json) -> bool { false } }
impl PartialEq<Json> for i32 { fn eq(&self, _: &Json) -> bool { false } }
impl std::ops::Add<Json> for usize { type Output = (); fn add(self, _: Json) {} }

fn main() {
    assert!(std::process::Command::new("true").status().unwrap().success());
}
