"""The examples in the pages about looking inside the compiler give the output that they show.

`python tests/test_docs.py` rewrites the outputs of their `console` blocks.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
NAMES = ("tour.md", "looking-inside.md", "python-api.md", "rust-in-python.md")
PAGES = [ROOT / "docs" / name for name in NAMES]
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
EXAMPLE = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
INCIDENTAL = re.compile(r"!\d+")  # the numbers of LLVM's metadata, which any change may move
PROGRAMS = """
python() { "$PYTHON" "$@"; }
limonite() { python -m limonite "$@"; }
"""


def output_of(command):
    result = subprocess.run(
        ["bash", "-c", PROGRAMS + command],
        cwd=ROOT / "examples",
        env={**os.environ, "PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stderr) == (0, ""), command
    return result.stdout


def examples():
    return [
        pytest.param(command, output, id=command)
        for page in PAGES
        for block in BLOCK.findall(page.read_text("utf-8"))
        for command, output in EXAMPLE.findall(block)
    ]


@pytest.mark.parametrize(("command", "shown"), examples())
def test_a_command_prints_what_the_page_shows(library, command, shown):
    assert shown, "the page shows no output"
    assert INCIDENTAL.sub("", output_of(command)) == INCIDENTAL.sub("", shown), __doc__


@pytest.mark.parametrize("page", PAGES[-2:], ids=NAMES[-2:])
def test_the_python_sessions_run_as_shown(library, page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_files_that_the_tour_names_exist():
    named = re.findall(r"`([\w/]+/\w+\.py)`", PAGES[0].read_text("utf-8"))
    assert named
    assert [name for name in named if not (ROOT / "src/limonite" / name).is_file()] == []


def rewrite_outputs():
    def with_output(example):
        return f"$ {example[1]}\n{output_of(example[1])}"

    for page in PAGES:
        text = BLOCK.sub(lambda block: EXAMPLE.sub(with_output, block[0]), page.read_text("utf-8"))
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    rewrite_outputs()
