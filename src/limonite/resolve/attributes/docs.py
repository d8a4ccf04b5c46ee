"""The forms of `#[doc(..)]` that the compiler checks. The rest are for a documentation tool."""

from limonite.resolve.attributes import errors
from limonite.resolve.attributes.forms import is_word, text_of
from limonite.resolve.attributes.targets import Subject, Target
from limonite.syntax import ast

_FEATURES = {
    "attribute": "rustdoc_internals",
    "auto_cfg": "doc_cfg",
    "cfg": "doc_cfg",
    "fake_variadic": "rustdoc_internals",
    "keyword": "rustdoc_internals",
    "masked": "doc_masked",
    "notable_trait": "doc_notable_trait",
    "rust_logo": "rustdoc_internals",
    "search_unbox": "rustdoc_internals",
}
_NEVER_SEARCHED = (
    Target.ARM, Target.CLOSURE, Target.CRATE, Target.FOREIGN_MOD, Target.IMPL, Target.STATEMENT,
    Target.EXPRESSION,
)  # fmt: skip


def check_docs(subject: Subject, written: list[ast.MetaItem]) -> None:
    """`written` are all the `doc` attributes of one node."""
    inlining: dict[str, ast.MetaItem] = {}
    for meta in written:
        for entry in meta.items or ():
            if entry.name == "alias":
                _check_aliases(subject, meta, entry)
            elif entry.name in ("inline", "no_inline"):
                inlining.setdefault(entry.name, entry)
            elif entry.name == "rust_logo" and subject.target is not Target.CRATE:
                continue
            elif entry.name in _FEATURES:
                subject.require(_FEATURES[entry.name], meta.span, f"`#[doc({entry.name})]`")
    if len(inlining) == 2:
        first = next(iter(inlining.values()))
        subject.report(first.span, "`doc(inline)` and `doc(no_inline)` contradict each other")


def _check_aliases(subject: Subject, meta: ast.MetaItem, entry: ast.MetaItem) -> None:
    if is_word(entry):
        subject.report(entry.span, '`alias` takes a string, as in `alias = "name"`')
        return
    for each in [entry] if entry.items is None else entry.items:
        alias = text_of(each)
        if alias is None:
            subject.db.emit(errors.malformed(meta, '(alias = "name")'))
        elif fault := _fault_of_alias(subject, alias):
            subject.report(each.span, f"a documentation alias cannot {fault}")


def _fault_of_alias(subject: Subject, alias: str) -> str | None:
    if not alias or alias != alias.strip(" "):
        return "be empty, or start or end with a space"
    if any(each in "\"'" or (each.isspace() and each != " ") for each in alias):
        return "hold quotes, tabs or line ends"
    if subject.target in _NEVER_SEARCHED:
        return f"be used on {subject.target}"
    if isinstance(subject.parent, ast.Impl) and subject.parent.trait is not None:
        if subject.target in (Target.ASSOCIATED_CONST, Target.ASSOCIATED_TYPE):
            return f"be used on {subject.target} in a trait's impl"
    ident = getattr(subject.node, "ident", None)
    return "be the item's own name" if ident is not None and ident.name == alias else None
