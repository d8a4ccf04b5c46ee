"""The `cfg` names that the target and the options define.

Invariant: the set equals `rustc --print cfg` for x86_64-unknown-linux-gnu under the same options,
but for the `target_has_reliable_*` names, which would promise `f16` and `f128` maths.
"""

from collections.abc import Iterable

from limonite.base.options import Cfg

TARGET_TRIPLE = "x86_64-unknown-linux-gnu"

_ATOMIC_WIDTHS = ("8", "16", "32", "64", "ptr")
_BASELINE_FEATURES = ("fxsr", "sse", "sse2")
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

# Each stable feature of x86-64, and those that turning it on turns on too.
_IMPLIED_FEATURES: dict[str, tuple[str, ...]] = {
    "adx": (),
    "aes": ("sse2",),
    "avx": ("sse4.2",),
    "avx2": ("avx",),
    "avx512bf16": ("avx512bw",),
    "avx512bitalg": ("avx512bw",),
    "avx512bw": ("avx512f",),
    "avx512cd": ("avx512f",),
    "avx512dq": ("avx512f",),
    "avx512f": ("avx2", "fma", "f16c"),
    "avx512fp16": ("avx512bw",),
    "avx512ifma": ("avx512f",),
    "avx512vbmi": ("avx512bw",),
    "avx512vbmi2": ("avx512bw",),
    "avx512vl": ("avx512f",),
    "avx512vnni": ("avx512f",),
    "avx512vp2intersect": ("avx512f",),
    "avx512vpopcntdq": ("avx512f",),
    "avxifma": ("avx2",),
    "avxneconvert": ("avx2",),
    "avxvnni": ("avx2",),
    "avxvnniint16": ("avx2",),
    "avxvnniint8": ("avx2",),
    "bmi1": (),
    "bmi2": (),
    "cmpxchg16b": (),
    "f16c": ("avx",),
    "fma": ("avx",),
    "fxsr": (),
    "gfni": ("sse2",),
    "kl": ("sse2",),
    "lzcnt": (),
    "movbe": (),
    "pclmulqdq": ("sse2",),
    "popcnt": (),
    "rdrand": (),
    "rdseed": (),
    "sha": ("sse2",),
    "sha512": ("avx2",),
    "sm3": ("avx",),
    "sm4": ("avx2",),
    "sse": (),
    "sse2": ("sse",),
    "sse3": ("sse2",),
    "sse4.1": ("ssse3",),
    "sse4.2": ("sse4.1",),
    "sse4a": ("sse3",),
    "ssse3": ("sse3",),
    "tbm": (),
    "vaes": ("avx2", "aes"),
    "vpclmulqdq": ("avx", "pclmulqdq"),
    "widekl": ("kl",),
    "xsave": (),
    "xsavec": ("xsave",),
    "xsaveopt": ("xsave",),
    "xsaves": ("xsave",),
}
KNOWN_FEATURES = frozenset(_IMPLIED_FEATURES)


def target_cfg(
    *,
    debug_assertions: bool = True,
    overflow_checks: bool = True,
    panic: str = "unwind",
    target_features: Iterable[str] = (),
    unstable: bool = False,
) -> frozenset[Cfg]:
    """`target_features` are `+name` or `-name`, in order. The library needs `unstable` on."""
    cfg: set[Cfg] = {*_TARGET, ("panic", panic)}
    cfg.update([("target_feature", name) for name in _enabled_features(target_features)])
    cfg.update([("target_has_atomic", width) for width in _ATOMIC_WIDTHS])
    if debug_assertions:
        cfg.add(("debug_assertions", None))
    if unstable:
        cfg.update(_unstable_cfg(debug_assertions, overflow_checks))
    return frozenset(cfg)


def _unstable_cfg(debug_assertions: bool, overflow_checks: bool) -> list[Cfg]:
    cfg: list[Cfg] = [
        ("emscripten_wasm_eh", None),
        ("fmt_debug", "full"),
        ("relocation_model", "pic"),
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


def _enabled_features(changes: Iterable[str]) -> set[str]:
    enabled = set(_BASELINE_FEATURES)
    for change in changes:
        name = change[1:]
        if name not in KNOWN_FEATURES:
            continue
        if change.startswith("+"):
            enabled |= _with_implied(name)
        else:
            enabled = {feature for feature in enabled if name not in _with_implied(feature)}
    return enabled


def _with_implied(feature: str) -> set[str]:
    found = {feature}
    for implied in _IMPLIED_FEATURES[feature]:
        found |= _with_implied(implied)
    return found
