//! Sorts the version numbers that it is given.

use semver::Version;

fn main() -> Result<(), semver::Error> {
    let words = std::env::args().skip(1);
    let mut versions = words.map(|word| word.parse()).collect::<Result<Vec<Version>, _>>()?;
    versions.sort();
    for version in versions {
        println!("{version}");
    }
    Ok(())
}
