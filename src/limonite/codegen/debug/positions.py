"""The file, line and column that a debugger shows for a span.

Invariant: the library's positions depend on no option and on no folder of this machine, so its code
can be cached.
"""

from __future__ import annotations

import os

from limonite.base.ids import CrateId
from limonite.base.options import DebugLevel
from limonite.base.source import LibraryFile, SourceFile
from limonite.base.span import Span
from limonite.codegen.profile import settings_of
from limonite.codegen.unit import Role, Unit
from limonite.expand.files import Inputs
from limonite.query import Db, query

# Where rustc 1.95.0 says that its library is. Rust's debugger scripts map that to a copy of it.
LIBRARY_FOLDER = "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860"


def debug_level(unit: Unit, crate: CrateId) -> DebugLevel:
    """For the code that `unit` has of `crate`."""
    if unit.role is Role.PACK:
        return DebugLevel.LIBRARY if unit.profile.describes_library else DebugLevel.NONE
    return max(unit.db.options.debuginfo, settings_of(unit.db, crate).debuginfo)


def collapsed_macros(db: Db, crate: CrateId) -> str:
    """Whose output has the line of its call, in the code of `crate`: see `shown_at`."""
    return "external" if crate in db.stored_crates else db.options.collapsed_macros


def shown_at(span: Span, crate: CrateId, collapsed: str) -> Span:
    """As with rustc, what another crate's macro wrote is by default attributed to its call."""
    chosen = span
    while (expansion := span.ctxt.expansion) is not None and expansion.name != "include":
        span = expansion.call_site
        if (macro := expansion.macro) is not None:
            if collapsed == "all" or (collapsed == "external" and macro.crate != crate):
                chosen = span
    return chosen


@query
def working_folder(db: Db) -> str:
    return db.options.remapping.apply(os.getcwd(), "debuginfo")


@query
def file_name(db: Db, file: SourceFile) -> tuple[str, str]:
    """With the folder that it is relative to, unless it is absolute."""
    if type(file) is LibraryFile:
        return file.name, LIBRARY_FOLDER
    folder = working_folder(db)
    if file in db.state(Inputs).sources:
        return db.options.remapping.apply(file.written, "debuginfo"), folder
    # Another crate's name for its file may be relative to another folder.
    is_here = os.path.join(folder, file.name) == file.path
    return file.name if is_here or not file.path else file.path, folder
