// Destructors run in order on the way to each catch, through frames of every shape.
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

struct Noisy(&'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

struct CatchesInDrop;

impl Drop for CatchesInDrop {
    fn drop(&mut self) {
        let inner = panic::catch_unwind(|| {
            let _held = Noisy("inner");
            panic::resume_unwind(Box::new(2));
        });
        println!("caught in a destructor: {}", inner.is_err());
    }
}

#[repr(align(128))]
struct Aligned(u8);

fn large_frame<const SIZE: usize>(next: fn()) {
    let _held = Noisy("large frame");
    let bytes = [1u8; SIZE];
    let aligned = Aligned(3);
    assert_eq!(black_box(&raw const aligned).addr() % 128, 0);
    black_box((&bytes, aligned.0));
    next();
}

fn on_the_stack(a: u8, b: i128, c: u64, d: u64, e: u64, f: u128, g: f32, h: &str) -> (u128, i128) {
    let _held = Noisy("many arguments");
    assert!(a > 1, "{a} {b} {c} {d} {e} {f} {g} {h}");
    (f, b)
}

extern "C-unwind" fn through_the_c_abi(depth: u32) {
    let _held = Noisy("recursion");
    if depth == 0 {
        panic!("bottom");
    }
    through_the_c_abi(depth - 1);
}

fn attempt(work: impl FnOnce()) {
    // These stay in registers that the frames below must save, and the unwinder restore.
    let [a, b, c, d, e] = black_box([2u64, 3, 5, 7, 11]);
    let payload = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_err();
    println!("{:?} {}", payload.downcast_ref::<String>(), a * b + c * d + e);
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    attempt(|| {
        let _first = (Noisy("a"), CatchesInDrop, Noisy("b"));
        let moved = Noisy("moved");
        if black_box(true) {
            drop(moved);
        }
        let _partial = [Noisy("element"), panic!("{}", black_box(1))];
    });
    attempt(|| large_frame::<6000>(|| large_frame::<40000>(|| through_the_c_abi(2))));
    attempt(|| {
        let _held = Box::new(Noisy("boxed")) as Box<dyn Send>;
        println!("{:?}", on_the_stack(2, -3, 4, 5, 6, 1 << 100, 0.5, "first"));
        on_the_stack(1, -3, 4, 5, 6, 1 << 100, 0.5, "second");
    });
}
