#[target_feature(enable = "avx2")]
fn wide() {}

fn main() {
    assert!(!is_x86_feature_detected!("avx2"));
    unsafe { wide() }; //~ ERROR needs the target feature `avx2`
}
//@ sanitizer: differs
