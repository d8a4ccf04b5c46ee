// Options, argument order, and the text that is joined at compile time.
fn main() {
    let (ore, width) = (2.5, 7);
    assert_eq!(format!("{ore:*^width$.2}|{1:+}|{0:#06x}", 255, 3), "*2.50**|+3|0x00ff");
    assert_eq!(format!("{:.*} {ore:?} {ore}", 1, 0.25_f32 + 1.0), "1.2 2.5 2.5");
    assert_eq!(format_args!("a{}{}", 1, format_args!("b{}", "c")).as_str(), Some("a1bc"));
    let kept = format_args!("{}-{}", width + 1, format_args!("{ore}"));
    assert_eq!(kept.to_string(), "8-2.5");
}
