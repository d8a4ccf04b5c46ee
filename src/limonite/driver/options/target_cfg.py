"""The `cfg` names that the target and the options define.

Invariant: the set equals `rustc --print cfg` for x86_64-unknown-linux-gnu under the same options,
but for the `target_has_reliable_*` names, which would promise `f16` and `f128` maths.
"""

from collections.abc import Iterable

from limonite.base.options import Cfg
from limonite.base.target_features import enabled_features

TARGET_TRIPLE = "x86_64-unknown-linux-gnu"

_ATOMIC_WIDTHS = ("8", "16", "32", "64", "ptr")
_TARGET: tuple[Cfg, ...] = (
    ("target_abi", ""),
    ("target_arch", "x86_64"),
    ("target_endian", "little"),
    ("target_env", "gnu"),
    ("target_family", "unix"),
    ("target_os", "linux"),
    ("target_pointer_width", "64"),
    ("target_vendor", "unknown"),
    ("unix", None),
)


def target_cfg(
    *,
    debug_assertions: bool = True,
    overflow_checks: bool = True,
    panic: str = "unwind",
    target_features: Iterable[str] = (),
    static_runtime: bool = False,
    fixed_address: bool = False,
    unstable: bool = False,
) -> frozenset[Cfg]:
    """`target_features` are `+name` or `-name`, in order. The library needs `unstable` on."""
    cfg: set[Cfg] = {*_TARGET, ("panic", panic)}
    cfg.update([("target_feature", name) for name in enabled_features(target_features)])
    cfg.update([("target_has_atomic", width) for width in _ATOMIC_WIDTHS])
    if debug_assertions:
        cfg.add(("debug_assertions", None))
    if static_runtime:
        cfg.add(("target_feature", "crt-static"))
    if unstable:
        cfg.update(_unstable_cfg(debug_assertions, overflow_checks))
        cfg.add(("relocation_model", "static" if fixed_address else "pic"))
    return frozenset(cfg)


def _unstable_cfg(debug_assertions: bool, overflow_checks: bool) -> list[Cfg]:
    cfg: list[Cfg] = [
        ("emscripten_wasm_eh", None),
        ("fmt_debug", "full"),
        ("target_feature", "x87"),
        ("target_has_atomic", None),
        ("target_has_atomic_load_store", None),
        ("target_thread_local", None),
    ]
    for width in _ATOMIC_WIDTHS:
        cfg.append(("target_has_atomic_equal_alignment", width))
        cfg.append(("target_has_atomic_load_store", width))
    if debug_assertions:
        cfg.append(("ub_checks", None))
    if overflow_checks:
        cfg.append(("overflow_checks", None))
    return cfg
