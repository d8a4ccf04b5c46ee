"""What each error code means, read from `explanations/`.

Invariant: a code's section is headed `## CODE`, and is in the file named by its first three
characters. Its example is a fenced block that fails with that code; a test compiles each one.
"""

import re
from importlib.resources import files


def explanations(prefix: str) -> dict[str, str]:
    """Those of the codes that begin with `prefix`, such as "E03"."""
    file = files("limonite.report") / "explanations" / f"{prefix}.md"
    text = file.read_text(encoding="utf-8") if file.is_file() else ""
    sections = re.split(r"^## (E\d{4})\n", text, flags=re.MULTILINE)[1:]
    return {code: body.strip() for code, body in zip(sections[::2], sections[1::2])}


def explanation_of(written: str) -> str | None:
    """As with rustc, the `E` and leading zeros may be left out."""
    number = re.fullmatch(r"[Ee]?([0-9]{1,4})", written)
    if number is None:
        return None
    code = f"E{int(number[1]):04}"
    return explanations(code[:3]).get(code)
