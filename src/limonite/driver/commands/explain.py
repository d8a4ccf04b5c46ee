"""`limonite explain CODE` and `limonitec --explain CODE`."""

from limonite.base.diagnostics import DiagnosticSink, error
from limonite.report.explain import explanation_of


def explain(code: str, sink: DiagnosticSink) -> int:
    """Gives an exit status."""
    found = explanation_of(code)
    if found is None:
        problem = error(None, None, f"`{code}` is not an error code that limonite reports")
        sink.emit(problem.help("a code is an `E` and four digits, such as E0308"))
        return 1
    print(found)
    return 0
