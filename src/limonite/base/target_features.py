"""The processor features that `#[target_feature]` and `-C target-feature` can name."""

from collections.abc import Iterable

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

_AMX = ("avx512", "bf16", "complex", "fp16", "fp8", "int8", "movrs", "tf32", "tile")
_WITH_OWN_GATE = ("ermsb", "lahfsahf", "movrs", "prfchw", "rtm", "x87", "xop")
# The unstable ones, each with the feature of the language that allows it.
GATED_FEATURES = {
    **{f"amx-{name}": "x86_amx_intrinsics" for name in _AMX},
    **{name: f"{name}_target_feature" for name in _WITH_OWN_GATE},
    **dict.fromkeys(("avx10.1", "avx10.2"), "avx10_target_feature"),
    "apxf": "apx_target_feature",
}
_BASELINE_FEATURES = ("fxsr", "sse", "sse2")


def with_implied(feature: str) -> set[str]:
    found = {feature}
    for implied in _IMPLIED_FEATURES.get(feature, ()):
        found |= with_implied(implied)
    return found


def enabled_features(changes: Iterable[str]) -> set[str]:
    """`changes` are `+name` or `-name`, in order."""
    enabled = set(_BASELINE_FEATURES)
    for change in changes:
        name = change[1:]
        if name not in KNOWN_FEATURES:
            continue
        if change.startswith("+"):
            enabled |= with_implied(name)
        else:
            enabled = {feature for feature in enabled if name not in with_implied(feature)}
    return enabled
