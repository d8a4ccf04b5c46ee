"""Making expansions, and marking tokens with them.

Invariant: everything made here is entered in the compilation's `SharedObjects`, so a context made
now and the same context read from the store are one object.
"""

from limonite.base.ids import DefId, stable_hash
from limonite.base.sharing import SharedObjects
from limonite.base.span import ROOT, Expansion, SyntaxContext, Transparency


class ExpansionKeys:
    """Numbers the expansions made for one owner. Each `purpose` has its own sequence."""

    __slots__ = ("_count", "_seed")

    def __init__(self, owner: DefId, purpose: str) -> None:
        self._seed = stable_hash(f"{purpose} {owner.key}")
        self._count = 0

    def next(self) -> int:
        self._count += 1
        return hash((self._seed, self._count))


def register(shared: SharedObjects, expansion: Expansion) -> Expansion:
    """The compilation's one object for `expansion`."""
    known: Expansion = shared.setdefault(("expansion", expansion.key), expansion)
    return known


def apply_mark(
    shared: SharedObjects, ctxt: SyntaxContext, expansion: Expansion, transparency: Transparency
) -> SyntaxContext:
    """The context of a token that had `ctxt` in a macro's definition, once it is transcribed."""
    if transparency is not Transparency.OPAQUE:
        # A `macro_rules!` called from within a `macro` acts as if it were defined at that call,
        # so that the `macro` stays hygienic.
        caller = expansion.call_site.ctxt
        base = caller.opaque if transparency is Transparency.SEMI_OPAQUE else caller.semi_opaque
        if base is not ROOT:
            for earlier, its_transparency in ctxt.marks():
                base = _extend(shared, base, earlier, its_transparency)
            ctxt = base
    return _extend(shared, ctxt, expansion, transparency)


def _extend(
    shared: SharedObjects, parent: SyntaxContext, expansion: Expansion, transparency: Transparency
) -> SyntaxContext:
    key = hash((parent.key, expansion.key, int(transparency)))
    known: SyntaxContext | None = shared.get(key)
    if known is not None:
        return known
    opaque: SyntaxContext | None = parent.opaque
    semi_opaque: SyntaxContext | None = parent.semi_opaque
    if transparency is Transparency.OPAQUE:
        opaque = _extend_view(shared, parent, parent.opaque, expansion, transparency)
    if transparency is not Transparency.TRANSPARENT:
        semi_opaque = _extend_view(shared, parent, parent.semi_opaque, expansion, transparency)
    made = shared[key] = SyntaxContext(key, parent, expansion, transparency, opaque, semi_opaque)
    return made


def _extend_view(
    shared: SharedObjects,
    parent: SyntaxContext,
    view: SyntaxContext,
    expansion: Expansion,
    transparency: Transparency,
) -> SyntaxContext | None:
    """None when the view drops no mark, and so is the new context itself."""
    return None if view is parent else _extend(shared, view, expansion, transparency)
