"""From parsed flags to a `Job`, with rustc's defaults.

Invariant: nothing is written here, and a flag that cannot be honoured is a warning or an error.
"""

import os
import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from limonite.base.diagnostics import DiagnosticSink, warning
from limonite.base.expected_cfg import expected_cfg
from limonite.base.options import Cfg, Options
from limonite.base.source import SourceFile
from limonite.driver.codegen_flags import CodegenFlags, read_codegen_flags
from limonite.driver.crate_root import root_attributes
from limonite.driver.flags import (
    IGNORED_FLAGS,
    JSON_OPTIONS,
    REFUSED_FLAGS,
    UsageError,
    flags_given,
    unstable_options,
)
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.outputs import default_name, place_outputs, requested_outputs
from limonite.driver.target_cfg import TARGET_TRIPLE, target_cfg

# Each with how the crate is compiled.
_CRATE_TYPES = {
    "bin": "bin",
    **dict.fromkeys(("lib", "rlib", "cdylib", "staticlib"), "lib"),
    "proc-macro": "proc-macro",
}
UNSUPPORTED_CRATE_TYPES = ("dylib",)
_LINK_MODIFIER = re.compile(r"[+-](bundle|verbatim|whole-archive)")
_SEARCH_KINDS = ("all", "crate", "dependency", "framework", "native")


def make_job(arguments: Namespace, root: SourceFile, sink: DiagnosticSink) -> Job:
    def warn(message: str) -> None:
        sink.emit(warning(None, None, message))

    _check_unsupported_flags(arguments, warn)
    _set_error_as_bug(unstable_options(arguments).get("treat-err-as-bug"), sink)
    codegen = read_codegen_flags(arguments.codegen, warn)
    attributes = root_attributes(root, int(arguments.edition))
    stem = _stem(arguments.crate_name, attributes.get("crate_name"), root)
    types = ",".join(arguments.crate_type or [attributes.get("crate_type") or "bin"]).split(",")
    crate_type = _crate_type(types)
    options = _options(arguments, codegen, stem.replace("-", "_"), crate_type)

    def name_of(kind: Emit) -> str:
        product = "bin" if arguments.test else crate_type
        return default_name(kind, stem, options.crate_name, product, codegen.extra_filename)

    requested = requested_outputs(arguments.emit, ["bin"] if arguments.test else types)
    if Emit.LLVM_IR in requested and options.backend != "llvm":
        raise UsageError(f"`--emit=llvm-ir` needs the LLVM back end, not `{options.backend}`")
    return Job(
        options=options,
        source=root,
        outputs=place_outputs(requested, arguments.output, arguments.out_dir, name_of, warn),
        externs=dict([_extern(word) for word in arguments.extern]),
        needs_library="no_core" not in attributes,
        log=_log_levels(),
        incremental=Path(codegen.incremental) if codegen.incremental else None,
        statistics=frozenset(unstable_options(arguments)) & {"query-stats", "time-passes"},
    )


def _options(arguments: Namespace, codegen: CodegenFlags, name: str, crate_type: str) -> Options:
    bootstrap = os.environ.get("RUSTC_BOOTSTRAP", "")
    unstable = bootstrap == "1" or name in bootstrap.split(",")
    cfg = target_cfg(
        debug_assertions=codegen.debug_assertions,
        overflow_checks=codegen.overflow_checks,
        panic=codegen.panic,
        target_features=codegen.target_features,
        unstable=unstable,
    )
    harness = "test" if arguments.test else "proc-macro" if crate_type == "proc-macro" else ""
    if arguments.test:
        cfg |= {("test", None)}
    if crate_type == "proc-macro":
        cfg |= {("proc_macro", None)}
    return Options(
        crate_name=name,
        crate_type="bin" if harness else crate_type,
        harness=harness,
        # A library and a program of one name are different crates, so `foo` can use `libfoo`.
        # A program may have the name of a library that it uses.
        metadata=codegen.metadata + ("" if crate_type == "bin" or arguments.test else " lib"),
        edition=int(arguments.edition),
        cfg=cfg | {_cfg(word) for word in arguments.cfg},
        check_cfg=_check_cfg(tuple(arguments.check_cfg)),
        unstable_features=unstable,
        opt_level=codegen.opt_level,
        debug_assertions=codegen.debug_assertions,
        overflow_checks=codegen.overflow_checks,
        panic="unwind" if harness == "proc-macro" else codegen.panic,
        backend=_backend(unstable_options(arguments).get("codegen-backend")),
        debuginfo=codegen.debuginfo,
        target_cpu=codegen.target_cpu,
        target_features=codegen.target_features,
        search_paths=tuple([_search_path(word) for word in arguments.L]),
        native_libraries=tuple([_native_library(word) for word in arguments.l]),
        link_args=codegen.link_args,
        linker=codegen.linker,
        cap_lints=arguments.cap_lints,
        validate_mir="validate-mir" in unstable_options(arguments),
    )


def _check_unsupported_flags(arguments: Namespace, warn: Callable[[str], None]) -> None:
    if refused := flags_given(arguments, REFUSED_FLAGS):
        raise UsageError(f"limonite does not support `{refused[0]}` yet")
    if arguments.target not in (None, TARGET_TRIPLE):
        raise UsageError(f"limonite's only target is {TARGET_TRIPLE}, not `{arguments.target}`")
    json_options = ",".join(arguments.json).split(",")
    ignored = [f"--json={each}" for each in json_options if each not in ("", *JSON_OPTIONS)]
    for flag in [*flags_given(arguments, IGNORED_FLAGS), *ignored]:
        warn(f"limonite does not support `{flag}` yet, and ignores it")


def _log_levels() -> dict[str, int]:
    if not (text := os.environ.get("LIMONITE_LOG")):
        return {}
    from limonite.driver.tracing import read_filter

    return read_filter(text)


def _set_error_as_bug(count: str | None, sink: DiagnosticSink) -> None:
    if count and not (count.isdecimal() and int(count)):
        raise UsageError(f"`-Z treat-err-as-bug` takes a number from 1, not `{count}`")
    if count is not None and isinstance(sink, LevelledSink):
        sink.error_as_bug = int(count or 1)


def _backend(name: str | None) -> str:
    if name is None:
        return Options().backend
    from limonite.codegen.backends import BACKENDS, missing_requirement

    if name not in BACKENDS:
        raise UsageError(f"`-Z codegen-backend` takes {', '.join(BACKENDS)}, not `{name}`")
    if (missing := missing_requirement(name)) is not None:
        raise UsageError(missing)
    return name


def _stem(from_flag: str | None, from_attribute: str | None, root: SourceFile) -> str:
    if from_flag is not None and from_attribute not in (None, from_flag):
        raise UsageError(f"`--crate-name` is `{from_flag}`, but the source says `{from_attribute}`")
    stem = name = from_attribute if from_flag is None else from_flag
    if stem is None or name is None:
        stem = Path(root.name).stem if root.path else "rust_out"
        name = stem.replace("-", "_")
    if not re.fullmatch(r"\w+", name):
        raise UsageError(
            f"`{name}` cannot name a crate: give `--crate-name` a name of letters, digits and `_`"
        )
    return stem


def _crate_type(words: list[str]) -> str:
    chosen = set()
    for word in words:
        if word in UNSUPPORTED_CRATE_TYPES:
            raise UsageError(f"limonite does not support the crate type `{word}` yet")
        if word not in _CRATE_TYPES:
            raise UsageError(f"unknown crate type `{word}`: it must be {', '.join(_CRATE_TYPES)}")
        chosen.add(_CRATE_TYPES[word])
    if len(chosen) > 1:
        raise UsageError("a crate can be only one of a program, a library and a procedural macro")
    return chosen.pop()


def _cfg(word: str) -> Cfg:
    found = re.fullmatch(r'\s*(?:r#)?([^\W\d]\w*)\s*(?:=\s*"((?:[^"\\]|\\["\\])*)"\s*)?', word)
    if found is None:
        raise UsageError(f'`--cfg` takes `name` or `name="value"`, quotes included, not `{word}`')
    name, value = found.groups()
    return name, None if value is None else re.sub(r"\\(.)", r"\1", value)


def _check_cfg(specs: tuple[str, ...]) -> tuple[str, ...]:
    try:
        expected_cfg(specs)
    except ValueError as spec:
        form = 'cfg(NAME, ..., values("VALUE", ...))'
        raise UsageError(f"`--check-cfg` takes `{form}`, not `{spec}`") from None
    return specs


def _extern(word: str) -> tuple[str, Path | None]:
    name, _, path = word.partition("=")
    if not name.isidentifier():
        raise UsageError(f"`--extern` needs a crate's name, and `{name}` is not an identifier")
    return name, Path(path) if path else None


def _search_path(word: str) -> str:
    kind, equals, path = word.partition("=")
    path = path if equals and kind in _SEARCH_KINDS else word
    if not path:
        raise UsageError("`-L` needs a directory")
    return path


def _native_library(word: str) -> str:
    prefix, _, names = word.rpartition("=")
    kind, _, modifiers = prefix.partition(":")
    if not names.partition(":")[0] or kind not in ("", "dylib", "static"):
        raise UsageError(f"`-l` takes NAME, dylib=NAME or static=NAME, not `{word}`")
    for modifier in modifiers.split(",") if modifiers else ():
        if not _LINK_MODIFIER.fullmatch(modifier):
            raise UsageError(f"limonite does not support the link modifier `{modifier}`")
    return word
