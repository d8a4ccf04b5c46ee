"""What checked code knows of the run-time: its functions, and the numbers that the two share.

Invariant: `support/sanitizer/` defines each function here as `__limonite_NAME`.
"""

from __future__ import annotations

from enum import IntEnum
from functools import cache

from msgspec import Struct

from limonite.codegen.builder import BYTE, POINTER, WORD, Parameter, Signature
from limonite.query import Db, declared

PREFIX = "__limonite_"
PASSED, PASSED_COUNT = f"{PREFIX}passed", 1024
CURRENT = f"{PREFIX}current"  # the innermost frame
FRAME_SIZE = 48  # its first word is the site of the statement that is running
PARENT_OFFSET = 16  # in a frame
MARK_SIZE = 4  # for each byte
LARGEST_HELD = 64  # of a value that is checked in machine values

# Shadows; see `marks.rs`.
UNINITIALISED, PLAIN, FOREIGN = range(3)


class Mode(IntEnum):
    """What a foreign call may do."""

    UNKNOWN = 1  # anything, with any address that has been exposed
    BLOCKING = 2  # wait for another thread, but use only its arguments
    QUIET = 3  # neither wait nor order threads


# A letter for each parameter, and after the colon for each result: a pointer, a word, or a flag.
# A pointer of the program is two, `wp`: its shadow and its address. `!` marks the functions that
# may make a report or note the site.
_FUNCTIONS = {
    "enter": "pppww:",
    "enter_lightly": "ppp:",
    "enter_from_c": "pppw:",
    "leave": "p:!",
    "leave_to_c": "pw:!",
    "unwind_to_c": "p:",
    "land": "p:",
    "go_outside": "ww:!",
    "tick": ":!",
    "give_way": ":!",
    "allocate": "pwpwww:wp!",
    "deallocate": "pw:!",
    "push_temporary": "pwww:wp!",
    "pop_temporary": ":!",
    "expect": "p:",
    "call_pointer": "wppw:w!",
    "aligned": "wpw:!",
    "project": "wpw:!",
    "read_plain": "wpwww:!",
    "read_pointer": "wpwwp:w!",
    "read_held": "wpwwp:ww!",
    "read_memory": "wpwwpp:!",
    "read_tag": "wpwwp:!",
    "read_bytes": "wpw:!",
    "write_plain": "wpwww:!",
    "write_scalar": "wpwwww:!",
    "write_pair": "wpwwpww:!",
    "write_memory": "wpwwwp:!",
    "decode_address": "pwp:w!",
    "decode_held": "ppww:ww!",
    "decode_memory": "pppp:!",
    "renew_held": "ppwww:ww!",
    "renew_memory": "pppw:!",
    "borrow": "pwwpww:w!",
    "borrow_elements": "pwwpww:w!",
    "measure": "pwwpww:!",
    "vtable": "pwp:!",
    "upcast": "pw:",
    "entry": "wp:w",
    "global": "pp:w",
    "constant_marks": "wpwp:",
    "thread_local": "pp:w",
    "summary": "pw:w",
    "spread": "pww:",
    "fill_marks": "pww:",
    "share": "w:",
    "share_marks": "pw:",
    "expose": "wp:",
    "with_exposed_provenance": ":w!",
    "refuse_if": "fp:!",
    "offset": "wpwww:!",
    "distance": "wpwpww:!",
    "copy": "wpwpwwwp:!",
    "fill": "wpwww:!",
    "before_atomic": "wpwww:w!",
    "after_atomic": "wpwwww:!",
    "fence": "w:",
    "either_answer": ":f",
}
_PARAMETERS = {"p": Parameter(POINTER), "w": Parameter(WORD), "f": Parameter(BYTE)}


@cache
def entry_point(name: str) -> tuple[Signature, bool]:
    """With whether it needs to know the site."""
    text = _FUNCTIONS[name]
    parameters, results = [
        tuple([_PARAMETERS[letter] for letter in letters])
        for letters in text.rstrip("!").split(":")
    ]
    return Signature(parameters, results), text.endswith("!")


class Runtime(Struct, frozen=True):
    """As the store keeps it."""

    code: bytes
    file: str = "."  # the store forgets a record once the file of that name in `packs` is gone


@declared()
def runtime_object(db: Db) -> bytes:
    """The run-time, compiled. That is a compilation of its own, so the driver provides it."""
    raise NotImplementedError
