// The first thread has ended, but nothing orders it before the second.
static mut TALLY: u32 = 0;

fn main() {
    std::thread::spawn(|| unsafe { TALLY = 1 }); //~ NOTE a write was made here
    std::thread::sleep(std::time::Duration::from_secs(1));
    let second = std::thread::spawn(|| ());
    second.join().unwrap();
    let _tally = unsafe { TALLY }; //~ ERROR a data race between a read on the main thread
}
