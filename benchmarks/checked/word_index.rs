// An inverted index: splitting and lower-casing text, `String` keys, B-trees and their ranges.
use std::collections::{BTreeMap, BTreeSet};

fn main() {
    let syllables = ["Li", "mo", "ni", "te", "Ga", "le", "na", "py", "ri", "ör"];
    let mut seed = 7_u32;
    let mut next = move || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) as usize
    };
    let mut text = String::new();
    for word in 1..=12_000 {
        (0..2 + next() % 2).for_each(|_| text.push_str(syllables[next() % syllables.len()]));
        text.push_str(if word % 9 == 0 { ".\n" } else { " " });
    }
    let mut index: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (number, line) in text.lines().enumerate() {
        for word in line.trim_end_matches('.').split_whitespace() {
            index.entry(word.to_lowercase()).or_default().insert(number);
        }
    }
    let some = index.range("ga".to_string().."mo".to_string());
    let listing: Vec<_> = some.map(|(word, lines)| format!("{word}:{}", lines.len())).collect();
    println!("{} {}", index.len(), listing.join(",").replace("ni", "").chars().count());
}
