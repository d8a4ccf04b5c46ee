"""The state of checking one body, which the rules in the sibling modules share.

Invariant: every type that a rule handles is normalised and has its free regions erased.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import crate_info
from limonite.hir import nodes as hir
from limonite.hir.queries import crate_items, lang_item
from limonite.query import Db, query
from limonite.traits.api import is_dyn_compatible, must_hold
from limonite.traits.errors import Unknown
from limonite.traits.fulfill import Cause, Fulfillment, Obligation
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst, walk
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import generics_of, impl_header, param_env, type_of
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, Args, T, Term, flags_of
from limonite.typeck.body import errors
from limonite.typeck.body.lowering import AnnotationLowering, BodyLowering
from limonite.typeck.privacy.sight import can_see
from limonite.typeck.results import BodyTypes

_ALWAYS_SIZED = frozenset(
    {t.Int, t.Float, t.Bool, t.Char, t.Ref, t.RawPtr, t.IntVar, t.FloatVar, t.FnDef, t.FnPtr}
    | {t.Never, t.Array, t.Closure, t.ErrorType}
)


class Join:
    """Several values that must have one type, as far as `join` has seen them."""

    __slots__ = ("body", "expected", "merged", "reached", "values", "written")

    def __init__(self, expected: t.Ty) -> None:
        self.expected = expected
        self.merged = expected
        self.reached = False
        self.values: list[hir.Expr] = []
        # For what a function returns: its body, and where its return type is written.
        self.body: hir.Expr | None = None
        self.written: Span | None = None

    def result(self) -> t.Ty:
        return self.merged if self.reached else t.NEVER


class Explainers(Struct, frozen=True):
    """How mistakes are put to the user. They read a whole context, and infer nothing."""

    describe_unknown: Callable[[BodyContext, Term, Span, Unknown], Diagnostic]
    find_culprit: Callable[[BodyContext, Obligation], None]  # narrows the obligation's span
    advise_bound: Callable[[BodyContext, Diagnostic, Obligation, Clause], None]


class Breakable(Struct):
    """A loop or labelled block. `values` is None for `while` and `for`, which take none."""

    values: Join | None
    may_break: bool = False


class Postponed(Struct):
    """Checks that wait until more of the body's types are known."""

    repeats: list[tuple[hir.Repeat, t.Ty, t.Const]] = []
    assembly: list[hir.AsmOperand] = []
    casts: list[tuple[hir.Cast, t.Ty, t.Ty]] = []
    operators: list[hir.Expr] = []  # overloaded, unless their operands prove to be primitive
    negations: list[tuple[t.Ty, Span]] = []  # of integers whose type is still open
    sized: list[tuple[t.Ty, Span, str]] = []  # with what needs the size
    faults: list[Diagnostic] = []  # reported only if the types are right
    calls: dict[DefId, list[Callable[[], None]]] = {}  # of a closure whose kind is still open
    reborrows: list[hir.Expr] = []  # of shared references, made only for what a closure captures
    diverging: list[t.TyVar] = []  # the variables that a `!` was coerced to


class BodyContext:
    __slots__ = (
        "annotating",
        "bindings",
        "body",
        "breakables",
        "crate",
        "db",
        "diverges",
        "env",
        "error_mark",
        "explainers",
        "identity",
        "current_let",
        "infer",
        "locals",
        "lowering",
        "owner",
        "pending",
        "postponed",
        "results",
        "returns",
        "saw_error",
        "trusted",
        "types",
    )

    def __init__(
        self, db: Db, body: hir.Body, defining: frozenset[DefId], explainers: Explainers
    ) -> None:
        owner = body.owner
        self.db = db
        self.explainers = explainers
        self.body = body
        self.owner = owner
        self.crate = crate_info(db, owner.crate)
        # The library's bodies skip the checks that can only reject a program.
        self.trusted = owner.crate in db.stored_crates
        self.error_mark = db.error_mark()
        self.identity: Args = tuple(map(erase_regions, generics_of(db, owner).identity))
        self.env = param_env(db, owner)
        self.infer = InferCtx(db, self.env, owner, defining)
        self.pending = Fulfillment(self.infer)
        self.results = BodyTypes(owner)
        self.types = self.results.node_types
        self.lowering = BodyLowering(owner, self.infer)
        self.annotating = self.lowering if self.trusted else AnnotationLowering(owner, self.infer)
        self.postponed = Postponed()
        self.locals: dict[int, t.Ty] = {}
        self.bindings: dict[int, hir.BindingPat] = {}
        self.breakables: dict[int, Breakable] = {}
        self.returns: Join | None = None  # of the innermost function or closure
        self.current_let: hir.LetStmt | None = None  # the one whose pattern is being checked
        self.saw_error = False  # an error type from a signature, which may be in no node's type
        self.diverges = False  # whether the code being checked follows something that never ends

    def fail(self, diagnostic: Diagnostic) -> t.Ty:
        self.db.emit(diagnostic)
        return t.ERROR_TYPE

    def is_tainted(self) -> bool:
        """Whether a mistake has been reported that could explain a missing type."""
        if self.db.failed_since(self.error_mark) or self.saw_error:
            return True
        if self.body.has_errors or self.env.flags & HAS_ERROR:
            return True
        return self.db.sink.error_count > 0 and self.has_error_type()

    def has_error_type(self) -> bool:
        return bool(flags_of((*self.types.values(), *filter(None, self.infer.values))) & HAS_ERROR)

    def edition(self, span: Span) -> int:
        return span.edition(self.crate.edition)

    def resolve(self, term: T) -> T:
        """All that is known of `term`, proving pending obligations if that might tell more."""
        if term.flags & HAS_INFER:
            infer = self.infer
            term = infer.resolve(term)
            if term.flags & HAS_INFER:
                before = len(infer.trail)
                self.pending.run()
                if len(infer.trail) != before:
                    return infer.resolve(term)
        return term

    def known(self, ty: t.Ty, span: Span) -> t.Ty:
        """As `resolve`, where checking cannot go on without the type's outermost constructor."""
        ty = self.resolve(ty)
        if type(ty) is not t.TyVar:
            return ty
        self.report_unknown(ty, span)
        self.infer.unify(ty, t.ERROR_TYPE)
        return t.ERROR_TYPE

    def report_unknown(self, variable: Term, span: Span, code: Unknown = Unknown.TYPE) -> None:
        self.report_unmet_bounds()
        if self.may_report_unknowns():
            self.db.emit(self.explainers.describe_unknown(self, variable, span, code))

    def may_report_unknowns(self) -> bool:
        if not self.trusted and _has_broken_impl(self.db):
            self.saw_error = True
        return not self.is_tainted()

    def normalize(self, term: Sort, span: Span) -> Sort:
        if term.flags & (HAS_ALIAS | HAS_ERROR):
            term = self.pending.normalize(self.infer.resolve(term), Cause(span))
            self.saw_error = self.saw_error or bool(term.flags & HAS_ERROR)
        return term

    def type_of(self, definition: DefId, args: Args, span: Span) -> t.Ty:
        return self.normalize(subst(erase_regions(type_of(self.db, definition)), args), span)

    def demand_equal(self, expected: t.Ty, found: t.Ty, span: Span) -> bool:
        if self.infer.unify(expected, found):
            return True
        self.report_mismatch(expected, found, span)
        return False

    def demand_subtype(self, expected: t.Ty, found: t.Ty, span: Span) -> bool:
        if self.infer.sub(found, expected):
            return True
        self.report_mismatch(expected, found, span)
        return False

    def report_mismatch(self, expected: t.Ty, found: t.Ty, span: Span) -> None:
        if (diagnostic := self.describe_mismatch(expected, found, span)) is not None:
            self.db.emit(diagnostic)

    def describe_mismatch(self, expected: t.Ty, found: t.Ty, span: Span) -> Diagnostic | None:
        """None if an earlier error explains it."""
        expected, found = self.infer.resolve(expected), self.infer.resolve(found)
        if (expected.flags | found.flags) & HAS_ERROR:
            return None
        if type(expected) is t.TyVar and expected in (parts := walk(found, HAS_INFER)):
            if type(found) is t.Closure:
                return errors.self_referential_closure(span)
            if not any(type(part) is t.Closure for part in parts):
                return errors.infinite_type(span, found)
        return errors.mismatch(span, expected, found)

    def report_unmet_bounds(self) -> None:
        if self.env.flags & HAS_ERROR:  # the bound that is in error may be the one that is needed
            self.pending.failures.clear()
        for failure in self.pending.failures:
            self.explainers.find_culprit(self, failure)
        if self.pending.failures:
            self.pending.report_failures(partial(self.explainers.advise_bound, self))

    def require(self, ty: t.Ty, lang_trait: str, span: Span, note: str | None = None) -> None:
        self.pending.add(TraitRef(lang_item(self.db, lang_trait), (ty,)), Cause(span, note=note))

    def require_sized(self, ty: t.Ty, span: Span, what: str) -> None:
        if type(ty) not in _ALWAYS_SIZED and ty is not t.UNIT:
            self.postponed.sized.append((ty, span, what))

    def is_plainly_unsized(self, ty: t.Ty) -> bool:
        if type(ty) not in (t.Str, t.Slice, t.Dynamic):
            return False
        return TraitRef(lang_item(self.db, "sized"), (ty,)) not in self.env.clauses

    def is_copy(self, ty: t.Ty) -> bool:
        """Whether it is, for all that is known of it so far."""
        goal = TraitRef(lang_item(self.db, "copy"), (self.infer.resolve(ty),))
        return must_hold(self.infer, goal)

    def is_invalid_object(self, ty: t.Ty) -> bool:
        """Whether its trait is not dyn compatible, which is reported where the type is written."""
        if type(ty) is not t.Dynamic or ty.principal is None or self.trusted:
            return False
        if is_dyn_compatible(self.db, ty.principal.value.def_id):
            return False
        self.db.sink.promise_error()
        return True

    def is_known_sized(self, variable: t.Ty) -> bool:
        shallow = self.infer.shallow
        variable = shallow(variable)
        if self.pending.is_known_sized(variable):
            return True
        return any(shallow(ty) is variable for ty, _, _ in reversed(self.postponed.sized))

    def can_see(self, definition: DefId, name_span: Span) -> bool:
        return can_see(self.db, self.owner, definition, name_span)


@query
def _has_broken_impl(db: Db) -> bool:
    """An impl with an error in its header may or may not apply, which leaves goals undecided."""
    impls = [each for each in crate_items(db, db.local_crate) if each.kind is DefKind.IMPL]
    headers = [impl_header(db, impl).trait_ref for impl in impls]
    return any(header is not None and header.flags & HAS_ERROR for header in headers)
