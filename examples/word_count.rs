//! Prints the commonest words of the files named on the command line, or of its own source.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut texts = env::args().skip(1).map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
    if texts.is_empty() {
        texts.push(include_str!("word_count.rs").to_owned());
    }

    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in texts.iter().flat_map(|text| text.split(|c: char| !c.is_alphabetic())) {
        if !word.is_empty() {
            *counts.entry(word.to_lowercase()).or_default() += 1;
        }
    }

    let mut ranking: Vec<_> = counts.iter().collect();
    ranking.sort_by_key(|&(word, count)| (Reverse(count), word));
    for (word, count) in ranking.into_iter().take(10) {
        println!("{count:>5} {word}");
    }
    Ok(())
}
