"""The registers of x86-64, as `asm!` names them."""

import re

# Each class that can hold an operand, with the modifiers that a template may give it.
MODIFIERS = {
    "reg": "lxer",
    "reg_abcd": "lhxer",
    "reg_byte": "",
    **dict.fromkeys(("xmm_reg", "ymm_reg", "zmm_reg"), "xyz"),
    "kreg": "",
}
CLOBBER_ABIS = frozenset({
    "C", "C-unwind", "system", "system-unwind", "efiapi", "win64", "win64-unwind", "sysv64",
    "sysv64-unwind",
})  # fmt: skip

_RESERVED = re.compile(r"[re]?([sbi]p)|[sb]pl|[re]?bx")
_SPELLINGS = {
    re.compile(r"(?:[re](?=.x))?([abcd])[xl]"): "{}x",
    re.compile(r"([abcd]h)"): "{}",
    re.compile(r"(?:[re](?=..$))?([sd]i)l?"): "{}",
    re.compile(r"(r(?:[89]|1[0-5]))[bwd]?"): "{}",
    re.compile(r"[xyz]mm([12]?\d|3[01])"): "xmm{}",
    re.compile(r"st(?:\(0\))?"): "st",
    re.compile(r"((?:k|mm|tmm)[0-7]|st\([1-7]\))"): "{}",
}


def is_reserved(name: str) -> bool:
    """Whether the compiler keeps the register for itself."""
    return _RESERVED.fullmatch(name) is not None


def whole_register(name: str) -> str | None:
    """One name for all the widths of a register, or None if there is no such register."""
    for spelling, whole in _SPELLINGS.items():
        if match := spelling.fullmatch(name):
            return whole.format(*match.groups())
    return None
