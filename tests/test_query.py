"""The query engine, the store and fingerprints."""

import pickle

import pytest

from limonite.base.diagnostics import DiagnosticSink, FatalError, Label, error
from limonite.base.ids import DefKind, crate_root, def_id
from limonite.base.options import Options
from limonite.base.sharing import SharedObjects
from limonite.base.source import SourceFile
from limonite.driver.session import open_session
from limonite.hir import queries as hir
from limonite.hir.lower.crate import lower_crate
from limonite.query import Db, Layer, query, stored
from limonite.query.errors import describe_cycle
from limonite.query.fingerprint import Fingerprinter, Placed
from limonite.query.store import Decoder, encode
from limonite.resolve.api import expand_crate

RUNS = []


@stored(Layer.MEANING)
def name_length(db, definition):
    RUNS.append(definition.name)
    if definition.name == "broken":
        db.emit(error(None, None, "broken"))
    return len(definition.name)


@query
def twice_the_length(db, definition):
    return 2 * name_length(db, definition)


@stored(Layer.MEANING)
def answering_crate(db, definition):
    return db.options.crate_name


@query
def chases_itself(db, step):
    return chases_itself(db, (step + 1) % 3)


def library_session(folder):
    db = Db(Options())
    db.open_store(Layer.MEANING, folder / "store.sqlite")
    db.stored_crates.add("lib")
    return db


def test_only_sound_results_about_the_library_outlive_a_compilation(tmp_path):
    RUNS.clear()
    asked = [("lib", "kept"), ("lib", "broken"), ("user", "local")]
    for _ in range(2):
        db = library_session(tmp_path)
        for crate, name in asked * 2:
            assert name_length(db, crate_root(crate).child(DefKind.FN, name)) == len(name)
        db.close()
    assert RUNS == ["kept", "broken", "local", "broken", "local"]


def test_a_result_that_met_an_error_taints_each_reader(tmp_path):
    db = library_session(tmp_path)
    for name in ("broken", "sound", "broken", "sound"):
        mark = db.error_mark()
        twice_the_length(db, crate_root("user").child(DefKind.FN, name))
        assert db.failed_since(mark) == (name == "broken")
    assert len(db.sink.diagnostics) == 1


def test_a_delayed_error_is_shown_only_alone():
    for others in (0, 1):
        db = Db(Options())
        db.delay_error(error(None, None, "effect"))
        assert db.sink.error_count
        for _ in range(others):
            db.emit(error(None, None, "cause"))
        db.emit_delayed()
        assert [each.message for each in db.sink.diagnostics] == ["cause" if others else "effect"]


def test_the_library_is_answered_without_the_user_s_options(tmp_path):
    db = library_session(tmp_path)
    db.part_library(Options(crate_name="library"))
    assert answering_crate(db, crate_root("lib")) == "library"
    assert answering_crate(db, crate_root("user")) == db.options.crate_name != "library"


def test_a_cycle_is_a_diagnostic():
    db = Db(Options())
    with pytest.raises(FatalError):
        chases_itself(db, 0)
    assert [each.code for each in db.sink.diagnostics] == ["E0391"]
    assert not db.stack


def test_a_definition_is_its_path():
    method = crate_root("lib").child(DefKind.IMPL, "", 2).child(DefKind.ASSOC_FN, "größe")
    assert def_id(method.key) is method is Decoder(SharedObjects()).decode(encode(method))
    assert repr(method) == "lib::{impl#2}::größe"


def test_a_deep_tree_can_be_stored():
    tree = None
    for depth in range(5000):
        tree = Label(tree, str(depth))
    tree = Decoder(SharedObjects()).decode(encode(tree))
    for depth in reversed(range(5000)):
        assert tree.text == str(depth)
        tree = tree.span


def test_stored_data_cannot_name_foreign_code():
    with pytest.raises(pickle.UnpicklingError, match="builtins.print"):
        Decoder(SharedObjects()).decode(pickle.dumps(print))


def body_fingerprint(text):
    db = open_session(Options(unstable_features=True), DiagnosticSink(), needs_library=False)
    source = SourceFile("main.rs", "", f"#![feature(no_core)] #![no_core]\n{text}")
    lower_crate(db, expand_crate(db, source))
    assert not db.sink.error_count
    function = crate_root("main").child(DefKind.FN, "pick")
    return Placed(Fingerprinter().survey(hir.body(db, function))).fingerprint


def test_a_fingerprint_follows_the_body_and_not_its_place():
    function = "fn pick(a: u8, b: u8) -> u8 { let chosen = a; chosen }"
    original = body_fingerprint(function)
    assert body_fingerprint(f"// a remark\nfn earlier() {{}}\n{function}") == original
    assert body_fingerprint(function.replace("= a", "= b")) != original


def test_a_cycle_is_worded_in_the_terms_of_the_source():
    outer = crate_root("user").child(DefKind.MOD, "depths").child(DefKind.STRUCT, "Seam")
    length = outer.child(DefKind.ANON_CONST)
    cycle = [("type_of", (outer,)), ("a_detail", (outer,)), ("evaluate_const", (length, None))]
    diagnostic = describe_cycle(cycle, None)
    assert diagnostic.message == "cycle detected when computing the type of `depths::Seam`"
    assert [remark.text for remark in diagnostic.remarks] == [
        "which needs evaluating a constant in `depths::Seam`",
        "which needs computing the type of `depths::Seam` again",
    ]
