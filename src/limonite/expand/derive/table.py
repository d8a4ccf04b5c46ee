"""The built-in derives, by the name that `#[rustc_builtin_macro]` gives."""

from collections.abc import Callable

from limonite.base.diagnostics import unsupported
from limonite.base.span import Expansion
from limonite.expand.cfg import configure_throughout
from limonite.expand.context import ExpandContext, ExpansionError, own_span
from limonite.expand.derive import compare, errors, values
from limonite.expand.derive.subject import Adt, Subject
from limonite.syntax import ast

_DERIVES: dict[str, Callable[[Subject], list[ast.Impl]]] = {
    "Clone": values.clone,
    "ConstParamTy": values.const_param_ty,
    "Copy": values.copy,
    "Debug": values.debug,
    "Default": values.default,
    "Eq": compare.eq,
    "Hash": compare.hash_,
    "Ord": compare.ord_,
    "PartialEq": compare.partial_eq,
    "PartialOrd": compare.partial_ord,
}
_FOR_UNIONS = ("Clone", "Copy", "Eq")  # the rest would have to know which field is in use


def derive(
    cx: ExpandContext, name: str, item: Adt, expansion: Expansion, is_const: bool, with_copy: bool
) -> list[ast.Item]:
    expander = values.clone_with_copy if name == "Clone" and with_copy else _DERIVES.get(name)
    if expander is None:
        cx.emit(unsupported(expansion.call_site, f"`#[derive({expansion.name})]`"))
        return []
    if isinstance(item, ast.Union) and name not in _FOR_UNIONS:
        cx.emit(errors.not_for_unions(expansion.call_site, name))
        return []
    configure_throughout(cx, item)
    try:
        return [*expander(Subject(cx, item, own_span(cx, expansion), is_const))]
    except ExpansionError as failure:
        assert failure.diagnostic is not None
        cx.emit(failure.diagnostic)
        return []
