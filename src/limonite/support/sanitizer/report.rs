//! Reports, in the interpreter's form: the user's line, the memory's history, and the calls.

use alloc::{format, string::String, vec::Vec};
use core::fmt::{Arguments, Write};

use crate::blocks::Block;
use crate::c;
use crate::frames::{self, Frame};
use crate::records::{Place, Site};

const MOST_FRAMES: usize = 40;
const FAILURE: i32 = 1;

#[must_use]
pub struct Fault {
    title: String,
    history: Vec<(String, Site)>,
    block: Option<Block>,
}

/// A `Fault` for undefined behaviour, from the arguments of `format!`.
#[macro_export]
macro_rules! undefined {
    ($($message:tt)*) => {
        $crate::report::Fault::new("Undefined Behavior", format_args!($($message)*))
    };
}

impl Fault {
    #[cold]
    #[inline(never)]
    pub fn new(heading: &str, message: Arguments) -> Fault {
        Fault { title: format!("{heading}: {message}"), history: Vec::new(), block: None }
    }

    pub fn abort(message: Arguments) -> Fault {
        Fault::new("abnormal termination", message)
    }

    #[inline(never)]
    pub fn after(mut self, event: &str, site: Site) -> Fault {
        self.history.push((event.into(), site));
        self
    }

    pub fn about(mut self, block: Block) -> Fault {
        self.block = Some(block);
        self
    }

    /// Ends the process.
    #[inline(never)]
    pub fn raise(mut self) -> ! {
        if let Some(block) = self.block {
            self = self.after("the memory was allocated here", block.born);
            self = self.after("and freed here", block.died);
        }
        self.history.retain(|(_, site)| *site != Site::NONE);
        let mut calls: Vec<&Frame> = frames::calls().collect();
        // What lies beyond the user's outermost function is only the library starting it.
        if let Some(outermost) = calls.iter().rposition(|frame| frame.is_users()) {
            calls.truncate(outermost + 1);
        }
        let site = frames::site().or(calls.first().map_or(Site::NONE, |it| Site::of(it.site)));
        let gutter = self.history.iter().map(|(_, at)| gutter(*at)).fold(gutter(site), usize::max);
        let mut text = format!("error: {}\n", self.title);
        draw(&mut text, site, gutter, "");
        for (event, site) in &self.history {
            let _ = writeln!(text, "{:gutter$} |\nnote: {event}", "");
            draw(&mut text, *site, gutter, "");
        }
        if !calls.is_empty() {
            list_calls(&mut text, &calls, gutter);
        }
        print(&text);
        fail(1)
    }
}

fn list_calls(text: &mut String, calls: &[&Frame], gutter: usize) {
    let _ = writeln!(text, "{0:gutter$} |\n{0:gutter$} = note: the calls, innermost first:", "");
    let indent = gutter + " = note:   ".len();
    for frame in calls.iter().take(MOST_FRAMES) {
        let place = spell(&frame.site.place);
        let _ = writeln!(text, "{:indent$}{} at {place}", "", frame.function.name.as_str());
    }
    if calls.len() > MOST_FRAMES {
        let _ = writeln!(text, "{:indent$}and {} more", "", calls.len() - MOST_FRAMES);
    }
}

fn spell(place: &Place) -> String {
    format!("{}:{}:{}", place.file.as_str(), place.line, place.column)
}

/// The width of the line's number.
fn gutter(site: Site) -> usize {
    let line =
        site.get().and_then(|site| site.excerpt.get()).map_or(1, |excerpt| excerpt.place.line);
    line.max(1).ilog10() as usize + 1
}

fn draw(text: &mut String, site: Site, gutter: usize, label: &str) {
    let Some(site) = site.get() else { return };
    let excerpt = site.excerpt.get();
    let place = excerpt.map_or(&site.place, |excerpt| &excerpt.place);
    let _ = writeln!(text, "{:gutter$}--> {}", "", spell(place));
    if let Some(excerpt) = excerpt {
        let (indent, width) = (excerpt.indent as usize, excerpt.width as usize);
        let _ = writeln!(text, "{:gutter$} |", "");
        let _ = writeln!(text, "{:gutter$} | {}", place.line, excerpt.text.as_str());
        let _ = writeln!(text, "{0:gutter$} | {0:indent$}{0:^<width$}{label}", "");
    }
}

/// One of several errors that are found at the end of the program.
pub fn print_error(message: Arguments, site: Site, label: &str, help: &str) {
    let (mut text, gutter) = (format!("error: {message}\n"), gutter(site));
    draw(&mut text, site, gutter, label);
    if site != Site::NONE {
        let _ = writeln!(text, "{:gutter$} |", "");
    }
    let _ = writeln!(text, "{:gutter$} = help: {help}", "");
    print(&text);
}

fn print(paragraph: &str) {
    let text = format!("{paragraph}\n");
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        match unsafe { c::write(2, rest.as_ptr() as usize, rest.len()) } {
            written @ 1.. => rest = &rest[written as usize..],
            _ if c::errno() == c::EINTR => {}
            _ => break,
        }
    }
}

pub fn fail(errors: usize) -> ! {
    let plural = if errors == 1 { "" } else { "s" };
    print(&format!("error: aborting due to {errors} previous error{plural}\n"));
    c::_exit(FAILURE)
}

pub fn bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}
