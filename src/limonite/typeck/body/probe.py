"""Choosing the item that a method call or `Type::name` means.

The receiver's type is dereferenced step by step. Each step is tried by value, then borrowed, then
mutably borrowed; and at each of those, inherent candidates come before those of traits in scope.

Invariant: probing infers nothing. `method` redoes the chosen steps for real.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import ROOT, Ident, Span
from limonite.hir.queries import attrs
from limonite.query import Db
from limonite.resolve.names import enclosing_mod
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import adt_def, generics_of, type_of
from limonite.ty.regions import ERASED, Region
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, HAS_OPAQUE, HAS_TY_PARAM, Args, Term
from limonite.typeck import stability
from limonite.typeck.body import candidates, errors
from limonite.typeck.body.advice import library
from limonite.typeck.body.advice import members as advice
from limonite.typeck.body.autoderef import Autoderef
from limonite.typeck.body.candidates import Candidate, Source
from limonite.typeck.body.context import BodyContext


class Finish(StrEnum):
    """What is done to the receiver after it is dereferenced."""

    NOTHING = "nothing"
    BORROW = "&"
    BORROW_MUT = "&mut"
    TO_CONST_POINTER = "*const"


class Pick(Struct, frozen=True, eq=False):
    candidate: Candidate
    derefs: int = 0
    finish: Finish = Finish.NOTHING
    unsize: bool = False  # from an array to a slice, after the borrow


class _Step(Struct, frozen=True, eq=False):
    ty: t.Ty
    derefs: int
    unsize: bool = False
    behind_raw_pointer: bool = False  # such a step only supplies candidates


class _Ambiguous(Exception):
    def __init__(self, items: list[DefId]) -> None:
        self.items = items


class _Search(Struct):
    cx: BodyContext
    span: Span
    is_call: bool
    inherent: list[Candidate] = []
    extension: list[Candidate] = []
    private: list[Candidate] = []
    skipped_unstable: bool = False
    allow_unstable: bool = False
    unmet: Clause | None = None  # a bound that ruled out an inherent item


def _picks(db: Db) -> dict[tuple[object, ...], Pick]:
    return {}


def find(
    cx: BodyContext, ty: t.Ty, name: str, span: Span, traits: tuple[DefId, ...], is_call: bool
) -> Pick | None:
    """Reports why, if there is no such item. `ty` is resolved as far as it can be."""
    key = None
    if not ty.flags & (HAS_INFER | HAS_OPAQUE):
        author = span.ctxt.expansion
        hygiene = None if span.ctxt is ROOT or author is None else author.macro or author.name
        key = (ty, name, is_call, traits, cx.env, enclosing_mod(cx.owner), hygiene)
        if (known := cx.db.state(_picks).get(key)) is not None:
            return known
    search = _Search(cx, span, is_call)
    mark = cx.infer.snapshot()
    steps = _receiver_steps(cx, ty, span) if is_call else [_Step(ty, 0)]
    cx.infer.rollback(mark)  # a later step must not decide the variables of an earlier one
    last = steps[-1]
    unknown = is_call and type(last.ty) is t.TyVar
    if last.ty is t.ERROR_TYPE or (
        unknown and not (last.behind_raw_pointer and cx.crate.edition < 2018)
    ):
        cx.known(last.ty, span)
        return None
    if unknown and not cx.trusted:
        cx.db.emit(errors.unknown_behind_raw_pointer(span))
    _gather(search, steps, name, traits)
    try:
        pick = _pick(search, steps)
    except _Ambiguous as ambiguous:
        cx.db.emit(errors.ambiguous_item(span, name, ambiguous.items))
        return None
    if pick is None:
        _report_missing(search, steps, name, traits)
    elif search.skipped_unstable and not search.allow_unstable and not cx.trusted:
        cx.db.emit(errors.unstable_namesake(span, name))
    elif key is not None:
        cx.db.state(_picks)[key] = pick
    return pick


def has_method(cx: BodyContext, ty: t.Ty, name: Ident) -> bool:
    """For a better message about a missing field. Any trait counts, in scope or not."""
    search = _Search(cx, name.span, True)
    mark = cx.infer.snapshot()
    steps = _receiver_steps(cx, ty, name.span)
    cx.infer.rollback(mark)
    _gather(search, steps, name.name, tuple(library.traits_declaring(cx, name.name, name.span)))
    try:
        return _pick(search, steps) is not None
    except _Ambiguous:
        return True


def _report_missing(
    search: _Search, steps: list[_Step], name: str, traits: tuple[DefId, ...]
) -> None:
    cx, span, ty = search.cx, search.span, steps[0].ty
    if ty.flags & HAS_ERROR or (cx.env.flags & HAS_ERROR and ty.flags & HAS_TY_PARAM):
        return
    written = Ident(name, span)
    if (private := _private_item(search, steps)) is not None:
        diagnostic = errors.private_item(span, private)
        advice.suggest_other_receiver(cx, diagnostic, written, ty)
    elif (bounds := advice.range_ending_in(cx, written)) is not None:
        diagnostic = errors.method_of_range_end(span, name, bounds)
    elif type(ty) in (t.IntVar, t.FloatVar) and _some_number_has(cx, written):
        diagnostic = errors.ambiguous_number(span, name, ty)
    elif search.unmet is not None:
        diagnostic = errors.item_with_unmet_bound(span, name, ty, search.unmet)
        if type(search.unmet) is TraitRef:
            library.suggest_impl(cx, diagnostic, search.unmet)
    else:
        diagnostic = errors.no_item(span, name, ty, search.is_call)
        advice.for_item(cx, diagnostic, [step.ty for step in steps], written, traits)
    cx.db.emit(diagnostic)


def _private_item(search: _Search, steps: list[_Step]) -> DefId | None:
    """The item that would be chosen, if it could be seen."""
    try:
        pick = _pick(_Search(search.cx, search.span, search.is_call, search.private), steps)
    except _Ambiguous as ambiguous:
        return ambiguous.items[0]
    return None if pick is None else pick.candidate.item


def _some_number_has(cx: BodyContext, name: Ident) -> bool:
    numbers = (*t.INTS.values(), t.F32, t.F64)
    if any(candidates.inherent(cx.db, cx.env, number, name.name) for number in numbers):
        return True
    return bool(library.traits_declaring(cx, name.name, name.span))


def _receiver_steps(cx: BodyContext, ty: t.Ty, span: Span) -> list[_Step]:
    chain = Autoderef(cx, ty, span, through_raw=True)
    steps = [_Step(chain.ty, 0)]
    behind_raw = False
    while True:
        behind_raw = behind_raw or type(chain.ty) is t.RawPtr
        if not chain.advance():
            break
        steps.append(_Step(chain.ty, len(steps), False, behind_raw))
    if type(chain.ty) is t.Array:
        steps.append(_Step(t.Slice(chain.ty.element), len(steps) - 1, True, behind_raw))
    return steps


def _gather(search: _Search, steps: list[_Step], name: str, traits: tuple[DefId, ...]) -> None:
    cx = search.cx
    for step in steps:
        for candidate in candidates.inherent(cx.db, cx.env, step.ty, name):
            if candidate not in search.inherent and _is_usable(search, candidate):
                search.inherent.append(candidate)
    if traits:
        found = candidates.extension(cx.db, traits, name)
        search.extension = [each for each in found if _is_usable(search, each)]


def _is_usable(search: _Search, candidate: Candidate) -> bool:
    if search.is_call and candidate.receiver is None:
        return False
    if candidate.source is Source.TRAIT or search.cx.can_see(candidate.item, search.span):
        return True
    search.private.append(candidate)
    return False


def _pick(search: _Search, steps: list[_Step]) -> Pick | None:
    """An unstable item is taken only if nothing else fits, so adding one breaks no program."""
    for step in steps:
        if not step.behind_raw_pointer and (pick := _pick_at(search, step)) is not None:
            return pick
    if search.skipped_unstable and not search.allow_unstable:
        search.allow_unstable = True
        return _pick(search, steps)
    return None


def _pick_at(search: _Search, step: _Step) -> Pick | None:
    ty = step.ty
    if not step.unsize and (found := _choose(search, ty)) is not None:
        if type(ty) is t.Ref and search.is_call:  # a reborrow, so that `&mut` is not moved
            return Pick(found, step.derefs + 1, Finish.BORROW_MUT if ty.mutable else Finish.BORROW)
        return Pick(found, step.derefs)
    if not search.is_call:
        return None
    if (found := _choose(search, t.Ref(ERASED, ty, False))) is not None:
        return Pick(found, step.derefs, Finish.BORROW, step.unsize)
    if (found := _choose(search, t.Ref(ERASED, ty, True))) is not None:
        return Pick(found, step.derefs, Finish.BORROW_MUT, step.unsize)
    if type(ty) is t.RawPtr and ty.mutable:
        if (found := _choose(search, t.RawPtr(ty.pointee, False))) is not None:
            return Pick(found, step.derefs, Finish.TO_CONST_POINTER)
    return None


def _choose(search: _Search, receiver: t.Ty) -> Candidate | None:
    for group in (search.inherent, search.extension):
        fitting = [each for each in group if _fits(search, each, receiver)]
        if fitting and not search.allow_unstable:
            cx, span = search.cx, search.span
            stable = [
                each
                for each in fitting
                if not stability.missing_feature(cx.db, cx.owner, each.item, span)
            ]
            search.skipped_unstable = search.skipped_unstable or len(stable) < len(fitting)
            fitting = stable
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            first = fitting[0]
            if any(each.item is not first.item for each in fitting):
                raise _Ambiguous([each.item for each in fitting])
            if all(each.bound is first.bound for each in fitting):
                return first
            # One trait with different arguments: inference will tell which.
            return Candidate(first.item, Source.TRAIT, first.receiver)
    return None


def _fits(search: _Search, candidate: Candidate, receiver: t.Ty) -> bool:
    cx = search.cx
    container = candidate.item.container
    if search.is_call:
        wanted = candidate.receiver
    else:
        is_impl = candidate.source is Source.IMPL
        wanted = erase_regions(type_of(cx.db, container)) if is_impl else t.SELF
    assert wanted is not None
    if not _could_match(wanted, receiver):
        return False
    infer = cx.infer
    if type(receiver) is t.Opaque and candidate.source is Source.TRAIT and wanted is not t.SELF:
        if receiver.def_id in infer.defining:
            return False  # it would be defined as `&_`, and so fit every `&self` method
    mark = infer.snapshot()
    args = infer.fresh_args(container) if candidate.bound is None else candidate.bound.args
    goals: list[Clause] = []
    all_args = _padded(cx, candidate.item, args)
    relate = infer.sub if search.is_call else infer.unify
    fits = relate(receiver, api.normalize(infer, subst(wanted, all_args), goals))
    if fits:
        if candidate.source is Source.IMPL:
            goals += api.bounds_of(infer, container, infer.resolve_all(args))
            if candidate.output is not None:
                api.normalize(infer, infer.resolve(subst(candidate.output, all_args)), goals)
        elif candidate.source is Source.TRAIT:
            goals.append(infer.resolve(TraitRef(container, args)))
            fits = not (search.is_call and _is_hidden(search, container, receiver))
        before_proof = infer.snapshot()
        if fits and goals and api.try_prove(infer, goals) is None:
            fits = False
            if candidate.source is Source.IMPL:
                infer.rollback(before_proof)
                failed = [goal for goal in goals if not api.may_hold(infer, goal)]
                traits = [goal for goal in failed if type(goal) is TraitRef]
                search.unmet = infer.resolve((traits or failed or goals)[0])
    fits = fits and not infer.leaked(mark)
    infer.rollback(mark)
    return fits


def _padded(cx: BodyContext, item: DefId, parent_args: Args) -> Args:
    own = generics_of(cx.db, item).params[len(parent_args) :]
    return (*parent_args, *[cx.infer.new_arg(param.kind) for param in own]) if own else parent_args


def _could_match(written: Term, actual: Term) -> bool:
    """A quick comparison of shapes, in which the item's own parameters match anything."""
    if type(written) is not type(actual):
        return (
            not written.args and (type(written) in _PARAMETERS or isinstance(written, Region))
        ) or bool((written.flags & (HAS_ALIAS | HAS_ERROR)) or _is_open(actual))
    if type(written) in _RIGID:
        if written.head != actual.head or len(written.args) != len(actual.args):
            return False
        for left, right in zip(written.args, actual.args):
            if left is not right and not _could_match(left, right):
                return False
    return True


_PARAMETERS = (t.Param, t.ConstParam)
_RIGID = frozenset({t.Adt, t.Ref, t.RawPtr, t.Int, t.Float, t.Slice, t.Array, t.Tuple})


def _is_open(term: Term) -> bool:
    return type(term) is t.Opaque or (not term.args and bool(term.flags & (HAS_INFER | HAS_ERROR)))


def _is_hidden(search: _Search, trait: DefId, receiver: t.Ty) -> bool:
    """Older editions must not find `into_iter` on arrays and boxed slices by value."""
    cx = search.cx
    if type(receiver) is t.Array:
        shape, since = "array", 2021
    elif type(receiver) is t.Adt and adt_def(cx.db, receiver.def_id).is_box:
        shape, since = "boxed_slice" if type(receiver.args[0]) is t.Slice else "", 2024
    else:
        return False
    hidden = attrs(cx.db, trait).words("rustc_skip_during_method_dispatch")
    return shape in hidden and cx.edition(search.span) < since
