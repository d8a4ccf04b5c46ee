"""Dividing a large module's text into parts that can be optimised side by side.

The cuts run only between functions that are too large to be worth inlining. Each part has its own
copy of the small functions and the constants that it reaches, so it is optimised nearly as well.

Invariant: the parts depend on the text alone, and not on the machine, and each static is in one.
"""

from __future__ import annotations

import re
from zlib import crc32

from msgspec import Struct

_NAME = r'@(?:"[^"\n]*"|[-\w$.]+)'
_DEFINITION = re.compile(
    rf"^(?:define [^@\n]*({_NAME}).*?\n\}}|({_NAME}) = (?!external |extern_weak )[^\n]*)\n",
    re.MULTILINE | re.DOTALL,
)
_REFERENCE = re.compile(rf'c"[^"\n]*"|({_NAME})')
_HEADER = re.compile(r"define \w+(.*\) unnamed_addr #\d+)")
_THREAD_LOCAL = re.compile(r"\w+( thread_local\S*)?")
_QUALIFIERS_LENGTH = 40
_COPIED_DATA = ("private unnamed_addr constant", "linkonce_odr")
_ASSEMBLY = re.compile(r"^module asm .*\n", re.MULTILINE)
_INLINE_GROUP = re.compile(r"\nattributes (#\d+) = .*\b(alwaysinline|inlinehint)\b")
_DECLARATION = re.compile(rf"^(?:declare [^@\n]*({_NAME})\(|({_NAME}) = ).*\n", re.MULTILINE)

# In lines, with what is inlined into it: the size from which a function is a place to cut.
_LARGE = {"": 600, "inlinehint": 3000, "alwaysinline": 1 << 62}
# How many parts, from what size. A smaller part would not repay starting a process.
_PART_COUNTS = ((4, 80_000), (2, 12_000), (1, 0))
_SMALL_TEXT = 4000  # lines: not worth measuring
# For `is_for_edits`: the size from which that matters, and the mean size of a part then.
_WORTH_KEEPING, _KEPT_PART = 200_000, 20_000


class _Definition(Struct, eq=False):
    name: str
    text: str
    uses: list[_Definition] = []  # once for each mention
    size: int | None = None
    is_cut: bool = False  # it is in one part only

    @property
    def qualifiers(self) -> str:
        """What follows `define`, or the name of data. It starts with the linkage."""
        start = len(self.name) + len(" = ") if self.text[0] == "@" else len("define ")
        return self.text[start : start + _QUALIFIERS_LENGTH]

    @property
    def linkage(self) -> str:
        return self.qualifiers.partition(" ")[0]

    @property
    def is_local(self) -> bool:
        return self.linkage in ("internal", "private", "linkonce_odr")


def divide(text: str, is_for_edits: bool = False) -> list[str]:
    """`is_for_edits`: into more parts, most of which an edit to the program leaves as they are."""
    if text.count("\n") < _SMALL_TEXT:
        return [text]
    definitions = _read_definitions(text)
    rest = _DEFINITION.sub("", text)
    cuts = _find_cuts(definitions, dict(_INLINE_GROUP.findall(rest)))
    is_for_edits = is_for_edits and sum([each.size or 0 for each in cuts]) >= _WORTH_KEEPING
    groups = _group_by_names(cuts) if is_for_edits else _group(cuts)
    if len(groups) == 1:
        return [text]
    reached = [_reach(group) for group in groups]
    foreign = [part.keys() - group for group, part in zip(groups, reached)]
    shared = {each for part in foreign for each in part if each.is_cut}
    declarations = {}
    if is_for_edits:
        declarations = {each[1] or each[2]: each[0] for each in _DECLARATION.finditer(rest)}
        rest = re.sub("\n+", "\n", _DECLARATION.sub("", rest))
    parts: list[str] = []
    for group, part in zip(groups, reached):
        own = set(group)
        listed = list(part) if is_for_edits else [each for each in definitions if each in part]
        code = "".join(
            [_share(each, each in own) if each in shared else each.text for each in listed]
        )
        if is_for_edits:
            code = _on_its_own(code, listed, declarations)
        parts.append((_ASSEMBLY.sub("", rest) if parts else rest) + "\n" + code)
    return parts


def _on_its_own(code: str, listed: list[_Definition], declarations: dict[str, str]) -> str:
    """With only the declarations that it needs, and its own numbers for its private constants."""
    private = [each.name for each in listed if not each.is_cut and each.linkage == "private"]
    names = {name: f"@const.own.{number}" for number, name in enumerate(private)}
    needed = [declarations.get(name, "") for name in dict.fromkeys(_REFERENCE.findall(code))]
    return _REFERENCE.sub(lambda each: names.get(each[0], each[0]), code) + "".join(needed)


def _read_definitions(text: str) -> list[_Definition]:
    found = [_Definition(match[1] or match[2], match[0]) for match in _DEFINITION.finditer(text)]
    by_name = {each.name: each for each in found}
    for each in found:
        names = _REFERENCE.findall(each.text)[1:]
        each.uses = [by_name[name] for name in names if name in by_name]
    return found


def _find_cuts(definitions: list[_Definition], hints: dict[str, str]) -> list[_Definition]:
    """Each after those that it uses, so that neighbours belong together."""
    cuts: list[_Definition] = []
    pending = [(each, False) for each in definitions if not each.is_local]
    while pending:
        current, is_finished = pending.pop()
        if is_finished:
            _measure(current, hints)
            cuts += [current] if current.is_cut else []
        elif current.size is None:
            current.size = 0  # which is what a recursive call adds
            pending += [(current, True), *[(each, False) for each in current.uses]]
    return cuts


def _measure(definition: _Definition, hints: dict[str, str]) -> None:
    copied = [each.size or 0 for each in definition.uses if not each.is_cut]
    definition.size = definition.text.count("\n") + sum(copied)
    if (header := _HEADER.match(definition.text)) is None:
        definition.is_cut = not definition.qualifiers.startswith(_COPIED_DATA)
    else:
        hint = hints.get(header[1].rpartition(" ")[2], "")
        definition.is_cut = not definition.is_local or definition.size >= _LARGE[hint]


def _group(cuts: list[_Definition]) -> list[list[_Definition]]:
    """Runs of about the same size."""
    total = sum([each.size or 0 for each in cuts])
    count = next(count for count, least in _PART_COUNTS if total >= least)
    groups: list[list[_Definition]] = [[] for _ in range(count)]
    before = 0
    for each in cuts:
        size = each.size or 0
        groups[(before + size // 2) * count // (total + 1)].append(each)
        before += size
    return [group for group in groups if group]


def _group_by_names(cuts: list[_Definition]) -> list[list[_Definition]]:
    """Runs that end where a function's name and size say, whatever has come before it."""
    groups: list[list[_Definition]] = [[]]
    for each in cuts:
        groups[-1].append(each)
        if crc32(each.name.encode()) % _KEPT_PART < (each.size or 0):
            groups.append([])
    return [group for group in groups if group]


def _reach(group: list[_Definition]) -> dict[_Definition, None]:
    """What a part must define or declare, in an order that nothing else has a say in."""
    found, pending = dict.fromkeys(group), list(group)
    while pending:
        for each in pending.pop().uses:
            if each not in found:
                found[each] = None
                pending += [] if each.is_cut else [each]
    return found


def _share(definition: _Definition, is_own: bool) -> str:
    """The text of what several parts use: its definition in one, and a declaration in the rest."""
    text, linkage = definition.text, definition.linkage
    if is_own:
        return text.replace(f" {linkage} ", " hidden ", 1) if definition.is_local else text
    visibility = "dso_local" if linkage == "dso_local" else "hidden"
    if (header := _HEADER.match(text)) is not None:
        return f"declare {visibility}{header[1]}\n"
    storage = _THREAD_LOCAL.findall(definition.qualifiers)[0]
    return f"{definition.name} = external {visibility}{storage} global [0 x i8]\n"
