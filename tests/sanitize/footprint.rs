// What the run-time keeps for each allocation and thread is small, and is given back.
use std::sync::mpsc;
use std::thread;

fn kilobytes(figure: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with(figure)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

fn main() {
    let before = kilobytes("VmHWM");
    let mut boxes: Vec<Box<u64>> = (0..100_000).map(Box::new).collect();
    boxes.iter_mut().for_each(|each| **each += 1);
    let each = (kilobytes("VmHWM") - before) * 1024 / boxes.len();
    assert!(each < 500, "a box takes {each} bytes");

    // Were their stacks of 80 MB lost, these would take 48 GB of addresses.
    let before = kilobytes("VmSize");
    for _ in 0..300 {
        thread::spawn(|| ()).join().unwrap();
        let (sender, receiver) = mpsc::channel::<()>();
        drop(thread::spawn(move || drop(sender)));
        receiver.recv().unwrap_err();
    }
    assert!(kilobytes("VmSize") < before + (12 << 20));
}
