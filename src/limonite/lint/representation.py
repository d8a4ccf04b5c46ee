"""Types whose layout is not what their declaration seems to promise."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.lint.context import LintContext
from limonite.query.engine import def_span
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.items import AdtDef
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.queries import (
    adt_def,
    discriminants,
    field_types,
    layout_of,
    normalize_erasing,
    param_env,
    type_of,
)


def check(cx: LintContext) -> None:
    for item in cx.items:
        if item.def_id.kind in (DefKind.STRUCT, DefKind.ENUM):
            if (adt := adt_def(cx.db, item.def_id)).repr.transparent:
                _check_transparent(cx, adt)
            elif adt.is_enum and adt.repr.c and adt.repr.int_type is None:
                _check_c_enum(cx, adt)
        elif type(item) is hir.StaticItem:
            layout = _layout(cx, _declared_type(cx, item.def_id, item.def_id))
            if layout is not None and layout.uninhabited:
                message = "this static has a type without values, so any use of it is undefined"
                cx.emit(warning("uninhabited_static", item.span, message))


def _check_c_enum(cx: LintContext, adt: AdtDef) -> None:
    """All of its discriminants must fit an `int`, or all an `unsigned int`."""
    values = discriminants(cx.db, adt.def_id)
    for count, variant in enumerate(adt.variants, 1):
        value, so_far = values[count - 1], values[:count]
        fits = t.I32.min <= value <= t.U32.max
        is_mixed = min(so_far) < 0 and max(so_far) > t.I32.max and not 0 <= value <= t.I32.max
        if not fits or is_mixed:
            message = "with this discriminant, a `repr(C)` enum is larger than C's `int`"
            found = warning(
                "repr_c_enums_larger_than_int", def_span(cx.db, variant.def_id), message
            )
            cx.emit(found.help("choose the size with a `repr` such as `i64`"))


def check_variant_sizes(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is not hir.AdtItem or len(item.variants) < 2:
            continue
        layout = _layout(cx, _declared_type(cx, item.def_id, item.def_id))
        if layout is None or layout.tag is None or layout.tag.niche is not None:
            continue
        sizes = [max(_used_bytes(cx, each) - layout.tag.scalar.size, 0) for each in layout.variants]
        *_, second, largest = sorted(sizes)
        if 0 < 3 * second < largest:
            message = f"this variant takes {largest} bytes, over three times as many as any other"
            variant = item.variants[sizes.index(largest)]
            cx.emit(warning("variant_size_differences", variant.span, message))


def _used_bytes(cx: LintContext, variant: Layout) -> int:
    """From the start of the enum, with the padding that the variant's own fields call for."""
    fields = [layout_of(cx.db, ty) for ty in variant.field_types]
    end = max([offset + field.size for offset, field in zip(variant.offsets, fields)], default=0)
    align = max([field.align for field in fields], default=1)
    return end + -end % align


def _declared_type(cx: LintContext, owner: DefId, definition: DefId) -> t.Ty:
    ty = erase_regions(type_of(cx.db, definition))
    return normalize_erasing(cx.db, param_env(cx.db, owner), ty)


def _layout(cx: LintContext, ty: t.Ty) -> Layout | None:
    try:
        return layout_of(cx.db, ty)
    except LayoutError:
        return None


def _check_transparent(cx: LintContext, adt: AdtDef) -> None:
    """Only one field may matter to the ABI, now or in a later version of another crate."""
    doubtful, has_data = [], False
    for field in adt.variants[0].fields:
        ty = _declared_type(cx, adt.def_id, field.def_id)
        layout = _layout(cx, ty)
        if layout is None or layout.size or layout.align > 1 or not layout.sized:
            has_data = True
        elif (reason := _why_it_may_matter(cx, adt.def_id, ty)) is not None:
            doubtful.append((field, reason))
    for field, reason in doubtful[0 if has_data else 1 :]:
        span = def_span(cx.db, field.def_id)
        message = f"this field of a transparent type has no size, but it holds {reason}"
        cx.emit(warning("repr_transparent_non_zst_fields", span, message))


def _why_it_may_matter(cx: LintContext, owner: DefId, ty: t.Ty) -> str | None:
    parts: list[t.Ty] = []
    if type(ty) is t.Tuple:
        parts += ty.elements
    elif type(ty) is t.Array:
        parts.append(ty.element)
    elif type(ty) is t.Adt:
        adt = adt_def(cx.db, ty.def_id)
        if _may_grow(cx, adt):
            return f"`{ty}`, to which its crate may add fields"
        if adt.repr.c:
            return f"`{ty}`, which is `repr(C)`"
        for variant in adt.variants:
            parts += field_types(cx.db, param_env(cx.db, owner), ty, variant.index)
    return next(filter(None, [_why_it_may_matter(cx, owner, part) for part in parts]), None)


def _may_grow(cx: LintContext, adt: AdtDef) -> bool:
    if adt.def_id.crate == cx.db.local_crate or cx.is_marked(adt.def_id, "rustc_pub_transparent"):
        return False
    open_ended = [adt.def_id, *[variant.def_id for variant in adt.variants]]
    if any([cx.is_marked(each, "non_exhaustive") for each in open_ended]):
        return True
    fields = [field for variant in adt.variants for field in variant.fields]
    declared = [hir_queries.definition(cx.db, field.def_id) for field in fields]
    return any([field is not None and field.visibility is not None for field in declared])
