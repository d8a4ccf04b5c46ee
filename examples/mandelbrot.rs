//! Draws the Mandelbrot set, with the rows shared among threads. Try it with `-O`.

use std::ops::{Add, Mul};
use std::thread;

const COLUMNS: usize = 78;
const ROWS: usize = 24;
const SHADES: &[u8] = b" .:-=+*#%";

#[derive(Clone, Copy, Default)]
struct Complex {
    re: f64,
    im: f64,
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Complex { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Complex {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}

fn shade(c: Complex) -> char {
    let mut z = Complex::default();
    for step in 0..10_000 {
        z = z * z + c;
        if z.re * z.re + z.im * z.im > 4.0 {
            return SHADES[(step / 2).min(SHADES.len() - 1)] as char;
        }
    }
    '@'
}

fn draw_row(row: usize) -> String {
    let im = 2.4 * row as f64 / ROWS as f64 - 1.2;
    let point = |column| Complex { re: 3.0 * column as f64 / COLUMNS as f64 - 2.2, im };
    (0..COLUMNS).map(point).map(shade).collect()
}

fn main() {
    let workers: Vec<_> = (0..=ROWS).map(|row| thread::spawn(move || draw_row(row))).collect();
    for worker in workers {
        println!("{}", worker.join().unwrap());
    }
}
