"""Every intrinsic that has a rule. The rest run their fallback bodies."""

from limonite.codegen.intrinsics import atomics, control, memory, numbers, simd  # noqa: F401
from limonite.codegen.intrinsics.call import RULES

INTRINSICS = RULES
