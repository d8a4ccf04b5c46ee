"""`-Z validate-mir`: running the verifier between the stages of a compilation.

Invariant: a body that fails is the compiler's fault, so it ends the compilation as an internal
error. Without the flag, the verifier is not even loaded.
"""

from limonite.mir.nodes import Body
from limonite.query import Db, query


class BrokenMir(Exception):
    pass


def validated(db: Db, body: Body, stage: str, is_final: bool = True) -> Body:
    """Gives `body`, which must not change afterwards. `stage` is for the message."""
    if db.options.validate_mir and (faults := _faults(db, body, is_final)):
        raise BrokenMir(f"in `{body.def_id}` {stage}: {faults[0]}")
    return body


@query
def _faults(db: Db, body: Body, is_final: bool) -> list[str]:
    from limonite.mir.verify import verify_body

    return verify_body(db, body, is_final)
