//! Command-line options, as the `test` crate asks for them.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flag,
    Single,
    Multiple,
}

#[derive(Clone)]
struct Spec {
    short: String,
    long: String,
    description: String,
    hint: String,
    kind: Kind,
}

impl Spec {
    fn is_named(&self, name: &str) -> bool {
        !name.is_empty() && (self.short == name || self.long == name)
    }

    fn spelling(&self) -> String {
        let names = match (self.short.as_str(), self.long.as_str()) {
            ("", long) => format!("    --{long}"),
            (short, "") => format!("-{short}"),
            (short, long) => format!("-{short}, --{long}"),
        };
        format!("{names} {}", self.hint)
    }
}

#[derive(Default)]
pub struct Options {
    specs: Vec<Spec>,
}

/// What is wrong with a command line.
#[derive(Debug)]
pub struct Fail(String);

impl fmt::Display for Fail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Options {
    pub fn new() -> Options {
        Options::default()
    }

    pub fn optflag(&mut self, short: &str, long: &str, description: &str) -> &mut Options {
        self.add([short, long, description, ""], Kind::Flag)
    }

    pub fn optopt(&mut self, short: &str, long: &str, about: &str, hint: &str) -> &mut Options {
        self.add([short, long, about, hint], Kind::Single)
    }

    pub fn optmulti(&mut self, short: &str, long: &str, about: &str, hint: &str) -> &mut Options {
        self.add([short, long, about, hint], Kind::Multiple)
    }

    fn add(&mut self, texts: [&str; 4], kind: Kind) -> &mut Options {
        let [short, long, description, hint] = texts.map(String::from);
        self.specs.push(Spec { short, long, description, hint, kind });
        self
    }

    pub fn parse(&self, arguments: &[String]) -> Result<Matches, Fail> {
        let mut matches = Matches { given: Vec::new(), free: Vec::new() };
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            if word == "--" {
                matches.free.extend(rest.by_ref().cloned());
            } else if let Some(long) = word.strip_prefix("--") {
                let (name, value) = match long.split_once('=') {
                    Some((name, value)) => (name, Some(value)),
                    None => (long, None),
                };
                matches.add(self.spec(name)?, name, value, &mut rest)?;
            } else if let Some(letters) = word.strip_prefix('-').filter(|text| !text.is_empty()) {
                self.parse_letters(letters, &mut matches, &mut rest)?;
            } else {
                matches.free.push(word.clone());
            }
        }
        Ok(matches)
    }

    /// In `-qZvalue`, the first option that takes a value takes the rest of the word.
    fn parse_letters(
        &self,
        letters: &str,
        into: &mut Matches,
        rest: &mut Words,
    ) -> Result<(), Fail> {
        for (start, letter) in letters.char_indices() {
            let (name, after) = letters[start..].split_at(letter.len_utf8());
            let spec = self.spec(name)?;
            if spec.kind != Kind::Flag {
                return into.add(spec, name, (!after.is_empty()).then_some(after), rest);
            }
            into.add(spec, name, None, rest)?;
        }
        Ok(())
    }

    fn spec(&self, name: &str) -> Result<&Spec, Fail> {
        let found = self.specs.iter().find(|spec| spec.is_named(name));
        found.ok_or_else(|| Fail(format!("Unrecognized option: '{name}'")))
    }

    pub fn usage(&self, brief: &str) -> String {
        let mut text = format!("{brief}\n\nOptions:\n");
        for spec in &self.specs {
            text += &format!("    {}\n", spec.spelling().trim_end());
            for line in spec.description.lines() {
                text += &format!("                        {}\n", line.trim());
            }
        }
        text
    }
}

type Words<'a> = std::slice::Iter<'a, String>;

pub struct Matches {
    given: Vec<(Spec, Option<String>)>,
    /// The words that are not options.
    pub free: Vec<String>,
}

impl Matches {
    fn add(
        &mut self,
        spec: &Spec,
        name: &str,
        attached: Option<&str>,
        rest: &mut Words,
    ) -> Result<(), Fail> {
        if spec.kind != Kind::Multiple && self.opt_present(name) {
            return Err(Fail(format!("Option '{name}' given more than once")));
        }
        let value = match (spec.kind, attached) {
            (Kind::Flag, None) => None,
            (Kind::Flag, Some(_)) => {
                return Err(Fail(format!("Option '{name}' does not take an argument")));
            }
            (_, Some(value)) => Some(value.to_string()),
            (_, None) => match rest.next() {
                Some(value) => Some(value.clone()),
                None => return Err(Fail(format!("Argument to option '{name}' missing"))),
            },
        };
        self.given.push((spec.clone(), value));
        Ok(())
    }

    pub fn opt_present(&self, name: &str) -> bool {
        self.given.iter().any(|(spec, _)| spec.is_named(name))
    }

    pub fn opt_str(&self, name: &str) -> Option<String> {
        self.opt_strs(name).into_iter().next()
    }

    pub fn opt_strs(&self, name: &str) -> Vec<String> {
        let named = self.given.iter().filter(|(spec, _)| spec.is_named(name));
        named.filter_map(|(_, value)| value.clone()).collect()
    }
}
