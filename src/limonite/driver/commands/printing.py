"""`--print`: what the compiler says about itself, its target and the input.

Invariant: a list names only what limonite accepts, in the layout that rustc gives it.
"""

import sys
from argparse import Namespace
from collections.abc import Iterable
from copy import copy
from pathlib import Path

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.source import SourceFile
from limonite.base.target_features import KNOWN_FEATURES
from limonite.driver.job import C_LIBRARIES, Emit, Job
from limonite.driver.library.sysroot import LIBDIR, prepared_sysroot
from limonite.driver.options.codegen_flags import RELOCATION_MODELS
from limonite.driver.options.flags import LINK_TOPICS, UsageError
from limonite.driver.options.make_job import make_job
from limonite.driver.options.processors import known_processors
from limonite.driver.options.target_cfg import TARGET_TRIPLE

ABOUT_THE_INPUT = ("crate-name", "file-names", *LINK_TOPICS)
_TOPICS = (
    *ABOUT_THE_INPUT, "calling-conventions", "cfg", "code-models", "deployment-target",
    "host-tuple", "relocation-models", "split-debuginfo", "stack-protector-strategies", "sysroot",
    "target-cpus", "target-features", "target-libdir", "target-list", "tls-models",
)  # fmt: skip


def print_requests(arguments: Namespace) -> list[tuple[str, str]]:
    """Each topic, with its file or "" for standard output."""
    requests = [word.partition("=")[::2] for word in arguments.print]
    paths = [path for _, path in requests if path not in ("", "-")]
    if len(set(paths)) < len(paths):
        raise UsageError("`--print` cannot write two answers to one file")
    for topic, _ in requests:
        if topic not in _TOPICS:
            raise UsageError(f"`--print` takes {', '.join(sorted(_TOPICS))}, not `{topic}`")
    return [(topic, "" if path == "-" else path) for topic, path in requests]


def print_answers(arguments: Namespace, root: SourceFile, sink: DiagnosticSink) -> None:
    """cargo asks for the file names of every crate type at once, and reads the warnings."""
    jobs = []
    for crate_type in ",".join(arguments.crate_type).split(","):
        one_type = copy(arguments)
        one_type.crate_type = [crate_type] if crate_type else []
        jobs.append(make_job(one_type, root, sink))
    for topic, path in print_requests(arguments):
        text = "".join([f"{line}\n" for line in _answer(topic, jobs)])
        if path:
            Path(path).write_text(text, encoding="utf-8", errors="surrogateescape")
        else:
            sys.stdout.write(text)


def _answer(topic: str, jobs: list[Job]) -> Iterable[str]:
    options = jobs[0].options
    match topic:
        case "cfg":
            cfg = options.cfg.union(*[job.options.cfg for job in jobs])
            return sorted([name if value is None else f'{name}="{value}"' for name, value in cfg])
        case "crate-name":
            return [options.crate_name]
        case "file-names":
            return [path.name for job in jobs for path in _main_outputs(job)]
        case "host-tuple" | "target-list":
            return [TARGET_TRIPLE]
        case "sysroot":
            return [str(prepared_sysroot())]
        case "target-libdir":
            return [str(prepared_sysroot() / LIBDIR)]
        case "split-debuginfo":
            return ["off"]
        case "calling-conventions":
            from limonite.codegen.abi import C_ABIS
            from limonite.interp.function_facts import RUST_ABIS

            return sorted(C_ABIS | RUST_ABIS)
        case "target-cpus":
            return _listed(
                "Available CPUs for this target", ["native", *sorted(known_processors())]
            )
        case "target-features":
            features = sorted({*KNOWN_FEATURES, "crt-static"})
            return _listed("Features supported by rustc for this target", features)
        case "relocation-models":
            return _listed("Available relocation models", RELOCATION_MODELS)
        case "code-models":
            return _listed("Available code models", ["small"])
        case "tls-models":
            return _listed("Available TLS models", ["global-dynamic", "initial-exec"])
        case "stack-protector-strategies":
            return _listed("Available stack protector strategies", ["none"])
        case "deployment-target":
            raise UsageError("only Apple's targets have a deployment target")
    return []  # one of `LINK_TOPICS`


def _main_outputs(job: Job) -> list[Path]:
    linked = [job.outputs[kind] for kind in (Emit.LINK, *C_LIBRARIES) if kind in job.outputs]
    return linked or list(job.outputs.values())


def _listed(title: str, names: Iterable[str]) -> list[str]:
    return [f"{title}:", *[f"    {name}" for name in names], ""]
