"""The state of lowering one function, and the values that it handles.

Invariant: a value that fits one or two machine values is always held in them; an operand of any
other kind only says where it is, and must be consumed before that memory changes.
"""

from __future__ import annotations

from typing import Protocol

from msgspec import Struct

from limonite.base.span import Span
from limonite.codegen.abi import Convention
from limonite.codegen.builder import UNDEFINED, Builder, Label, Landing, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower.analysis import Analysis
from limonite.codegen.profile import settings_of
from limonite.codegen.unit import Unit
from limonite.mir import nodes as mir
from limonite.traits.api import monomorphize
from limonite.ty.instance import Instance
from limonite.ty.predicates import MONO_ENV
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_FREE_REGION, HAS_PARAM
from limonite.ty.types import Ty

NOT_FINAL = HAS_PARAM | HAS_ALIAS | HAS_FREE_REGION

# What lowering a terminator returns when no block is to follow on in the same machine block.
ENDED: mir.BlockId = -1


class Operand(Struct, gc=False):
    """Of the kind MEMORY, `first` is its address and `second` its metadata, if it is unsized."""

    form: Form
    first: Value = UNDEFINED
    second: Value = UNDEFINED
    align: int = 1


class Place(Struct, gc=False):
    form: Form
    address: Value
    align: int
    metadata: Value = UNDEFINED


class Abandoned(Exception):
    """The function cannot be lowered, and an error has said why."""


class Substitution(dict[Ty, Form]):
    """The form of each type of a body, in one of its instances."""

    def __init__(self, unit: Unit, instance: Instance) -> None:
        super().__init__()
        self._forms = unit.forms
        self.args = instance.args

    def __missing__(self, ty: Ty) -> Form:
        form = self[ty] = self._forms[self.apply(ty) if ty.flags & NOT_FINAL else ty]
        return form

    def apply(self, term: Sort) -> Sort:
        return monomorphize(self._forms.db, MONO_ENV, term, self.args)


class Describer(Protocol):
    """Tells debuggers of one function; see `lines`."""

    def begin(self) -> None: ...  # once the arguments are bound
    def locate(self, span: Span) -> None: ...  # of the instructions that follow
    def finish(self) -> None: ...


class FunctionContext:
    __slots__ = (
        "analysis", "b", "body", "caller_location", "convention", "db", "debug", "features",
        "form_of", "forms", "has_debug_checks", "idle_cleanups", "labels", "optimised", "slots",
        "span", "terminations", "unit",
    )  # fmt: skip

    def __init__(
        self,
        unit: Unit,
        body: mir.Body,
        analysis: Analysis,
        form_of: Substitution,
        convention: Convention,
        builder: Builder,
    ) -> None:
        self.unit = unit
        self.db = unit.db
        self.forms = unit.forms
        self.optimised = unit.profile.opt_level > 0
        self.body = body
        self.analysis = analysis
        self.form_of = form_of
        self.convention = convention
        self.b = builder
        # Each local's value, or its memory; None until it is first mentioned.
        self.slots: list[Operand | Place | None] = [None] * len(body.locals)
        self.labels: dict[mir.BlockId, Label] = {}  # of the blocks that something jumps to
        self.idle_cleanups: dict[mir.BlockId, bool] = {}
        self.terminations: dict[mir.Unwind, tuple[Label, Landing]] = {}
        self.caller_location: Value | None = None  # the hidden argument of `#[track_caller]`
        self.span: Span = body.span  # of the statement or terminator in hand
        self.debug: Describer | None = None
        self.has_debug_checks = settings_of(unit.db, body.def_id.crate).debug_assertions
        self.features: tuple[str, ...] = ()  # from `#[target_feature]`

    def label(self, block: mir.BlockId) -> Label:
        """Only blocks whose labels are asked for are lowered."""
        label = self.labels.get(block)
        if label is None:
            label = self.labels[block] = self.b.new_label()
        return label

    def go_to(self, block: mir.BlockId | None) -> mir.BlockId:
        """Ends a terminator. A block with no other way in needs neither a jump nor a label."""
        if block is None:
            self.b.unreachable()
        elif self.analysis.entries[block] == 1:
            return block
        else:
            self.b.jump(self.label(block))
        return ENDED
