fn lengths(words: &[&str]) -> Vec<u8> {
    words
        .iter()
        .map(|word| word.len())
        .filter(|length| *length > 0)
        .collect()
}

fn total(numbers: &[u32]) -> u32 {
    numbers.iter().map(|number| { number * 2; }).sum::<u32>()
}

fn copies(names: &[String]) -> Vec<String> {
    names.iter().rev().collect()
}

fn main() {}
