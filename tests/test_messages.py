"""Each file in tests/messages is checked, and must be reported exactly as its `.stderr` shows.

`python tests/test_messages.py` rewrites those files; read the difference before you commit it.
"""

import re
from pathlib import Path

import pytest
from conftest import run_command

FILES = sorted((Path(__file__).parent / "messages").glob("*.rs"))
LIBRARY_FOLDER = re.compile(r"\S*/library/")


def messages_for(path):
    result = run_command("limonite", ["check", path.name, "--color=never"], cwd=path.parent)
    assert result.returncode in (0, 1), result.stderr
    return LIBRARY_FOLDER.sub("library/", result.stderr)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_messages(path, library):
    assert messages_for(path) == path.with_suffix(".stderr").read_text("utf-8"), __doc__


if __name__ == "__main__":
    run_command("limonite", ["sysroot"])
    for each in FILES:
        each.with_suffix(".stderr").write_text(messages_for(each), "utf-8")
