"""The coded errors of lint attributes, and the lints that are reported under a code."""

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.span import Span
from limonite.lint.levels import Setting

# These are reported under an error code, at any level.
ERROR_CODES = {
    "ambiguous_glob_imports": "E0659",
    "bindings_with_variant_name": "E0170",
    "conflicting_repr_hints": "E0566",
    "pub_use_of_private_extern_crate": "E0365",
    "uncovered_param_in_projection": "E0210",
    "unsafe_op_in_unsafe_fn": "E0133",
}


def not_a_lint(span: Span) -> Diagnostic:
    found = error("E0452", span, "this is not the name of a lint")
    return found.help('list the lints by name, and end with `reason = "..."` if you like')


def overruled(setting: Setting, forbidding: Setting, is_by_group: bool) -> Diagnostic:
    message = f"`{setting.level}({setting.name})` cannot override `forbid({forbidding.name})`"
    if is_by_group:
        found = warning("forbidden_lint_groups", setting.span, message)
    else:
        found = error("E0453", setting.span, message, "overruled")
    if forbidding.span is None:
        return found.note("it is forbidden on the command line")
    return found.label(forbidding.span, "forbidden here")


def unknown_tool(span: Span, lint: str) -> Diagnostic:
    return error("E0710", span, f"the lint `{lint}` is of an unknown tool")
