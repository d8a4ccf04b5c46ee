"""Telling a command about a project from one about a single file.

Invariant: a command that names a file other than Cargo.toml is about that file, as it always was.
"""

import os

PROJECT_COMMANDS = ("run", "build", "check", "test", "interpret", "show", "explore")
ONLY_FOR_PROJECTS = ("clean", "update")

# A project's flags whose value may well be the name of a file.
_FLAGS_WITH_VALUES = (
    "-o", "-p", "-F", "--bench", "--bin", "--config", "--example", "--exclude", "--features",
    "--goal", "--item", "--manifest-path", "--package", "--profile",
)  # fmt: skip


def means_project(words: list[str]) -> bool:
    if not words or words[0] not in PROJECT_COMMANDS:
        return bool(words) and words[0] in ONLY_FOR_PROJECTS
    own = words[: words.index("--")] if "--" in words else words
    own = own[1:] if own[0] == "show" else own  # whose first operand is the stage
    operands = [
        word
        for before, word in zip(own, own[1:])
        if before not in _FLAGS_WITH_VALUES and (word == "-" or not word.startswith("-"))
    ]
    if "--manifest-path" in [word.partition("=")[0] for word in own]:
        return True
    if any(map(_is_source, operands)):
        return False
    if not operands and {"-h", "--help"}.isdisjoint(own):
        return True
    return any(map(_is_project, operands)) or _is_within_project()


def _is_source(word: str) -> bool:
    if os.path.isdir(word) or os.path.basename(word) == "Cargo.toml":
        return False
    return word == "-" or word.endswith(".rs") or os.path.exists(word)


def _is_project(word: str) -> bool:
    return os.path.basename(word) == "Cargo.toml" or os.path.isfile(f"{word}/Cargo.toml")


def _is_within_project() -> bool:
    folder = os.getcwd()
    while not _is_project(folder) and folder != "/":
        folder = os.path.dirname(folder)
    return _is_project(folder)
