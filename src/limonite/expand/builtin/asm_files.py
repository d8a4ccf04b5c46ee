"""The files that assembly names in `.incbin` and `.include`.

A library's code is assembled only with the final program, perhaps much later and in another folder.
So the files are read now, as inputs of the crate, and take the place of their directives.

Invariant: a directive that is not plain, or whose file cannot be read, is left for the assembler.
"""

import re

from limonite.expand.files import Inputs

_NUMBER = r"0x[0-9a-f]+|[1-9][0-9]*|0"
_DIRECTIVE = re.compile(
    rf"""
    "(?:[^"\\\n]|\\.)*" | \#[^\n]* | //[^\n]* | /\*[\s\S]*?\*/  # which hold no directive
    | (?<![\w.$]) \.(?P<name>incbin|include) [ \t]* "(?P<path>[^"\\\n]+)"
      (?: [ \t]*,[ \t]* (?P<skip>{_NUMBER})? (?: [ \t]*,[ \t]* (?P<count>{_NUMBER}) )? )?
      (?<!,) (?= [ \t]* (?: [;\#\n] | /[/*] | \Z ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def with_files(inputs: Inputs, assembly: str, open_files: tuple[str, ...] = ()) -> str:
    """As for the assembler, a path is relative to the working folder."""

    def contents(found: re.Match[str]) -> str:
        path = found["path"]
        if path is None or path in open_files:
            return found[0]
        try:
            data = inputs.read_bytes(path)
            if found["name"].lower() == "include":
                return f"\n{with_files(inputs, data.decode(), (*open_files, path))}\n"
        except (OSError, ValueError):
            return found[0]
        skip = int(found["skip"] or "0", 0)
        if skip > len(data):
            return found[0]
        data = data[skip:][: int(found["count"], 0)] if found["count"] else data[skip:]
        return f".byte {','.join(map(str, data))}" if data else ""

    return _DIRECTIVE.sub(contents, assembly)
