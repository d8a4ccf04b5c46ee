"""Finding and reading source files: the crate's root, `mod name;` and `include!`.

Invariant: a file's name is the path as it was put together from the root's, which is what `file!()`
gives. A library file is named from `library/` down, so that programs hold no path of this machine.
A crate's files are read once, from the disk, whatever text other crates hold under the same names.
"""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from limonite.base.diagnostics import FatalError
from limonite.base.source import (
    LibraryFile,
    SourceFile,
    absolute,
    checksum_of,
    library_name,
    read_source,
)
from limonite.base.span import Span
from limonite.expand import errors
from limonite.expand.context import ExpandContext, ExpansionError
from limonite.expand.trees import string_value
from limonite.query import Db
from limonite.syntax import ast
from limonite.syntax.parser import parse_file


class ModuleDir(Struct, frozen=True):
    """Where the `mod name;` items of one module look for their files."""

    path: str  # what `#[path]` is relative to
    stem: str = ""  # "a" in a file `a.rs`, whose modules are in the folder `a`
    is_block: bool = False  # within a block, only `#[path]` can name a file
    open_files: tuple[str, ...] = ()  # real paths, from the root down, to catch a cycle

    def in_block(self) -> ModuleDir:
        return self if self.is_block else ModuleDir(self.path, "", True, self.open_files)


NO_DIRECTORY = ModuleDir("", is_block=True)


class Inputs:
    """What the local crate was read from. Get it from `db.state`."""

    def __init__(self, db: Db) -> None:
        self.sources: list[SourceFile] = []
        self.by_path: dict[str, SourceFile] = {}  # the same, by each one's `written`
        self.other_files: dict[str, bytes] = {}  # each with its contents
        self.variables: dict[str, str | None] = {}
        self.repeated: set[SourceFile] = set()  # those that stand in several places of the crate
        self.inclusions: list[Span] = []  # the calls of `include!`
        self.positions: list[Span] = []  # those whose line or column went into the crate
        self.has_read_offsets = False  # a macro has asked for a span's bytes in its file

    def paths(self) -> list[str]:
        return [*[each.path for each in self.sources], *self.other_files]

    def add(self, file: SourceFile) -> SourceFile:
        self.sources.append(file)
        self.by_path[file.written] = file
        return file

    def read_bytes(self, path: str) -> bytes:
        """Raises `OSError` or `ValueError`."""
        if path not in self.other_files:
            with open(path, "rb") as file:
                self.other_files[path] = file.read()
        return self.other_files[path]

    def read_position(self, span: Span) -> tuple[int, int]:
        self.positions.append(span.start())
        return span.file.position(span.lo)

    def read_variable(self, name: str) -> str | None:
        value = self.variables[name] = os.environ.get(name)
        return value


def load_root(cx: ExpandContext, root: Path | SourceFile) -> tuple[ast.File, ModuleDir]:
    """`root` is a `SourceFile` if it has been read already, as standard input has."""
    try:
        file = root if isinstance(root, SourceFile) else open_source(cx, str(root), None)
    except ExpansionError as failure:
        assert failure.diagnostic is not None
        raise cx.db.sink.fatal(failure.diagnostic) from None
    if file is root and not cx.library:
        cx.db.state(Inputs).add(file)
    directory = ModuleDir(beside(cx, file, ""), open_files=(os.path.realpath(file.path),))
    return parse_file(cx.parse, file), directory


def open_source(cx: ExpandContext, path: str, span: Span | None) -> SourceFile:
    inputs = cx.db.state(Inputs)
    known = inputs.by_path.get(path)
    if known is not None and known.path:
        inputs.repeated.add(known)
        return known
    try:
        text = read_source(path)
    except (OSError, ValueError) as cause:
        raise ExpansionError(errors.unreadable(span, path, cause)) from None
    if not cx.library:
        name = cx.db.options.remapping.apply(path, "macro")
        return inputs.add(SourceFile(path, absolute(path), text, name))
    name = library_name(path)
    file: SourceFile = cx.db.shared.share(name, LibraryFile, name, checksum_of(text), text)
    return file


def beside(cx: ExpandContext, file: SourceFile, relative: str) -> str:
    """The path that `relative` means when it is written in `file`."""
    return os.path.join(os.path.dirname(file.path if cx.library else file.written), relative)


def enter_module(cx: ExpandContext, module: ast.Mod, outer: ModuleDir) -> ModuleDir:
    """The directory of `module`'s own items. For `mod name;`, this fills them in from its file.

    The file's inner attributes are added to the module's, which then need configuring again.
    """
    if cx.included:
        outer = _directory_of_include(cx, module, outer)
    explicit = _path_attribute(cx, module)
    if module.inline:
        if explicit is not None:
            return ModuleDir(os.path.join(outer.path, explicit), open_files=outer.open_files)
        path = os.path.join(outer.path, outer.stem, module.ident.name)
        return ModuleDir(path, "", outer.is_block, outer.open_files)
    try:
        return _load_module(cx, module, outer, explicit)
    except ExpansionError as failure:
        if failure.diagnostic is not None:
            cx.emit(failure.diagnostic)
        # Every path into the module would fail in turn, and hide this error among its echoes.
        raise FatalError from None


def _directory_of_include(cx: ExpandContext, module: ast.Mod, outer: ModuleDir) -> ModuleDir:
    """The modules at the top of an included file are looked for beside that file."""
    file = module.span.source_call_site().file
    if file not in cx.included or os.path.realpath(file.path) in outer.open_files:
        return outer
    open_files = (*outer.open_files, os.path.realpath(file.path))
    return ModuleDir(beside(cx, file, ""), open_files=open_files)


def _path_attribute(cx: ExpandContext, module: ast.Mod) -> str | None:
    for attribute in module.attrs:
        if attribute.name == "path":
            args = attribute.args
            value = string_value(args[1]) if len(args) == 2 and args[0].text == "=" else None
            if value is None:
                raise cx.db.sink.fatal(errors.malformed(attribute, '#[path = "file"]'))
            return value
    return None


def _load_module(
    cx: ExpandContext, module: ast.Mod, outer: ModuleDir, explicit: str | None
) -> ModuleDir:
    if explicit is not None:
        path, stem = os.path.join(outer.path, explicit), ""
    else:
        path, stem = _find_file(module, outer)
    real_path = os.path.realpath(path) if "\0" not in path else path
    if real_path in outer.open_files:
        raise ExpansionError(errors.circular_modules(module.span, path))
    if real_path in cx.db.options.stand_ins:
        path, stem = cx.db.options.stand_ins[real_path], ""
    file = parse_file(cx.parse, open_source(cx, path, module.span))
    module.attrs += file.attrs
    module.items = file.items
    return ModuleDir(os.path.dirname(path), stem, open_files=(*outer.open_files, real_path))


def _find_file(module: ast.Mod, outer: ModuleDir) -> tuple[str, str]:
    name = module.ident.name
    if outer.is_block:
        raise ExpansionError(errors.module_in_block(module.span))
    if not name.isascii():
        raise ExpansionError(errors.non_ascii_module(module.ident))
    base = os.path.join(outer.path, outer.stem, name)
    flat, nested = f"{base}.rs", os.path.join(base, "mod.rs")
    has_flat, has_nested = os.path.exists(flat), os.path.exists(nested)
    if has_flat and has_nested:
        raise ExpansionError(errors.two_module_files(module.span, name, flat, nested))
    if not has_flat and not has_nested:
        raise ExpansionError(errors.no_module_file(module.span, name, flat, nested))
    return (flat, name) if has_flat else (nested, "")
