"""What can go wrong only once a program is instantiated or linked."""

import re

from limonite.base.diagnostics import Diagnostic, Level, error, warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty.instance import Instance
from limonite.ty.types import Ty


def endless_instantiation(db: Db, instance: Instance) -> Diagnostic:
    message = f"reached the recursion limit while instantiating `{instance.def_id}`"
    return error(None, def_span(db, instance.def_id), message).note(
        "each instance calls another with larger generic arguments"
    )


def no_layout(span: Span, reason: Exception) -> Diagnostic:
    return error(None, span, f"a type used here cannot be laid out: {reason}")


def transmute_sizes(span: Span, source: Ty, target: Ty) -> Diagnostic:
    return error("E0512", span, f"cannot transmute `{source}` to `{target}`: their sizes differ")


def duplicate_symbol(db: Db, definition: DefId, name: str) -> Diagnostic:
    return error(None, def_span(db, definition), f"symbol `{name}` is already defined")


def no_main(crate: str) -> Diagnostic:
    return error("E0601", None, f"`main` function not found in crate `{crate}`")


def required_item(what: str) -> Diagnostic:
    return error(None, None, f"{what} required, but not found")


def bad_assembly(span: Span | None, problem: str) -> Diagnostic:
    return error(None, span, f"invalid inline assembly: {problem}")


def refused_assembly(said: str, blocks: list[tuple[Span, str]]) -> Diagnostic:
    """`blocks` have their text. The assembler quotes the faulty line after its complaint."""
    complaint, *quoted = said.strip().splitlines() or [""]
    problem = re.split(r"(?i)(?:error|:\d+): ", complaint)[-1]
    words = [*re.findall(r"[`'](.+?)'", complaint), *" ".join(quoted[:1]).split()[:1]]
    spans = [span for word in words for span, text in blocks if word in text]
    spans += [span for span, _ in blocks]
    return bad_assembly(spans[0] if spans else None, problem).note(said.strip())


def not_naked(span: Span) -> Diagnostic:
    return error(None, span, "`naked_asm!` can be used only as the body of a naked function")


def beyond_back_end(
    backend: str, what: str, span: Span | None = None, user_call: Span | None = None
) -> Diagnostic:
    """`user_call` is what led to `span`, if that is in the library."""
    found = error(None, user_call or span, f"the back end `{backend}` does not support {what}")
    if user_call is not None:
        found = found.note(f"the library needs it at {span}")
    return found.help("try the default back end, `llvm`")


def user_calls(db: Db) -> dict[object, Span]:
    """For `db.state`: for each instance, the first call in the user's code that led to it."""
    return {}


def other_panic_strategy(crate: str, theirs: str, ours: str) -> Diagnostic:
    message = (
        f"the crate `{crate}` requires the panic strategy `{theirs}`, and this one has `{ours}`"
    )
    return error(None, None, message).help("give both the same `-C panic`")


def vector_needs_feature(span: Span, abi: str, feature: str) -> Diagnostic:
    message = f'passing this vector by the "{abi}" convention needs the target feature `{feature}`'
    return error(None, span, message).help(
        f'add `#[target_feature(enable = "{feature}")]`, or `-C target-feature=+{feature}`'
    )


def copied_dylib_state(static: DefId) -> Diagnostic:
    message = f"limonite cannot share the static `{static}` of a `dylib` with a `cdylib`"
    return error(None, None, message).help("for a copy of its own, build that crate as an `rlib`")


def no_static_library(name: str) -> Diagnostic:
    message = f"could not find the native static library `{name}`"
    return error(None, None, message).help("name its folder with `-L`, or link it with `-bundle`")


def nothing_to_rename(name: str) -> Diagnostic:
    return error(None, None, f"`-l` renames `{name}`, but no `#[link]` of the crate names it")


def needed_libraries(flags: str) -> Diagnostic:
    """Build systems look for these words."""
    return Diagnostic(Level.NOTE, None, None, f"native-static-libs: {flags}")


def link_failed(linker: str, output: str) -> Diagnostic:
    return error(None, None, f"linking with `{linker}` failed").note(output.strip())


def linker_said(linker: str, text: str) -> Diagnostic:
    return warning("linker_messages", None, f"`{linker}` says: {text}")
