fn main() {
    println!("Hello from limonite!");
}
