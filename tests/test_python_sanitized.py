"""Rust in Python: `sanitize=True` reports what is undefined, and nothing of Python's own memory."""

import subprocess
import sys

import pytest

import limonite

pytestmark = pytest.mark.usefixtures("library")

SOURCE = """pub fn stale() -> u8 {
    let first = vec![1].as_ptr();
    unsafe { first.read() }
}

pub fn pick(values: &[u8], at: usize) -> u8 {
    unsafe { *values.get_unchecked(at) }
}

pub fn each(values: &mut [u8], f: impl Fn(u8) -> u8 + Sync) {
    std::thread::scope(|scope| {
        for value in values {
            scope.spawn(|| *value = f(*value));
        }
    })
}

pub fn endless(depth: u64) -> u64 {
    endless(depth + 1) + 1
}

pub struct Notes(pub Vec<String>);

impl Notes {
    pub fn add(&mut self, note: &str) {
        self.0.push(note.into())
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(String::len)
    }
}
"""


def run(load, code):
    command = [sys.executable, "-c", f"import limonite; m = limonite.{load}\n{code}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def test_sound_code_runs_as_it_does_unchecked():
    m = limonite.load_source(SOURCE, sanitize=True)
    values, notes = bytearray(b"abc"), m.Notes(["tin"])
    m.each(values, lambda value: value + 1)
    notes.add("lead")
    assert (values, m.pick(values, 2), list(notes.lengths())) == (b"bcd", ord("d"), [3, 4])
    with pytest.raises(limonite.Panic, match="too deep"):
        m.endless(0)


def test_undefined_behaviour_is_reported_at_its_line(tmp_path):
    (path := tmp_path / "ore.rs").write_text(SOURCE)
    for load, code, words, place in (
        (f"load_source({SOURCE!r}, sanitize=True)", "m.stale()", "has been freed", "<rust>:3:"),
        (f"load({str(path)!r}, sanitize=True)", "m.pick(b'abc', 3)", "", "ore.rs:7:"),
    ):
        ended = run(load, f"{code}; print('went on')")
        assert (ended.returncode, ended.stdout) == (1, "")
        title, line, *_ = ended.stderr.split("\n")
        assert title.startswith("error: Undefined Behavior") and words in title and place in line
