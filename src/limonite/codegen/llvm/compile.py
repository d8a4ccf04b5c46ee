"""From LLVM's text to machine code.

Invariant: each module has a context and a pass manager of its own; LLVM cannot reuse either.
"""

from __future__ import annotations

from limonite.codegen.llvm.spelling import feature_list
from limonite.codegen.profile import Profile

TRIPLE = "x86_64-unknown-linux-gnu"


class CompiledModule:
    """A module that has been parsed, verified and optimised."""

    def __init__(self, text: str, profile: Profile) -> None:
        import llvmlite.binding as llvm

        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        llvm.initialize_native_asmparser()
        self._machine = llvm.Target.from_triple(TRIPLE).create_target_machine(
            cpu=profile.cpu,
            features=feature_list(profile.features),
            opt=profile.opt_level,
            reloc="pic",
            codemodel="small",
        )
        self._module = llvm.parse_assembly(text, llvm.create_context())
        self._module.verify()
        if profile.opt_level:
            tuning = llvm.create_pipeline_tuning_options(speed_level=profile.opt_level)
            tuning.slp_vectorization = profile.opt_level >= 2
            passes = llvm.create_pass_builder(self._machine, tuning)
            passes.getModulePassManager().run(self._module, passes)

    def ir(self) -> str:
        return str(self._module)

    def assembly(self) -> str:
        return str(self._machine.emit_assembly(self._module))

    def object_code(self) -> bytes:
        return bytes(self._machine.emit_object(self._module))
