"""How names, attributes and signatures are written in LLVM's text."""

from __future__ import annotations

import re
from functools import cache

from limonite.base.options import Tuning
from limonite.base.target_features import enabled_features
from limonite.codegen.builder import Hints, MachineType, Parameter, Passing, Signature
from limonite.codegen.profile import Profile
from limonite.interp.function_facts import FunctionTraits

_PLAIN_NAME = re.compile(r"[A-Za-z_.$][A-Za-z0-9_.$]*")
_LONGEST_READABLE = 4096  # of longer data every byte is escaped, which is far quicker
_ESCAPES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:02X}"
    for byte in range(256)
]
_INLINE = {"": "", "hint": "inlinehint", "always": "alwaysinline", "never": "noinline"}
_TUNING = {
    Tuning.SMALL: "optsize",
    Tuning.SMALLEST: "minsize",
    Tuning.FRAME_POINTERS: '"frame-pointer"="all"',
    Tuning.NO_BUILTINS: '"no-builtins"',
    Tuning.NO_JUMP_TABLES: '"no-jump-tables"="true"',
    Tuning.NO_RED_ZONE: "noredzone",
}
_ALLOCATOR = {
    "alloc": 'allockind("alloc,uninitialized,aligned") allocsize(0)'
    ' "alloc-variant-zeroed"="__rust_alloc_zeroed"',
    "zeroed": 'allockind("alloc,zeroed,aligned") allocsize(0)',
    "realloc": 'allockind("realloc,aligned") allocsize(3)',
    "free": 'allockind("free")',
}
# What an allocator function's parameters are to the optimiser, by position.
ALLOCATOR_ROLES = {
    "alloc": {1: "allocalign"},
    "zeroed": {1: "allocalign"},
    "realloc": {0: "allocptr", 2: "allocalign"},
    "free": {0: "allocptr captures(address)"},
}


def quoted(data: bytes) -> str:
    if len(data) > _LONGEST_READABLE:
        return '"\\' + data.hex("\\") + '"'
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def identifier(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else quoted(name.encode())


def _range(ty: MachineType, valid: tuple[int, int]) -> tuple[int, int]:
    """LLVM's ranges leave out their end, and are written signed."""
    bits = int(ty[1:])
    half = 1 << bits - 1
    start, end = [(bound + half) % (1 << bits) - half for bound in (valid[0], valid[1] + 1)]
    return start, end


def load_metadata(ty: MachineType, hints: Hints) -> str:
    text = ", !noundef !{}" if hints.defined else ""
    if hints.valid is not None:
        start, end = _range(ty, hints.valid)
        text += f", !range !{{{ty} {start}, {ty} {end}}}"
    if hints.non_null:
        text += ", !nonnull !{}"
    if hints.align > 1:
        text += f", !align !{{i64 {hints.align}}}"
    return text


def _hint_attributes(ty: MachineType, hints: Hints) -> str:
    text = " noundef" if hints.defined else ""
    if hints.valid is not None:
        start, end = _range(ty, hints.valid)
        text += f" range({ty} {start}, {end})"
    if hints.non_null:
        text += " nonnull"
    if hints.align > 1:
        text += f" align {hints.align}"
    if hints.dereferenceable:
        text += f" dereferenceable({hints.dereferenceable})"
    if hints.unaliased:
        text += " noalias"
    if hints.read_only:
        text += " readonly captures(address, read_provenance)"
    if hints.private:
        text += " captures(address) dead_on_return"
    return text


def _passing_attributes(parameter: Parameter) -> str:
    passing = parameter.passing
    if passing is Passing.PLAIN:
        return ""
    if passing is Passing.RESULT_ADDRESS or passing is Passing.ON_STACK:
        return f" {passing}([{parameter.size} x i8]) align {parameter.align}"
    return f" {passing}"


def _attributes(parameter: Parameter) -> str:
    text = _passing_attributes(parameter)
    if parameter.hints is not None:
        text += _hint_attributes(parameter.type, parameter.hints)
        if parameter.passing is Passing.RESULT_ADDRESS:
            text += " dead_on_unwind writable captures(address)"
    return text


def struct_type(types: list[MachineType]) -> str:
    if len(types) == 1:
        return types[0]
    return f"{{ {', '.join(types)} }}" if types else "void"


class SignatureText:
    """A call repeats only the attributes that change how a value is passed."""

    def __init__(self, signature: Signature) -> None:
        results = signature.results
        self.result_types = [result.type for result in results]
        self.result_type = struct_type(self.result_types)
        only = results[0] if len(results) == 1 else None
        convention = " win64cc" if signature.is_windows else ""
        self.declared_result = f"{convention}{_attributes(only) if only else ''} {self.result_type}"
        self.declared = [each.type + _attributes(each) for each in signature.parameters]
        self.called = f"{convention}{_passing_attributes(only) if only else ''} {self.result_type}"
        if signature.fixed_count is not None:
            fixed = [each.type for each in signature.parameters[: signature.fixed_count]]
            self.called += f" ({', '.join([*fixed, '...'])})"
            self.declared[signature.fixed_count :] = ["..."]
        passed = [f"{each.type}{_passing_attributes(each)} %s" for each in signature.parameters]
        self.arguments_format = ", ".join(passed)
        self.names = [f"%a{index}" for index in range(len(passed))]
        self.defined = ", ".join([" ".join(pair) for pair in zip(self.declared, self.names)])


signature_text = cache(SignatureText)


def function_attributes(traits: FunctionTraits, profile: Profile) -> str:
    """`profile` is that of the whole module."""
    words = [_INLINE[traits.inline], "uwtable", '"probe-stack"="inline-asm"']
    words += [_TUNING[each] for each in profile.tuning if each in _TUNING]
    if traits.cold:
        words.append("cold")
    if not traits.unwinds:
        words.append("nounwind")
    if not traits.returns:
        words.append("noreturn")
    if traits.allocator:
        words.append(f'{_ALLOCATOR[traits.allocator]} "alloc-family"="__rust_alloc"')
    if traits.features:
        words.append(f'"target-features"="{feature_list((*profile.features, *traits.features))}"')
    return " ".join(words)


_FEATURE_NAMES = {
    "bmi1": "bmi",
    "cmpxchg16b": "cx16",
    "lahfsahf": "sahf",
    "pclmulqdq": "pclmul",
    "rdrand": "rdrnd",
}


def llvm_feature(name: str) -> str:
    return _FEATURE_NAMES.get(name, name)


def feature_list(changes: tuple[str, ...]) -> str:
    """`changes` are `+` or `-` and Rust's name for a feature."""
    words = [each[0] + llvm_feature(each[1:]) for each in changes]
    # To Rust, that instruction is a part of SSE 4.2.
    return ",".join(words + ["+crc32"] * ("sse4.2" in enabled_features(changes)))
