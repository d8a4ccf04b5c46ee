"""What Rust's rules promise about a scalar, for the optimiser.

Invariant: a hint holds in every program without undefined behaviour. Aliasing is promised only
for a function's parameters, since only there does the promise have a known extent.
"""

from __future__ import annotations

from functools import cache

from limonite.base.ids import DefKind
from limonite.codegen.builder import Hints
from limonite.codegen.forms import PAIR, Form
from limonite.traits.api import is_freeze, is_unpin
from limonite.ty import types as t
from limonite.ty.layout.nodes import Primitive, Scalar, Shape
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def

_PROMISING_NOTHING = ("unsafe_cell", "unsafe_pinned", "maybe_dangling", "manually_drop")


def is_restricted(scalar: Scalar) -> bool:
    """Whether some of its bit patterns are invalid."""
    return not scalar.maybe_uninit and (scalar.end + 1) % (1 << scalar.size * 8) != scalar.start


def of_loads(form: Form) -> tuple[Hints | None, Hints | None]:
    """For the first and second scalar of a value that is read from memory, or returned."""
    if form.load_hints is None:
        form.load_hints = _of_scalars(form, is_parameter=False)
    return form.load_hints


def of_parameters(form: Form) -> tuple[Hints | None, Hints | None]:
    return _of_scalars(form, is_parameter=True)


def _of_scalars(form: Form, is_parameter: bool) -> tuple[Hints | None, Hints | None]:
    layout = form.layout
    if layout.shape is Shape.VECTOR or layout.uninhabited:
        return None, None
    first = _of_part(form, layout.first, 0, is_parameter)
    if form.kind is not PAIR:
        return first, None
    return first, _of_part(form, layout.second, form.second_offset, is_parameter)


@cache
def of_scalar(scalar: Scalar) -> Hints | None:
    """What its range alone promises."""
    if scalar.maybe_uninit:
        return None
    if scalar.primitive is Primitive.INT and is_restricted(scalar):
        return Hints(defined=True, valid=(scalar.start, scalar.end))
    is_pointer = scalar.primitive is Primitive.POINTER
    return Hints(defined=True, non_null=is_pointer and 0 < scalar.start <= scalar.end)


def _of_part(form: Form, scalar: Scalar | None, offset: int, is_parameter: bool) -> Hints | None:
    plain = None if scalar is None else of_scalar(scalar)
    pointer = _safe_pointer_at(form, offset) if plain is not None and plain.non_null else None
    if pointer is None:
        return plain
    pointee, db = pointer.inner, form.forms.db
    if not is_parameter:
        return Hints(defined=True, non_null=True, align=pointee.align)
    is_shared = type(pointer.ty) is t.Ref and not pointer.ty.mutable
    is_exclusive = (is_freeze if is_shared else is_unpin)(db, MONO_ENV, pointee.ty)
    # A `Box` may be freed before the function returns.
    stays = is_exclusive and type(pointer.ty) is t.Ref and pointee.sized
    return Hints(
        defined=True,
        non_null=True,
        align=pointee.align,
        dereferenceable=pointee.size if stays else 0,
        unaliased=is_exclusive,
        read_only=is_exclusive and is_shared,
    )


def _safe_pointer_at(form: Form, offset: int) -> Form | None:
    """The reference or `Box` whose address lies at `offset`."""
    ty = form.ty
    if type(ty) is t.Ref:
        return None if offset else form
    if type(ty) is t.Adt:
        if ty.def_id.kind is not DefKind.STRUCT:
            return None
        lang = adt_def(form.forms.db, ty.def_id).lang
        if lang == "owned_box":
            return form if not offset and _uses_global_allocator(form) else None
        if lang in _PROMISING_NOTHING:
            return None
    elif type(ty) is not t.Tuple and type(ty) is not t.Closure:
        return None
    for start, field in form.fields():
        if start <= offset < start + field.size:
            return _safe_pointer_at(field, offset - start)
    return None


def _uses_global_allocator(box: Form) -> bool:
    """Another allocator may reach the memory of its boxes by pointers of its own."""
    allocator = box.ty.args[-1]
    db = box.forms.db
    return type(allocator) is t.Adt and adt_def(db, allocator.def_id).lang == "global_alloc_ty"
