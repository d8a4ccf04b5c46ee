"""The `Fn*` and `AsyncFn*` traits of functions and closures.

Invariant: a closure's kind is a variable until its body has been analysed. Until then it is known
only to be `FnOnce`, which is enough to infer its arguments and result.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir.queries import attrs, lang_item
from limonite.query import Db
from limonite.traits import normalize, relate
from limonite.traits.candidates import CANNOT_TELL
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import instantiate
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import fn_sig, trait_def
from limonite.ty.regions import ERASED, STATIC, Region
from limonite.ty.term import Args, Term, parts
from limonite.ty.types import CLOSURE_KIND_TYPES, CLOSURE_KINDS, ClosureKind

CALLABLES = frozenset({t.FnDef, t.FnPtr, t.Closure, t.CoroutineClosure})

FN_KINDS = {"fn": ClosureKind.FN, "fn_mut": ClosureKind.FN_MUT, "fn_once": ClosureKind.FN_ONCE}
ASYNC_FN_KINDS = {f"async_{name}": kind for name, kind in FN_KINDS.items()}


def closure_kind(closure: t.Closure | t.CoroutineClosure) -> ClosureKind | None:
    return CLOSURE_KINDS.get(closure.kind_ty)


def signature_of(infer: InferCtx, callee: Term, goals: list[Clause]) -> t.FnSig | None:
    """With the arguments as one tuple. None if the `Fn*` traits cannot call it."""
    if type(callee) is t.Closure or type(callee) is t.CoroutineClosure:
        pointer = callee.signature_ty
        assert type(pointer) is t.FnPtr
        signature = infer.instantiate(pointer.signature)
        signature = t.FnSig(signature.inputs[-1:], signature.output)
    else:
        if type(callee) is t.FnDef:
            if attrs(infer.db, callee.def_id).has("target_feature"):
                return None
            binder = infer.apply(fn_sig(infer.db, callee.def_id), callee.args)
        else:
            assert type(callee) is t.FnPtr
            binder = callee.signature
        signature = infer.instantiate(binder)
        if signature.unsafe or signature.variadic or signature.abi != "Rust":
            return None
        signature = t.FnSig((t.Tuple(signature.inputs),), signature.output)
    return normalize.normalize(infer, signature, goals)


def call_result(infer: InferCtx, args: Args, goals: list[Clause]) -> t.Ty | None:
    """Unifies a call of `args[0]` with the tuple `args[1]`, and gives the signature's output."""
    signature = signature_of(infer, args[0], goals)
    if signature is None or not relate.equate(infer, signature.inputs[0], args[1]):
        return None
    return signature.output


def fn_trait(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    callee = goal.self_ty
    wanted = FN_KINDS[trait_def(infer.db, goal.def_id).lang or ""]
    if wanted is not ClosureKind.FN_ONCE and isinstance(callee, t.Closure | t.CoroutineClosure):
        kind = closure_kind(callee)
        if kind is None:
            return CANNOT_TELL
        if kind > wanted:
            return None
        if type(callee) is t.CoroutineClosure:
            by_ref = callee.captures_by_ref_ty
            if type(by_ref) is not t.FnPtr:
                return CANNOT_TELL
            if by_ref.signature.value.escape:
                return None  # its future borrows from it, which `Fn::Output` cannot express
    goals: list[Clause] = []
    output = call_result(infer, goal.args, goals)
    if output is None:
        return None
    if type(callee) is t.FnPtr and (sized := infer.search.tables.sized) is not None:
        goals.append(TraitRef(sized, (output,)))
    return goals


def async_fn_trait(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    db = infer.db
    callee = goal.self_ty
    wanted = ASYNC_FN_KINDS[trait_def(db, goal.def_id).lang or ""]
    goals: list[Clause] = []
    output = call_result(infer, goal.args, goals)
    if output is None:
        return None
    if type(callee) is not t.CoroutineClosure:
        goals += [TraitRef(lang_item(db, name), (output,)) for name in ("future_trait", "sized")]
    if wanted is not ClosureKind.FN_ONCE and isinstance(callee, t.Closure | t.CoroutineClosure):
        kind = closure_kind(callee)
        if kind is None:
            helper = lang_item(db, "async_fn_kind_helper")
            goals.append(TraitRef(helper, (callee.kind_ty, CLOSURE_KIND_TYPES[wanted])))
        elif kind > wanted:
            return None
    return goals


def kind_helper(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    """`Kind: AsyncFnKindHelper<Wanted>` delays the test of a closure's kind until it is known."""
    kind, wanted = parts(goal)
    return [] if CLOSURE_KINDS[kind] <= CLOSURE_KINDS[wanted] else None


def call_value(infer: InferCtx, alias: t.Projection, goals: list[Clause]) -> t.Ty | None:
    """`FnOnce::Output`, or one of the associated types of the `AsyncFn*` traits."""
    db = infer.db
    callee = alias.self_ty
    output = call_result(infer, alias.args, goals)
    if output is None:
        return None
    is_async_output = alias.def_id.name == "Output" and (
        trait_def(db, alias.def_id.container).lang == "async_fn_once"
    )
    if type(callee) is not t.CoroutineClosure:
        if is_async_output:
            return t.Projection(lang_item(db, "future_output"), (output,))
        return output
    if is_async_output:
        result: t.Ty = parts(output)[1]
        return result
    assert type(callee.signature_ty) is t.FnPtr
    resume = callee.signature_ty.signature.value.inputs[0]
    signature = t.FnSig((resume, parts(alias)[1]), output)
    if len(alias.args) > 2:  # `CallRefFuture<'env>`
        return async_closure_coroutine(db, callee, ClosureKind.FN_MUT, parts(alias)[2], signature)
    unused = STATIC if infer.keeps_regions else ERASED  # a call by value borrows nothing
    return async_closure_coroutine(db, callee, ClosureKind.FN_ONCE, unused, signature)


def async_closure_coroutine(
    db: Db, closure: t.CoroutineClosure, kind: ClosureKind, region: Region, signature: t.FnSig
) -> t.Coroutine:
    """What a call of this `kind` returns; normalise it. `signature` is the closure's own,
    instantiated, and `region` is that of the borrow of the closure."""
    resume, inputs = signature.inputs
    yields, returns = parts(signature.output)
    kind_ty = CLOSURE_KIND_TYPES[max(kind, ClosureKind.FN_MUT)]
    helper_args = (closure.kind_ty, kind_ty, region, inputs, *closure.args[-2:])
    upvars = coroutine_upvars(helper_args) or t.Projection(
        lang_item(db, "async_fn_kind_upvars"), helper_args
    )
    coroutine = closure.def_id.child(DefKind.CLOSURE)
    return t.Coroutine(coroutine, (*closure.parent_args, kind_ty, resume, yields, returns, upvars))


def coroutine_upvars(helper_args: Args) -> t.Tuple | None:
    """The value of `AsyncFnKindHelper::Upvars`: the call's arguments, then the captures, owned
    or borrowed. None until the closure's captures are known."""
    _, wanted, region, inputs, owned, by_ref = helper_args
    if type(inputs) is not t.Tuple or type(owned) is not t.Tuple or type(by_ref) is not t.FnPtr:
        return None
    if wanted is CLOSURE_KIND_TYPES[ClosureKind.FN_ONCE]:
        return t.Tuple(inputs.elements + owned.elements)
    assert isinstance(region, Region)
    borrowed = instantiate(by_ref.signature, [region] * by_ref.signature.count).output
    return t.Tuple(inputs.elements + parts(borrowed))
