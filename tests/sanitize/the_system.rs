// What the interpreter cannot run: sockets, files, processes, signals, SIMD and assembly.
use std::arch::{asm, x86_64::*};
use std::io::{Read, Write};
use std::mem::MaybeUninit;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{fs, process::Command, thread};

fn sockets() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = thread::spawn(move || {
        let mut text = String::new();
        listener.accept().unwrap().0.read_to_string(&mut text).unwrap();
        text
    });
    TcpStream::connect(address).unwrap().write_all(b"ore").unwrap();
    assert_eq!(server.join().unwrap(), "ore");
}

fn files_and_processes() {
    fs::create_dir("pit").unwrap();
    fs::write("pit/ore", "iron").unwrap();
    assert_eq!(fs::read_dir("pit").unwrap().next().unwrap().unwrap().file_name(), "ore");
    assert_eq!(Command::new("cat").arg("pit/ore").output().unwrap().stdout, b"iron");
    fs::remove_dir_all("pit").unwrap();
}

fn signals() {
    static SEEN: AtomicBool = AtomicBool::new(false);
    extern "C" fn note(_: i32) {
        SEEN.store(vec![true][0], SeqCst);
    }
    extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
        fn ualarm(microseconds: u32, interval: u32) -> u32;
    }
    const SIGALRM: i32 = 14;
    unsafe {
        signal(SIGALRM, note);
        ualarm(2000, 0);
    }
    while !SEEN.load(SeqCst) {
        drop(vec![1]);
    }
}

fn instructions() {
    let (bytes, mut out) = ([3_u8; 16], MaybeUninit::<u64>::uninit());
    unsafe {
        let sums = _mm_sad_epu8(_mm_loadu_si128(bytes.as_ptr().cast()), _mm_setzero_si128());
        assert_eq!(_mm_cvtsi128_si32(sums), 24);
        let back: *const u64;
        asm!("mov qword ptr [{0}], 7", inout(reg) out.as_mut_ptr() => back);
        assert_eq!((*back, out.assume_init()), (7, 7));
    }
}

fn main() {
    sockets();
    files_and_processes();
    signals();
    instructions();
}
