fn main() {
    let lamp = std::sync::Mutex::new(());
    let _held = lamp.lock();
    let _again = lamp.lock(); //~ ERROR deadlock
}
