"""Reading a crate's root file, and the attributes in it that the driver needs before expansion."""

import re
import sys

from limonite.base.diagnostics import DiagnosticSink, FatalError
from limonite.base.source import SourceFile, absolute, read_source
from limonite.driver.options.flags import UsageError

STDIN_NAME = "<anon>"

_MENTION = re.compile(r"crate_name|crate_type|no_core")


def read_root(argument: str) -> SourceFile:
    """`-` is standard input."""
    try:
        if argument == "-":
            text = sys.stdin.buffer.read().decode("utf-8-sig").replace("\r\n", "\n")
            return SourceFile(STDIN_NAME, "", text)
        return SourceFile(argument, absolute(argument), read_source(argument))
    except OSError as failure:
        raise UsageError(f"cannot read `{argument}`: {failure.strerror}") from failure
    except UnicodeDecodeError as failure:
        line = failure.object.count(b"\n", 0, failure.start) + 1
        raise UsageError(f"cannot read `{argument}`: line {line} is not valid UTF-8") from failure


def root_attributes(root: SourceFile, edition: int) -> dict[str, str]:
    """The leading `#![name]` and `#![name = "value"]` attributes; mistakes are left to the parser.

    Empty unless one of them could be `crate_name`, `crate_type` or `no_core`.
    """
    if not _MENTION.search(root.text):
        return {}
    from limonite.resolve.attributes.forms import CRATE_TYPES
    from limonite.syntax.lexer import tokenize
    from limonite.syntax.tokens import DOC, Group

    try:
        trees = [tree for tree in tokenize(root, edition, DiagnosticSink()) if tree.kind != DOC]
    except FatalError:
        return {}
    found: dict[str, str] = {}
    for pound, bang, body in zip(trees[::3], trees[1::3], trees[2::3]):
        if pound.text != "#" or bang.text != "!" or not isinstance(body, Group):
            break
        match [tree.text for tree in body.trees]:
            case ["no_core" as name]:
                found.setdefault(name, "")
            case [name, "=", literal] if literal.count('"') == 2:
                value = literal.split('"')[1]
                is_valid = (
                    value in CRATE_TYPES if name == "crate_type" else re.fullmatch(r"\w+", value)
                )
                if not is_valid or value == "sdylib":  # the check of attributes refuses it
                    continue
                if name == "crate_type" and found.get(name):
                    found[name] += f",{value}"
                found.setdefault(name, value)
    return found
