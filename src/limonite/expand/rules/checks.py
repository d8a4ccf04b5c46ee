"""What a macro's rules must satisfy where they are defined, whether or not they are ever used."""

from limonite.base.span import Span
from limonite.expand.context import ExpandContext
from limonite.expand.rules import errors
from limonite.expand.rules.elements import (
    Computed,
    Delimited,
    Element,
    Repetition,
    Variable,
    VariableKey,
    key_of,
)
from limonite.syntax.errors import unstable
from limonite.syntax.tokens import IDENT, LIFETIME, Fragment, Token

# What may follow each fragment that has no clear end. The rest may be followed by anything.
_AFTER_EXPR = ("=>", ",", ";")
_AFTER_PAT = ("=>", ",", "=", "if", "in")
_AFTER_TYPE = ("{", "[", "=>", ",", ">", ">>", "=", ":", ";", "|", "as", "where", "$block")
_AFTER_VIS = (
    ",", "(", "[", "!", "*", "&", "&&", "?", "<", "<<", "::", "$ident", "$ty", "$path",
)  # fmt: skip
_FOLLOWERS: dict[Fragment, tuple[str, ...]] = {
    Fragment.EXPR: _AFTER_EXPR,
    Fragment.EXPR_2021: _AFTER_EXPR,
    Fragment.STMT: _AFTER_EXPR,
    Fragment.PAT: _AFTER_PAT,
    Fragment.PAT_PARAM: (*_AFTER_PAT, "|"),
    Fragment.PATH: _AFTER_TYPE,
    Fragment.TY: _AFTER_TYPE,
    Fragment.VIS: _AFTER_VIS,
}

Follower = Token | Variable | Delimited


def check_matcher(cx: ExpandContext, elements: list[Element]) -> None:
    _check_bindings(cx, elements, {})
    _check_followers(cx, elements, [])


def check_transcriber(cx: ExpandContext, elements: list[Element]) -> None:
    for element in elements:
        if isinstance(element, Delimited | Repetition):
            check_transcriber(cx, element.elements)
        elif isinstance(element, Computed):
            feature = "macro_metavar_expr" + ("_concat" if element.function == "concat" else "")
            if not cx.allows(feature, element.span):
                cx.emit(unstable(element.span, feature, "this `$` form"))


def _check_bindings(
    cx: ExpandContext, elements: list[Element], bound: dict[VariableKey, Span]
) -> None:
    for element in elements:
        if isinstance(element, Variable):
            earlier = bound.get(key_of(element.name))
            if earlier is not None:
                cx.emit(errors.duplicate_variable(element.span, earlier))
            bound[key_of(element.name)] = element.span
        elif isinstance(element, Delimited | Repetition):
            if isinstance(element, Repetition) and element.separator is None:
                if all(_may_be_empty(inner) for inner in element.elements):
                    cx.emit(errors.empty_repetition(element.span))
            _check_bindings(cx, element.elements, bound)


def _may_be_empty(element: Element) -> bool:
    if isinstance(element, Variable):
        return element.fragment is Fragment.VIS
    return isinstance(element, Repetition) and element.operator != "+"


def _check_followers(cx: ExpandContext, elements: list[Element], after: list[Follower]) -> None:
    """`after` is what can come once `elements` are over."""
    for index, element in enumerate(elements):
        if isinstance(element, Delimited):
            _check_followers(cx, element.elements, [])
        if not isinstance(element, Variable | Repetition):
            continue
        followers, reaches_end = _first(elements[index + 1 :])
        if reaches_end:
            followers += after
        if isinstance(element, Repetition):
            if element.separator is not None:
                followers.append(element.separator)
            _check_followers(cx, element.elements, followers)
        elif element.fragment in _FOLLOWERS:
            for follower in followers:
                if _is_old_pattern(element) and _show(follower) == "|":
                    cx.emit(errors.pattern_before_bar(element.span))
                if not _may_follow(element.fragment, follower):
                    allowed = _FOLLOWERS[element.fragment]
                    cx.emit(
                        errors.bad_follower(_show(element), _show(follower), follower.span, allowed)
                    )


def _is_old_pattern(variable: Variable) -> bool:
    """Whether it is a `pat` that, unlike those of later editions, stops at a `|`."""
    return variable.fragment is Fragment.PAT_PARAM and variable.span.snippet().endswith("pat")


def _first(elements: list[Element]) -> tuple[list[Follower], bool]:
    """What `elements` can begin with, and whether they can match nothing."""
    first: list[Follower] = []
    for element in elements:
        if not isinstance(element, Repetition):
            assert not isinstance(element, Computed)
            return [*first, element], False
        inner, inner_may_be_empty = _first(element.elements)
        first += inner
        if inner_may_be_empty and element.separator is not None:
            first.append(element.separator)
        if element.operator == "+" and not inner_may_be_empty:
            return first, False
    return first, True


def _may_follow(fragment: Fragment, follower: Follower) -> bool:
    if isinstance(follower, Variable):
        return follower.fragment in _FOLLOWERS[fragment]
    if fragment is Fragment.VIS and isinstance(follower, Token):
        if follower.kind in (IDENT, LIFETIME):
            return follower.text != "priv"
    return follower.text in _FOLLOWERS[fragment]


def _show(follower: Follower) -> str:
    if isinstance(follower, Variable):
        return f"${follower.name.text}:{follower.fragment[1:].removesuffix('_2021')}"
    return follower.text
