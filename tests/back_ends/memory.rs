// Statics, vtables, odd sizes and text that would be syntax in C or assembly.
use std::fmt::Debug;
use std::hint::black_box;
use std::mem::MaybeUninit;

struct Node(u8, &'static Node);
static FIRST: Node = Node(1, &SECOND);
static SECOND: Node = Node(2, &FIRST);
static mut ZEROS: [u64; 600] = [0; 600];
static INSIDE: &u16 = &TABLE[2];
static TABLE: [u16; 3] = [4, 5, 6];

#[repr(C, packed)]
struct Packed(u8, &'static str, MaybeUninit<[u8; 40]>, f64);
static PACKED: Packed = Packed(7, "??/ \"\\ %s\0 1 */ é", MaybeUninit::uninit(), -0.25);

#[unsafe(export_name = "a name, with \"quotes\"")]
fn oddly_named() -> u8 {
    black_box(9)
}

trait Base: Debug {
    fn size(&self) -> usize {
        size_of_val(self)
    }
}
trait Derived: Base {}
impl<T: Debug> Base for T {}
impl<T: Debug> Derived for T {}

#[inline(never)]
fn reversed<const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    bytes.reverse();
    bytes
}

fn main() {
    println!(
        "{} {} {} {}",
        FIRST.1.1.0,
        SECOND.1.1.0,
        INSIDE,
        black_box(oddly_named as fn() -> u8)()
    );
    println!("{} {:?} {}", PACKED.0, { PACKED.1 }, { PACKED.3 }.to_bits());
    unsafe {
        let last = (&raw mut ZEROS).cast::<u64>().add(599);
        last.write_volatile(last.read_volatile() + 3);
        println!("{}", last.read());
    }

    let objects: [Box<dyn Derived>; 3] = [Box::new(1u8), Box::new([2u128; 2]), Box::new(())];
    for object in objects {
        let base: Box<dyn Base> = object;
        println!("{base:?} {}", (*base).size());
    }

    println!(
        "{:?}",
        (
            reversed([1, 2, 3]),
            reversed([1, 2, 3, 4, 5]),
            reversed(*b"sixsix"),
            reversed(*b"seven77")
        )
    );
    let long = black_box(*b"eleven byte");
    println!("{} {}", long == *b"eleven byte", long == *b"eleven bytf");
    let mut moved: [u8; 40] = std::array::from_fn(|index| index as u8);
    moved.copy_within(0..30, 5);
    println!("{:?}", &moved[3..36]);
    println!("{:?}", [1, 4, 9, 16, 25].binary_search(&black_box(10)));
}
