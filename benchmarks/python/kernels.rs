//! A hundred lines such as a Python program might hand to Rust. `rust_in_python.py` times them.

use std::collections::HashMap;

pub fn add(a: i64, b: i64) -> i64 {
    a + b
}

/// Each step needs the last, so it cannot use vector instructions.
pub fn last_level(samples: &[f64]) -> f64 {
    let mut level = 0.0;
    for sample in samples {
        level += 0.01 * (sample - level);
    }
    level
}

/// This one can.
pub fn count_above(samples: &[f64]) -> usize {
    samples.iter().filter(|sample| **sample > 0.5).count()
}

pub fn normalise(samples: &mut [f64]) -> Result<(), String> {
    let largest = samples.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 {
        return Err("no sample is positive".to_string());
    }
    for sample in samples {
        *sample /= largest;
    }
    Ok(())
}

pub fn word_counts(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_insert(0) += 1;
    }
    counts
}

pub fn primes_below(limit: usize) -> Vec<usize> {
    let mut is_prime = vec![true; limit];
    let mut primes = Vec::new();
    for number in 2..limit {
        if is_prime[number] {
            primes.push(number);
            for multiple in (number * number..limit).step_by(number) {
                is_prime[multiple] = false;
            }
        }
    }
    primes
}

pub fn edit_distance(left: &str, right: &str) -> usize {
    let right: Vec<char> = right.chars().collect();
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for (i, a) in left.chars().enumerate() {
        let mut diagonal = row[0];
        row[0] = i + 1;
        for (j, b) in right.iter().enumerate() {
            let best = (diagonal + usize::from(a != *b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    row[right.len()]
}

/// Mean and variance, by Welford's method.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    squares: f64,
}

impl Moments {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, sample: f64) {
        self.count += 1;
        let step = sample - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (sample - self.mean);
    }

    pub fn extend(&mut self, samples: &[f64]) {
        for sample in samples {
            self.push(*sample);
        }
    }

    pub fn variance(&self) -> Option<f64> {
        (self.count > 1).then(|| self.squares / (self.count - 1) as f64)
    }
}
