"""The built-in macros that are called with `!`, by the name that `#[rustc_builtin_macro]` gives."""

from collections.abc import Callable

from limonite.expand.builtin import asm, control, format, source
from limonite.expand.context import Invocation, Output

CALLS: dict[str, Callable[[Invocation], Output]] = {
    "asm": asm.asm,
    "assert": control.assert_,
    "cfg": control.cfg,
    "cfg_select": control.cfg_select,
    "column": source.column,
    "compile_error": source.compile_error,
    "concat": source.concat,
    "const_format_args": format.format_args,
    "core_panic": control.panic,
    "env": source.env,
    "file": source.file,
    "format_args": format.format_args,
    "format_args_nl": format.format_args_nl,
    "global_asm": asm.global_asm,
    "include": source.include,
    "include_bytes": source.include_bytes,
    "include_str": source.include_str,
    "line": source.line,
    "module_path": source.module_path,
    "naked_asm": asm.naked_asm,
    "option_env": source.option_env,
    "pattern_type": control.pattern_type,
    "std_panic": control.panic,
    "stringify": source.stringify,
    "unreachable": control.unreachable,
}
