"""What the expansion loop asks of this package.

    cx = ExpandContext(db, edition, library)          # one for each crate being read

    # Conditional compilation and files
    load_root(cx, path) -> (ast.File, ModuleDir)      # raises FatalError if it cannot be read
    configure(cx, attrs) -> bool                      # in place; False means "drop the node"
    enter_module(cx, mod, directory) -> ModuleDir     # loads `mod name;`; configure it again

    # Macros
    define_macro(cx, item, def_id, module) -> Macro   # picklable
    new_expansion(cx, macro, key, call_site) -> Expansion
    expand_call(cx, macro, call, position, expansion, host) -> node, or list of nodes
    error_fragment(position, span) -> node, or list of nodes
    add_semicolon(stmts, span)                        # for the statements of `m!(..);`
    expand_attribute(cx, macro, attribute, item, expansion, position) -> list[ast.Item]
    derive_paths(cx, attribute, item) -> list[ast.Path]    # where `macro.is_derive_attribute`
    expand_derive(cx, macro, item, expansion, is_const, with_copy) -> list[ast.Item]

Invariant: nothing here resolves a name. Each function reports its own errors and returns something
usable. One call expands one level: what it returns may hold further macro calls and `cfg`s.

The caller checks the recursion limit and `macro.kind`, and takes a macro's attribute off the item
before `expand_attribute`. It resolves a lone macro name as `$crate::name` if the name's expansion
has `local_inner_macros`. Built-in macros name the library through a semi-opaque `$crate`.
"""

from limonite.expand.cfg import configure
from limonite.expand.context import ExpandContext, Host, Output, Position
from limonite.expand.files import ModuleDir, enter_module, load_root
from limonite.expand.invoke import (
    add_semicolon,
    derive_paths,
    error_fragment,
    expand_attribute,
    expand_call,
    expand_derive,
)
from limonite.expand.macros import Macro, MacroKind, define_macro, new_expansion

__all__ = [
    "ExpandContext", "Output", "Host", "Macro", "MacroKind", "ModuleDir", "Position",
    "add_semicolon", "configure", "define_macro", "derive_paths", "enter_module", "error_fragment",
    "expand_attribute", "expand_call", "expand_derive", "load_root", "new_expansion",
]  # fmt: skip
