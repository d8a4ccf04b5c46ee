// Each mistake is repaired, so what follows it is still checked and raises nothing more.
import std::mem::size_of; //~ ERROR expected an item
def double(x: u8) -> u8 { x * 2 } //~ ERROR expected an item
static PRIMES: [u8; 3] = { 2, 3, 5 }; //~ ERROR this is a block, not an array

fn add(a: u8, b: u8) -> u8 { a + b }

fn main() {
    var depth = 1; //~ ERROR expected `;`
    if depth == 1 and depth < 2 {} //~ ERROR expected `{`
    let ore = Vec<u8>::new(); //~ ERROR comparisons cannot be chained
    add(double(depth) double(depth)); //~ ERROR expected `,`
    match ore.len() + size_of::<u8>() {
        0 -> {} //~ ERROR expected `=>`
        _ => {}
    }
}
