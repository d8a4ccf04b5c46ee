"""Every error code that the compiler can report is explained, by an example that reports it.

An example is a library of edition 2021, with unstable features allowed. After `rust`, its fence may
say `bin`, `stable` or an edition, as in `edition2015`.
One that needs several files is `text`, and is not compiled.
"""

import gc
import json
import re
from pathlib import Path

import pytest

import limonite
from limonite.driver.commands.limonitec import limonitec as run_limonitec
from limonite.driver.process import run_command
from limonite.report.explain import explanation_of, explanations

PREFIXES = [f"E0{digit}" for digit in range(9)]


def test_every_code_in_the_source_is_explained():
    sources = Path(limonite.__file__).parent.rglob("*.py")
    codes = {code for path in sources for code in re.findall(r'"(E0\d{3})"', path.read_text())}
    assert len(codes) > 200
    assert sorted(code for code in codes if explanation_of(code) is None) == []


@pytest.mark.parametrize("prefix", PREFIXES)
def test_each_example_reports_its_code(prefix, library, tmp_path, monkeypatch, capsys):
    wrong = []
    for code, text in explanations(prefix).items():
        fence, example = re.search(r"```(\S+)\n(.*)```", text, re.DOTALL).groups()
        if fence == "text":
            continue
        source = tmp_path / "example.rs"
        source.write_text(example, encoding="utf-8")
        monkeypatch.setenv("RUSTC_BOOTSTRAP", "0" if "stable" in fence else "1")
        words = [
            str(source),
            f"--crate-type={'bin' if 'bin' in fence else 'lib'}",
            f"--edition={fence.partition('edition')[2] or 2021}",
            f"--emit=metadata={tmp_path / 'example.rmeta'}",
            "--error-format=json",
            "-Awarnings",
        ]
        gc.disable()  # as the command does; this halves the time
        try:
            run_command(run_limonitec, words)
        finally:
            gc.enable()
        records = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
        if code not in [record["code"]["code"] for record in records if record["code"]]:
            wrong.append(f"{code}: {[(record['code'], record['message']) for record in records]}")
    assert not wrong, "\n".join(wrong)


def test_both_commands_explain(limonite, limonitec):
    assert "```rust" in limonite("explain", "E0308").stdout
    assert limonitec("--explain", "308").stdout == explanation_of("E0308") + "\n"


@pytest.mark.parametrize("code", ["E9999", "E0001", "../E03", ""])
def test_an_unknown_code_is_an_error(limonite, code):
    result = limonite("explain", code)
    assert (result.returncode, result.stdout) == (1, "")
    assert "not an error code" in result.stderr
