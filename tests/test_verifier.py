"""The MIR verifier passes what the compiler builds, and notices each way of breaking it."""

import subprocess
import sys

import pytest
from msgspec.structs import replace

import limonite
from limonite.driver.commands.limonitec import limonitec
from limonite.driver.process import INTERNAL_ERROR, run_command
from limonite.hir.queries import body_owners
from limonite.mir import nodes as mir
from limonite.mir.passes import cleanup
from limonite.mir.queries import final_mir, mir_built
from limonite.mir.verify import verify_body
from limonite.ty import types as t

SOURCE = """
pub fn weigh(name: String, load: Option<(u8, u16)>) -> (u16, bool) {
    let total = match load {
        Some((tare, gross)) => gross - tare as u16,
        None => 0,
    };
    (total, name.is_empty())
}
"""


@pytest.fixture(scope="module")
def db(library):
    with limonite.open_source(SOURCE, flags=["--crate-type=lib"]) as crate:
        yield crate._db


def weigh(db, stage):
    (owner,) = body_owners(db, db.local_crate)
    return stage(db, owner).copy()


def end_of(body, kind):
    return next(block.terminator for block in body.blocks if type(block.terminator) is kind)


def change_value(body, kind, change):
    """Replaces the first assignment of a `kind` of rvalue."""
    for block in body.blocks:
        for index, statement in enumerate(block.statements):
            if type(statement) is mir.Assign and type(statement.value) is kind:
                block.statements[index] = replace(statement, value=change(statement.value))
                return
    raise AssertionError(f"no {kind}")


def start_with(body, statement):
    body.blocks[mir.START_BLOCK].statements.insert(0, statement)


def mention(*steps, local=2):
    return lambda body: start_with(body, mir.PlaceMention(mir.Place(local, steps), body.span))


def set_end(kind, field, value):
    return lambda body: setattr(end_of(body, kind), field, value)


def first_cleanup(body):
    return next(index for index, block in enumerate(body.blocks) if block.is_cleanup)


def build_from_itself(body):
    fields = [mir.RETURN_PLACE.field(0, t.U16), mir.RETURN_PLACE.field(1, t.BOOL)]
    change_value(body, mir.Aggregate, lambda old: replace(old, operands=(*map(mir.Copy, fields),)))


def end_storage_early(body):
    start_with(body, mir.StorageDead(2, body.span))


BYTE = mir.Constant(t.U8, 1)
BREAKAGES = {
    "no such local": mention(local=999),
    "dereference of a non-pointer": mention(mir.DEREF),
    "field of an enum without a downcast": mention(mir.Field(0, t.U8)),
    "no such field": mention(mir.Downcast(0), mir.Field(0, t.U8)),
    "a field has the wrong type": mention(mir.Downcast(1), mir.Field(0, t.U8)),
    "downcast of a type without variants": mention(mir.Downcast(0), local=1),
    "element of neither an array nor a slice": mention(mir.ConstantIndex(0, 1, False)),
    "an assigned value has the wrong type": lambda body: change_value(
        body, mir.Cast, lambda old: old.operand
    ),
    "a cast of the wrong kind": lambda body: change_value(
        body, mir.Cast, lambda old: replace(old, kind=mir.CastKind.FLOAT_TO_INT)
    ),
    "a right operand has the wrong type": lambda body: change_value(
        body, mir.BinaryOp, lambda old: replace(old, right=BYTE)
    ),
    "an aggregate has the wrong number of fields": lambda body: change_value(
        body, mir.Aggregate, lambda old: replace(old, operands=old.operands[:1])
    ),
    "a destination overlaps an operand": build_from_itself,
    "the wrong number of arguments": set_end(mir.Call, "args", ()),
    "an argument has the wrong type": set_end(mir.Call, "args", (BYTE,)),
    "a call's result has the wrong type": set_end(mir.Call, "destination", mir.RETURN_PLACE),
    "a call of something that is not a function": set_end(mir.Call, "function", BYTE),
    "a condition has the wrong type": set_end(mir.Assert, "condition", BYTE),
    "a switch on a non-integer": set_end(mir.SwitchInt, "operand", mir.Copy(mir.Place(2))),
    "a switch with mismatched targets": set_end(mir.SwitchInt, "values", ()),
    "a jump to the entry or to no block": set_end(mir.Call, "target", 999),
    "an edge into or out of cleanup": lambda body: setattr(
        end_of(body, mir.Assert), "target", first_cleanup(body)
    ),
    "a return during cleanup": lambda body: setattr(
        body.blocks[first_cleanup(body)], "terminator", mir.Return(body.span)
    ),
    "left in final MIR": lambda body: start_with(
        body, mir.FakeRead(mir.Place(2), mir.FakeReadCause.LET, body.span)
    ),
    "_2 is used without storage": end_storage_early,
}


def test_sound_bodies_pass(db):
    assert verify_body(db, weigh(db, mir_built)) == []
    assert verify_body(db, weigh(db, final_mir), is_final=True) == []


@pytest.mark.parametrize("fault", BREAKAGES)
def test_a_broken_body_is_noticed(db, fault):
    body = weigh(db, final_mir)
    BREAKAGES[fault](body)
    assert verify_body(db, body, is_final=True)[0].startswith(fault)


def test_the_flag_catches_a_pass_that_goes_wrong(library, tmp_path, monkeypatch, capsys):
    (tmp_path / "weigh.rs").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    remove_aids = cleanup.remove_analysis_aids

    def skip_the_users_body(body):  # the library's bodies are stored, and must stay right
        if body.def_id.name != "weigh":
            remove_aids(body)

    monkeypatch.setattr(cleanup, "remove_analysis_aids", skip_the_users_body)
    words = ["weigh.rs", "--crate-type=lib", "--emit=metadata"]
    assert run_command(limonitec, words) == 0
    assert run_command(limonitec, [*words, "-Zvalidate-mir"]) == INTERNAL_ERROR
    assert "after its passes: left in final MIR" in capsys.readouterr().err


def test_the_library_is_verified_without_what_is_stored_of_it(library):
    """These signatures have constants that the compiler must evaluate."""
    command = [sys.executable, "-m", "limonite.driver.library.verify", "typeck"]
    done = subprocess.run([*command, "--match", "f64.*to_be_bytes"], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.startswith("1 of 1 passed"), done.stdout
