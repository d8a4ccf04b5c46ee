"""The type check of MIR that yields its outlives constraints.

Invariant: every region in a local's, constant's or cast's type is a variable of its own. MIR is
never rewritten: the types with regions live beside it.
"""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.points import Point, Points
from limonite.borrowck.regions import calls, conversions, goals, places, relate, terms, user_types
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, OpaqueUse, Reason
from limonite.borrowck.regions.signature import Signature, external_regions
from limonite.hir import nodes as hir
from limonite.hir.queries import body_owner, closure, find_lang_item
from limonite.mir import nodes as mir
from limonite.mir import visit
from limonite.mir.queries import mir_promoted
from limonite.mir.types import rvalue_type
from limonite.query.engine import def_span
from limonite.traits.api import is_sized
from limonite.traits.builtin.sizedness import is_trivially_copy, is_trivially_sized
from limonite.traits.normalize import without_regions
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace, subst
from limonite.ty.generics import Variance
from limonite.ty.predicates import TraitRef
from limonite.ty.regions import Region, RegionVar
from limonite.ty.term import (
    HAS_ERASED_REGION,
    HAS_FREE_REGION,
    HAS_REGION_VAR,
    Args,
    Binder,
    T,
    Term,
    parts,
)
from limonite.ty.values import Pointer, StaticRef
from limonite.typeck.results import typeck


class Requirements(Struct, frozen=True, eq=False):
    """What a closure or inline constant leaves to its creator.

    Its first variables are the regions of its type. Any other is for the creator to choose.
    """

    outlives: list[tuple[Term, Region, Reason]] = []
    opaque_uses: list[OpaqueUse] = []
    annotations: dict[object, dict[Term, Term]] = {}  # which it has checked


class TypeCheck:
    def __init__(
        self,
        cx: Constraints,
        points: Points,
        signature: Signature,
        requirements_of: Callable[[DefId], Requirements],
    ) -> None:
        self.cx = cx
        self.points = points
        self.body = points.body
        self.signature = signature
        self.requirements_of = requirements_of
        self.identity = queries.generics_of(cx.db, body_owner(self.body.def_id)).identity
        self.locals = [
            cx.fresh(decl.ty) if decl.ty.flags & HAS_ERASED_REGION else decl.ty
            for decl in self.body.locals
        ]
        self.is_promoted = False
        self.loans: dict[Point, Region] = {}
        self.span: Span = self.body.span  # of the statement being checked
        self._places: dict[mir.Place, list[t.Ty]] = {}

    def because(self, category: Category, span: Span | None = None) -> None:
        self.cx.reason = Reason(category, span or self.span)

    def types_along(self, place: mir.Place) -> list[t.Ty]:
        found = self._places.get(place)
        if found is None:
            self.because(Category.BORING)
            found = self._places[place] = places.types_along(
                self.cx, self.locals[place.local], place
            )
        return found

    def place(self, place: mir.Place) -> t.Ty:
        return self.types_along(place)[-1] if place.projection else self.locals[place.local]


def check_body(tc: TypeCheck) -> None:
    cx, body = tc.cx, tc.body
    for local, ty in enumerate((tc.signature.output, *tc.signature.inputs)[: body.arg_count + 1]):
        tc.because(Category.INTERNAL, body.locals[local].span)
        if local == mir.RETURN_LOCAL and body.def_id.kind in _RESULT_CATEGORIES:
            relate.subtype(cx, tc.locals[local], ty)  # a constant's value may be more general
        else:
            relate.equate(cx, ty, tc.locals[local])
    written = typeck(cx.db, body_owner(body.def_id)).user_signatures.get(body.def_id)
    if written is not None and tc.signature.coroutine is None:
        user_types.ascribe_signature(cx, written, body, tc.locals)
    _check_code(tc)
    if body_owner(body.def_id) is body.def_id:
        user_types.check_unreached(cx, body.def_id)


def _check_code(tc: TypeCheck) -> None:
    cx, body = tc.cx, tc.body
    for decl, ty in zip(body.locals, tc.locals):
        # A where clause may give it a size at only some regions. To have none at all is E0161.
        if ty.flags & HAS_FREE_REGION and not is_trivially_sized(cx.db, ty):
            if is_sized(cx.db, without_regions(cx.env), decl.ty):
                tc.because(Category.PREDICATE, decl.span)
                _require_trait(cx, ty, "sized")
        for user in decl.user_types:
            user_types.ascribe(cx, parts(ty)[1] if user.by_ref else ty, user, Variance.INVARIANT)
    for point, node in enumerate(tc.points.nodes):
        tc.span = node.span
        if type(node) is mir.Assign:
            _flow_into(tc, _rvalue(tc, node.value, point), node.place)
        elif type(node) is mir.Call:
            _call(tc, node)
        elif type(node) is mir.AscribeUserType:
            user_types.ascribe_value(cx, tc.place(node.place), node.user_type, node.variance)
        elif type(node) is mir.Yield and tc.signature.coroutine is not None:
            value = _operand(tc, node.value)
            tc.because(Category.YIELD)
            relate.subtype(cx, value, tc.signature.coroutine.yield_ty)
            relate.subtype(cx, tc.signature.coroutine.resume_ty, tc.place(node.resume_place))


def _flow_into(tc: TypeCheck, ty: t.Ty, place: mir.Place) -> None:
    target = tc.place(place)
    if ty is target:
        return
    if tc.is_promoted or (type(ty) is t.Coroutine and _is_whole_body(tc, ty.def_id)):
        tc.because(Category.BORING)
    elif place.projection or tc.body.locals[place.local].kind is mir.LocalKind.VARIABLE:
        tc.because(Category.ASSIGNMENT)
    elif place.local == mir.RETURN_LOCAL:
        tc.because(_RESULT_CATEGORIES.get(tc.body.def_id.kind, Category.RETURN))
    else:
        tc.because(Category.BORING)
    relate.subtype(tc.cx, ty, target)


def _is_whole_body(tc: TypeCheck, nested: DefId) -> bool:
    """The user did not write the coroutine of an `async fn`, so returning it explains nothing."""
    if nested.parent is not tc.body.def_id or nested.kind is not DefKind.CLOSURE:
        return False
    return closure(tc.cx.db, nested).kind is hir.ClosureKind.ASYNC_FN_BODY


_RESULT_CATEGORIES = {
    DefKind.STATIC: Category.USE_AS_STATIC,
    DefKind.CONST: Category.USE_AS_CONST,
    DefKind.ASSOC_CONST: Category.USE_AS_CONST,
    DefKind.ANON_CONST: Category.USE_AS_CONST,
    DefKind.INLINE_CONST: Category.USE_AS_CONST,
}


def _operand(tc: TypeCheck, operand: mir.Operand) -> t.Ty:
    if isinstance(operand, mir.Constant):
        ty = _constant(tc, operand)
        if type(ty) is t.FnDef:
            tc.because(Category.PREDICATE, operand.span)
            goals.prove_well_formed(tc.cx, ty)
            goals.prove_impl_exists(tc.cx, ty.def_id, ty.args)
        return ty
    ty = tc.place(operand.place)
    if type(operand) is mir.Copy:
        _require_copy(tc, ty)
    return ty


def _require_copy(tc: TypeCheck, ty: t.Ty) -> None:
    """`impl Copy for Name<'static>` holds for only some regions."""
    if not is_trivially_copy(ty):
        tc.because(Category.COPY_BOUND)
        _require_trait(tc.cx, ty, "copy")


def _require_trait(cx: Constraints, ty: t.Ty, lang: str) -> None:
    if (trait := find_lang_item(cx.db, lang)) is not None:  # only `no_core` code lacks it
        goals.prove(cx, TraitRef(trait, (ty,)))


def _constant(tc: TypeCheck, constant: mir.Constant) -> t.Ty:
    cx = tc.cx
    value, user = constant.value, constant.user_type
    if type(value) is mir.ConstItem:
        return _named_constant(tc, constant, value)
    if type(value) is mir.Promoted:
        points = Points(mir_promoted(cx.db, tc.body.def_id).promoted[value.index])
        promoted = TypeCheck(cx, points, tc.signature, tc.requirements_of)
        promoted.identity, promoted.is_promoted = tc.identity, True
        _check_code(promoted)
        return promoted.locals[mir.RETURN_LOCAL]
    if type(value) is Pointer and type(value.target) is StaticRef:
        return _static_pointer(tc, value.target.def_id, constant.ty)
    ty = cx.fresh(constant.ty)
    if user is not None and type(ty) is t.FnDef:
        user_types.ascribe_args(cx, ty.args, user)
    elif user is not None:
        user_types.ascribe(cx, ty, user, Variance.INVARIANT)
    return ty


def _named_constant(tc: TypeCheck, constant: mir.Constant, item: mir.ConstItem) -> t.Ty:
    cx = tc.cx
    if item.def_id.kind is DefKind.INLINE_CONST:
        ty = cx.fresh(constant.ty)
        _meet_requirements(tc, item.def_id, (ty,))
        return ty
    args = tuple([cx.fresh(arg) for arg in item.args])
    if constant.user_type is not None:
        user_types.ascribe_args(cx, args, constant.user_type)
    tc.because(Category.PREDICATE, constant.span)
    goals.prove_usable(cx, item.def_id, args)
    return goals.normalize(cx, subst(queries.type_of(cx.db, item.def_id), args))


def _static_pointer(tc: TypeCheck, static: DefId, pointer: t.Ty) -> t.Ty:
    pointee = goals.normalize(tc.cx, queries.type_of(tc.cx.db, static))
    return tc.cx.fresh(pointer.with_args((*pointer.args[:-1], pointee)))


_OF_ANOTHER_TYPE = mir.COMPARISONS | mir.WITH_OVERFLOW  # than their operands


def _rvalue(tc: TypeCheck, value: mir.Rvalue, point: Point) -> t.Ty:
    if type(value) is mir.Move or type(value) is mir.Copy or type(value) is mir.Constant:
        return _operand(tc, value)
    if type(value) is mir.Borrow:
        return _borrow(tc, value, point)
    if type(value) is mir.RawBorrow:
        return t.RawPtr(tc.place(value.place), value.mutable)
    if type(value) is mir.Aggregate:
        return _aggregate(tc, value)
    if type(value) is mir.Cast:
        return conversions.check_cast(tc.cx, value, _operand(tc, value.operand), tc.span)
    if type(value) is mir.Repeat:
        element = _operand(tc, value.operand)
        if type(value.operand) is mir.Move and t.known_length(value.count) not in (0, 1):
            _require_copy(tc, element)
        return t.Array(element, value.count)
    if type(value) is mir.ThreadLocalRef:
        return _static_pointer(tc, value.def_id, value.ty)
    types = [_operand(tc, operand) for operand in visit.operands(value)]
    if len(types) == 2 and isinstance(types[0], t.RawPtr | t.FnPtr):
        if (shape := terms.erased(types[0])) is terms.erased(types[1]):
            common = tc.cx.fresh(shape)  # pointers are compared at a type that both have
            tc.because(Category.BORING)
            for ty in types:
                relate.subtype(tc.cx, ty, common)
    if type(value) is mir.BinaryOp and value.op not in _OF_ANOTHER_TYPE:
        return types[0]
    return rvalue_type(tc.body, value)


def _borrow(tc: TypeCheck, borrow: mir.Borrow, point: Point) -> t.Ty:
    """What is reached through a reference can be borrowed only for as long as that lasts."""
    place = borrow.place
    region = tc.loans[point] = tc.cx.new_region()
    if mir.DEREF in place.projection:
        types = tc.types_along(place)
        is_upvar = place.local == 1 and bool(tc.body.upvars)
        tc.because(Category.CLOSURE_UPVAR if is_upvar else Category.BORING)
        for base, step in reversed(list(zip(types, place.projection))):
            if type(step) is mir.Deref and type(base) is not t.Adt:
                if type(base) is t.Ref:
                    tc.cx.require_region(base.region, region)
                if type(base) is not t.Ref or not base.mutable:
                    break  # a shared reference could have been copied out of whatever holds it
    return t.Ref(region, tc.place(place), borrow.kind in mir.MUTABLE_BORROWS)


def _aggregate(tc: TypeCheck, aggregate: mir.Aggregate) -> t.Ty:
    cx = tc.cx
    values = [_operand(tc, operand) for operand in aggregate.operands]
    if type(aggregate.ty) is t.Tuple:
        return t.Tuple(tuple(values))
    ty = aggregate.ty
    if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
        own_args = tuple([cx.fresh(arg) for arg in ty.args[len(tc.identity) :]])
        ty = ty.with_args(tc.identity + own_args)
        _meet_requirements(tc, ty.def_id, own_args)
        # A closure assumes its creator's bounds. Only one for all regions can fail to follow.
        tc.because(Category.PREDICATE)
        assumed = queries.predicates_of(cx.db, body_owner(ty.def_id))
        goals.prove(cx, *[clause for clause in assumed if isinstance(clause, Binder)])
    else:
        ty = cx.fresh(ty)
    if aggregate.user_type is not None:
        user_types.ascribe(cx, ty, aggregate.user_type, Variance.INVARIANT)
    if type(ty) is t.Adt:
        tc.because(Category.PREDICATE)
        goals.prove_well_formed(cx, ty)
    tc.because(Category.USAGE if type(ty) is t.Adt else Category.BORING)
    for index, value in enumerate(values):
        if type(ty) is t.Array:
            field = ty.element
        elif type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION:
            field = places.field_type(cx, ty, 0, aggregate.variant)
        else:
            field = places.field_type(cx, ty, aggregate.variant, index)
        relate.subtype(cx, value, field)
    return ty


def _meet_requirements(tc: TypeCheck, nested: DefId, own_args: Args) -> None:
    cx, required = tc.cx, tc.requirements_of(nested)
    regions: dict[Term, Term] = {
        RegionVar(index): region for index, region in enumerate(external_regions(own_args))
    }

    def own_region(part: Term) -> Term | None:
        if type(part) is not RegionVar:
            return None
        return regions.get(part) or regions.setdefault(part, cx.new_region())

    def translate(term: T) -> T:
        return replace(term, HAS_REGION_VAR, own_region)

    for longer, shorter, cx.reason in required.outlives:
        cx.require_region(translate(longer), translate(shorter))
    for opaque, hidden, reason in required.opaque_uses:
        if _is_whole_body(tc, nested):
            reason = Reason(Category.OPAQUE_TYPE, def_span(cx.db, opaque.def_id))
        cx.opaque_uses.append((translate(opaque), translate(hidden), reason))
    for annotation in required.annotations:
        cx.annotations.setdefault(annotation, {})


def _call(tc: TypeCheck, call: mir.Call) -> None:
    cx = tc.cx
    function = call.function
    if type(function) is mir.Constant and type(function.ty) is t.FnDef:
        callee = _constant(tc, function)
        assert type(callee) is t.FnDef
        inputs, output = calls.open_call(cx, callee, function.span or tc.span, tc.span)
    else:
        callee = _operand(tc, function)
        tc.because(Category.BORING)
        if callee is t.ERROR_TYPE:
            return
        signature = cx.apply(conversions.open_signature, relate.reveal(cx, callee))
        inputs, output = signature.inputs, signature.output
    args = [_operand(tc, arg) for arg in call.args]
    tc.because(Category.CALL_ARGUMENT)
    for arg, parameter in zip(args, inputs):
        relate.subtype(cx, arg, parameter)
    if call.target is not None:
        _flow_into(tc, output, call.destination)
