"""The errors of declarative macros, where they are defined and where they are called."""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.limits import REPETITION_LIMIT
from limonite.base.span import Expansion, Span
from limonite.syntax.errors import describe
from limonite.syntax.tokens import TokenTree

if TYPE_CHECKING:
    from limonite.expand.rules.elements import Variable

_SPECIFIERS = (
    "the fragment specifiers are `block`, `expr`, `ident`, `item`, `lifetime`, `literal`, `meta`, "
    "`pat`, `pat_param`, `path`, `stmt`, `tt`, `ty` and `vis`"
)


def no_rules(span: Span) -> Diagnostic:
    return error(None, span, "a macro needs at least one rule")


def expected(span: Span, what: str) -> Diagnostic:
    return error(None, span, f"expected {what} in this macro definition")


def undelimited(span: Span, side: str) -> Diagnostic:
    return error(None, span, f"a rule's {side} must be in parentheses, brackets or braces")


def after_dollar(tree: TokenTree) -> Diagnostic:
    return error(None, tree.span, f"expected a name or `(` after `$`, found {describe(tree)}")


def missing_fragment(span: Span) -> Diagnostic:
    return error(None, span, "missing fragment specifier").help(_SPECIFIERS)


def unknown_fragment(span: Span, specifier: str) -> Diagnostic:
    return error(None, span, f"`{specifier}` is not a fragment specifier").help(_SPECIFIERS)


def optional_with_separator(span: Span) -> Diagnostic:
    return error(None, span, "a `?` repetition cannot have a separator")


def missing_operator(span: Span) -> Diagnostic:
    return error(None, span, "expected `*`, `+` or `?` to end this repetition")


def bad_computed(span: Span) -> Diagnostic:
    return error(None, span, "malformed `${...}` expression")


def duplicate_variable(span: Span, earlier: Span) -> Diagnostic:
    return error(None, span, "this matcher binds a name twice").label(earlier, "first bound here")


def empty_repetition(span: Span) -> Diagnostic:
    return error(None, span, "this repetition can match nothing, and so would never end")


def bad_follower(variable: str, follower: str, span: Span, allowed: tuple[str, ...]) -> Diagnostic:
    message = f"`{variable}` cannot be followed by `{follower}`"
    tokens = ", ".join([f"`{text}`" for text in allowed if not text.startswith("$")])
    return error(None, span, message, "not allowed here").note(f"what may follow includes {tokens}")


def ambiguous(span: Span, variables: list[str], token_count: int) -> Diagnostic:
    options = [f"`${name}`" for name in variables] + ["a token of the rule"] * bool(token_count)
    return error(None, span, f"ambiguous macro call: this could begin {' or '.join(options)}")


def several_matches(span: Span) -> Diagnostic:
    return error(None, span, "ambiguous macro call: it matches the rule in more than one way")


def no_rule_expects(tree: TokenTree, name: str) -> Diagnostic:
    diagnostic = error(None, tree.span, f"no rule of `{name}!` expects {describe(tree)} here")
    if tree.text.startswith("$") and tree.text not in ("$", "$crate"):
        diagnostic.note("a fragment, once captured, is no longer matched by its tokens")
    return diagnostic


def unexpected_end(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"`{name}!` needs more input here", "missing tokens")


def still_repeating(variable: Variable) -> Diagnostic:
    message = f"`${variable.name.text}` repeats, so it must be inside one more `$(...)`"
    return error(None, variable.span, message)


def nothing_repeats(span: Span) -> Diagnostic:
    return error(None, span, "this repetition holds no variable that repeats at this depth")


def unequal_repeats(span: Span, counts: dict[str, int]) -> Diagnostic:
    listed = " and ".join([f"`${name}` has {count}" for name, count in counts.items()])
    return error(None, span, f"the variables of a repetition need equally many matches: {listed}")


def must_repeat(span: Span) -> Diagnostic:
    return error(None, span, "a `+` repetition must repeat at least once")


def too_many_tokens(expansion: Expansion) -> Diagnostic:
    message = f"`{expansion.name}!` writes more than {REPETITION_LIMIT:,} tokens in one list"
    return error(None, expansion.call_site, message)


def pattern_before_bar(variable: Span) -> Diagnostic:
    message = "from edition 2021 on, a `pat` fragment takes the `|` that follows it"
    found = warning("rust_2021_incompatible_or_patterns", variable, message)
    return found.fix("keep its meaning", variable.end(), "_param")
