// Every part of a placeholder, and each way to name an argument.
fn main() {
    let (name, width, digits) = ("ore", 6, 2);
    assert_eq!(format!("{{{}}} {0:?} {n}", "a", n = 1), "{a} \"a\" 1");
    assert_eq!(format!("{name:*^width$}|{name:>5}|{name:<4}|"), "*ore**|  ore|ore |");
    assert_eq!(format!("{:+08.digits$}", 1.239), "+0001.24");
    assert_eq!(format!("{:.*} {2:3$}", 1, 0.25, 7, 3), "0.2   7");
    assert_eq!(format!("{:#x} {:#06b} {:o} {:e} {:02X?}", 255, 5, 8, 1500.0, [10]), "0xff 0b0101 10 1.5e3 [0A]");
    assert_eq!(format!(concat!("{}", "-{}"), 1, 2,), "1-2");
    assert_eq!(format!("{:}>3}", 1), "}}1");
}
