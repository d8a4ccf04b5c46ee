"""From parsed flags to a `Job`, with rustc's defaults.

Invariant: nothing is written here, and a flag that cannot be honoured is an error.
"""

import os
import re
from argparse import Namespace
from collections.abc import Container
from pathlib import Path

from msgspec.structs import replace

from limonite.base.diagnostics import DiagnosticSink, warning
from limonite.base.options import DebugLevel, Options, Tuning
from limonite.base.source import SourceFile
from limonite.driver.job import Emit, Job
from limonite.driver.library.sysroot import sysroot
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.cfg_flags import checked_specs, given_cfg
from limonite.driver.options.checks import sanitizer_checks
from limonite.driver.options.codegen_flags import CodegenFlags, read_codegen_flags
from limonite.driver.options.crate_root import root_attributes
from limonite.driver.options.flags import UsageError, remapping, unstable_options
from limonite.driver.options.target_cfg import TARGET_TRIPLE, target_cfg
from limonite.driver.outputs import default_name, place_outputs, requested_outputs

# Each with how the crate is compiled.
_CRATE_TYPES = {
    "bin": "bin",
    **dict.fromkeys(("lib", "rlib", "dylib", "cdylib", "staticlib"), "lib"),
    "proc-macro": "proc-macro",
}
_SHARED_TYPES = ("dylib", "cdylib", "proc-macro")
_LINK_MODIFIER = re.compile(r"[+-](bundle|verbatim|whole-archive)")
_SEARCH_KINDS = ("all", "crate", "dependency", "framework", "native")


def make_job(arguments: Namespace, root: SourceFile, sink: DiagnosticSink) -> Job:
    def warn(message: str) -> None:
        sink.emit(warning(None, None, message))

    _check_toolchain(arguments)
    _set_error_as_bug(unstable_options(arguments).get("treat-err-as-bug"), sink)
    codegen = read_codegen_flags(arguments.codegen, warn)
    attributes = root_attributes(root, int(arguments.edition))
    stem = _stem(arguments.crate_name, attributes.get("crate_name"), root)
    types = ",".join(arguments.crate_type or [attributes.get("crate_type") or "bin"]).split(",")
    crate_type = _crate_type(types)
    options = _options(arguments, codegen, stem.replace("-", "_"), crate_type, sink)
    if options.static_runtime:
        for dropped in [each for each in types if each in _SHARED_TYPES]:
            # cargo looks for these words.
            warn(f"dropping unsupported crate type `{dropped}`, as `+crt-static` rules it out")
            types.remove(dropped)

    def name_of(kind: Emit) -> str:
        product = "bin" if arguments.test else crate_type
        return default_name(kind, stem, options.crate_name, product, codegen.extra_filename)

    requested = requested_outputs(arguments.emit, ["bin"] if arguments.test else types)
    _check_back_end(options, requested)
    if options.makes_crate_file and set(requested) <= {Emit.METADATA, Emit.DEP_INFO}:
        options = replace(options, only_metadata=True)
    shown = options.remapping.apply(root.written, "macro") if root.path else None
    return Job(
        options=options,
        source=SourceFile(root.written, root.path, root.text, shown),
        outputs=place_outputs(requested, arguments.output, arguments.out_dir, name_of, warn),
        externs=_externs(arguments.extern),
        needs_library="no_core" not in attributes,
        log=_log_levels(),
        incremental=Path(codegen.incremental) if codegen.incremental else None,
        statistics=frozenset(unstable_options(arguments)) & {"query-stats", "time-passes"},
    )


def _options(
    arguments: Namespace, codegen: CodegenFlags, name: str, crate_type: str, sink: DiagnosticSink
) -> Options:
    bootstrap = os.environ.get("RUSTC_BOOTSTRAP", "")
    unstable = bootstrap == "1" or name in bootstrap.split(",")
    cfg = target_cfg(
        debug_assertions=codegen.debug_assertions,
        overflow_checks=codegen.overflow_checks,
        panic=codegen.panic,
        target_features=codegen.target_features,
        static_runtime=codegen.static_runtime,
        fixed_address=codegen.fixed_address,
        unstable=unstable,
    )
    harness = "test" if arguments.test else "proc-macro" if crate_type == "proc-macro" else ""
    if arguments.test and codegen.panic == "abort":
        raise UsageError("tests catch panics, so they cannot be built with `-C panic=abort`")
    if arguments.test:
        cfg |= {("test", None)}
    if crate_type == "proc-macro":
        cfg |= {("proc_macro", None)}
    checks = sanitizer_checks(arguments)
    if harness == "proc-macro":  # which runs as a part of the compiler
        checks = None
    if checks is not None:
        cfg |= {("sanitize", "undefined")}
    return Options(
        crate_name=name,
        crate_type="bin" if harness else crate_type,
        harness=harness,
        # A library and a program of one name are different crates, so `foo` can use `libfoo`.
        # A program may have the name of a library that it uses.
        metadata=codegen.metadata + ("" if crate_type == "bin" or arguments.test else " lib"),
        edition=int(arguments.edition),
        cfg=cfg | given_cfg(arguments.cfg, sink),
        check_cfg=checked_specs(tuple(arguments.check_cfg)),
        unstable_features=unstable,
        opt_level=codegen.opt_level,
        debug_assertions=codegen.debug_assertions,
        overflow_checks=codegen.overflow_checks,
        panic="unwind" if harness == "proc-macro" else codegen.panic,
        backend=_backend(unstable_options(arguments).get("codegen-backend")),
        debuginfo=(
            DebugLevel.LIBRARY
            if "debug-library" in unstable_options(arguments)
            else codegen.debuginfo
        ),
        collapsed_macros=codegen.collapsed_macros,
        target_cpu=codegen.target_cpu,
        target_features=codegen.target_features,
        tuning=codegen.tuning,
        search_paths=tuple([_search_path(word) for word in arguments.L]),
        native_libraries=tuple([_native_library(word) for word in arguments.l]),
        static_runtime=codegen.static_runtime,
        fixed_address=codegen.fixed_address,
        lto=codegen.lto,
        link_flags=codegen.link_flags,
        link_args=codegen.link_args,
        linker=codegen.linker,
        remapping=remapping(arguments),
        cap_lints=arguments.cap_lints,
        checks=checks,
        validate_mir="validate-mir" in unstable_options(arguments),
    )


def _check_toolchain(arguments: Namespace) -> None:
    if arguments.sysroot is not None and Path(arguments.sysroot).resolve() != sysroot().resolve():
        raise UsageError("limonite cannot use another `--sysroot`; see LIMONITE_RUST_SRC")
    if arguments.target not in (None, TARGET_TRIPLE):
        raise UsageError(f"limonite's only target is {TARGET_TRIPLE}, not `{arguments.target}`")


def _check_back_end(options: Options, requested: Container[Emit]) -> None:
    if options.checks is not None and (options.backend != "llvm" or Emit.C in requested):
        raise UsageError("the sanitizer needs the LLVM back end")
    if options.checks is not None and options.static_runtime:
        raise UsageError("the sanitizer needs the shared C library, which `+crt-static` rules out")
    if Emit.LLVM_IR in requested and options.backend != "llvm":
        raise UsageError(f"`--emit=llvm-ir` needs the LLVM back end, not `{options.backend}`")
    if options.backend == "cranelift" and Tuning.NO_JUMP_TABLES in options.tuning:
        raise UsageError("the Cranelift back end does not support `-C jump-tables=no`")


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
        if word not in _CRATE_TYPES:
            raise UsageError(f"unknown crate type `{word}`: it must be {', '.join(_CRATE_TYPES)}")
        chosen.add(_CRATE_TYPES[word])
    if len(chosen) > 1:
        raise UsageError("a crate can be only one of a program, a library and a procedural macro")
    return chosen.pop()


def _externs(words: list[str]) -> dict[str, Path | None]:
    """A name may come once for each form of its crate. As with rustc, an `rlib` is preferred."""
    externs: dict[str, Path | None] = {}
    for word in words:
        name, _, path = word.partition("=")
        if not name.isidentifier():
            raise UsageError(f"`--extern` needs a crate's name, and `{name}` is not an identifier")
        if externs.get(name) is None or (path and not path.endswith(".so")):
            externs[name] = Path(path) if path else None
    return externs


def _search_path(word: str) -> tuple[str, str]:
    kind, equals, path = word.partition("=")
    if not equals or kind not in _SEARCH_KINDS:
        kind, path = "all", word
    if not path:
        raise UsageError("`-L` needs a directory")
    return kind, path


def _native_library(word: str) -> str:
    prefix, _, names = word.rpartition("=")
    kind, _, modifiers = prefix.partition(":")
    if not all(names.split(":")) or kind not in ("", "dylib", "static"):
        raise UsageError(f"`-l` takes NAME, dylib=NAME or static=NAME, not `{word}`")
    seen = set()
    for modifier in modifiers.split(",") if modifiers else ():
        name = modifier[1:]
        if not _LINK_MODIFIER.fullmatch(modifier):
            raise UsageError(f"limonite does not support the link modifier `{modifier}`")
        if name != "verbatim" and kind != "static":
            raise UsageError(f"the link modifier `{name}` is only for a `static` library")
        if name in seen:
            raise UsageError(f"the link modifier `{name}` is given more than once")
        seen.add(name)
    return word
