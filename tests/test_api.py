"""The Python API and its promises. docs/python-api.md has further examples, which also run."""

import gc
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import limonite

pytestmark = pytest.mark.usefixtures("library")

ROOT = Path(__file__).resolve().parent.parent
SHAPES = """
pub mod shapes {
    #[derive(Clone)]
    pub struct Square<T>(pub T);
    impl<T> Square<T> { pub fn side(&self) -> &T { &self.0 } }
    impl Square<u8> { pub fn area(&self) -> u8 { self.0 * self.side() } }
    impl Square<u16> { fn area(&self) -> u16 { let twice = |n| n + n; twice(self.0) } }
}
mod hidden { pub fn hidden(text: &String) -> &str { text } }
pub const LIMIT: Option<&'static str> = None;
"""
ECHO = """
use std::io::Read;
fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    print!("{text}{}", std::env::args().nth(1).unwrap());
    eprint!("done");
    std::process::exit(3);
}
"""
POINTERS = """
fn peek(pointer: &u16) -> u16 {
    *pointer
}
fn main() {
    let depth = 0x0102_u16;
    peek(&depth);
}
"""


@pytest.fixture(scope="module")
def shapes(library):
    with limonite.open_source(SHAPES, flags=["--crate-type=lib"]) as crate:
        yield crate


def test_every_export_and_member_is_documented():
    page = (ROOT / "docs/python-api.md").read_text("utf-8")
    words = set(re.findall(r"`(\w+)", page))
    for name in set(limonite.__all__) - {"__version__"}:
        members = dir(getattr(limonite, name)) if not name.endswith(("Error", "Panic")) else []
        assert {name, *[each for each in members if each[0] != "_"]} <= words, name
    assert (Path(limonite.__file__).parent / "py.typed").exists()


def test_importing_loads_no_compiler():
    code = "import limonite, sys; print(any('limonite.syntax' in name for name in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_items_have_kinds_paths_and_visibility(shapes):
    assert {item.path: (item.kind, item.is_public) for item in shapes.items()} == {
        "shapes": ("module", True),
        "shapes::Square": ("struct", True),
        "<shapes::Square<T> as core::clone::Clone>::clone": ("function", True),
        "shapes::Square::side": ("function", True),
        "shapes::Square<u8>::area": ("function", True),
        "shapes::Square<u16>::area": ("function", False),
        "shapes::Square<u16>::area::{closure#0}": ("closure", False),
        "hidden": ("module", False),
        "hidden::hidden": ("function", False),
        "LIMIT": ("constant", True),
    }
    assert all(shapes.item(item.path) == item for item in shapes.items())


def test_items_are_found_by_short_paths_and_in_the_library(shapes):
    assert shapes.item("side").type == "fn(&Square<T>) -> &T"
    assert shapes.item("<Square as Clone>::clone").location.line == 3
    assert shapes.item("<[T]>::len").is_public
    assert shapes.item("HashMap::new").path == "std::collections::hash::map::HashMap::new"
    assert shapes.item("alloc::raw_vec::RawVec").kind == "struct"
    with pytest.raises(limonite.Error, match="could be .*<u8>::area` or .*<u16>::area`"):
        shapes.item("Square::area")


def test_a_callee_is_the_impls_method_and_can_be_looked_up(shapes):
    body = shapes.item("Square<u8>::area").mir()
    callees = [each.callee for block in body.blocks for each in block.statements if each.callee]
    assert callees == ["shapes::Square::side", "<u8 as core::ops::arith::Mul<&u8>>::mul"]
    assert all(shapes.item(callee).has_body for callee in callees)
    assert body.locals[1] == limonite.Local("self", "&Square<u8>")


def test_expressions_have_their_types_before_and_after_coercion(shapes):
    last = shapes.item("hidden::hidden").expressions()[-1]
    assert (last.source, last.type, last.adjusted_type) == ("text", "&String", "&str")


def test_layouts(shapes):
    none, some = shapes.layout("Option<Square<bool>>").variants
    assert none == limonite.Variant("None", (limonite.Field("tag", None, None, 0, 1, 2),))
    assert some.fields[0].type == "Square<bool>"
    assert not shapes.layout("[u16]").is_sized
    with pytest.raises(limonite.Error, match="depends on a generic parameter"):
        shapes.item("Square").layout()


def test_records_are_plain_values(shapes):
    for record in (shapes.layout("&str"), shapes.item("side").mir(), shapes.diagnostics[0]):
        assert {pickle.loads(pickle.dumps(record))} == {record}


def test_a_notebook_gets_text_as_text(shapes):
    crate = limonite.open_source('fn main() { let _: u8 = "<script>"; }')
    shown = [crate, crate.diagnostics[0], shapes.layout("Vec<u8>"), shapes.item("LIMIT")]
    for thing in [*shown, shapes.item("side").mir()]:
        html = thing._repr_html_()
        assert "&lt;" in html
        assert set(re.findall(r"</?(\w+)", html)) <= {"pre", "div", "b", "br"}


@pytest.mark.parametrize("how", ["run", "interpret"])
def test_a_program_gets_its_input_and_gives_its_output(how, capfd):
    outcome = getattr(limonite.open_source(ECHO), how)(["ß"], stdin=b"ore ")
    assert outcome == limonite.Outcome(3, "ore ß".encode(), b"done")
    assert capfd.readouterr() == ("", "")


def test_a_hook_follows_a_pointer_and_may_use_the_api():
    crate, seen = limonite.open_source(POINTERS), {}

    def on_step(step):
        if step.function == "peek" and step.location.line == 3:
            pointer = step.variables()["pointer"].bytes
            address = int.from_bytes(bytes([byte.value for byte in pointer]), "little")
            seen["read"] = step.read(address, crate.layout("u16").size)
            seen["memory"] = step.allocation(pointer[0].provenance)
            seen["stack"] = [(path, place.line) for path, place in step.stack()[:2]]
            seen["step"] = step
            with pytest.raises(limonite.Error, match="no live allocation"):
                step.read(address, 3)

    assert crate.interpret(on_step=on_step).status == 0
    assert seen["read"] == seen["memory"].bytes == (limonite.Byte(2, None), limonite.Byte(1, None))
    assert (seen["memory"].kind, seen["stack"]) == ("stack", [("peek", 3), ("main", 7)])
    with pytest.raises(limonite.Error, match="moved on"):
        seen["step"].variables()


@pytest.mark.parametrize("raised", [OSError("mine"), RecursionError(), SystemExit(2)])
def test_what_a_hook_raises_comes_out_as_it_is(raised):
    def on_step(step):
        raise raised

    crate = limonite.open_source(POINTERS)
    with pytest.raises(type(raised)) as caught:
        crate.interpret(on_step=on_step)
    assert caught.value is raised and crate.interpret().status == 0


def test_a_fault_is_a_result_and_leaves_the_crate_sound():
    crate = limonite.open_source("fn main() { Box::leak(Box::new(7_u8)); }")
    assert crate.interpret().culprit.allocation.bytes == (limonite.Byte(7, None),)
    assert crate.ok and crate.interpret(flags=["-Zmiri-ignore-leaks"]).status == 0


# Errors


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda _: limonite.open_file("missing.rs"), "cannot read `missing.rs`"),
        (lambda _: limonite.open_source("", edition=2020), "invalid choice"),
        (lambda _: limonite.open_source("", flags=["--help"]), "unrecognized"),
        (lambda _: limonite.open_source("", flags="-O"), "a list of words"),
        (lambda _: limonite.open_source("", flags=["-o", "x"]), "no meaning here"),
        (lambda crate: crate.item(""), "no item"),
        (lambda crate: crate.item("LIMIT").layout(), "is not a struct"),
        (lambda crate: crate.item("shapes").mir(), "has no body"),
        (lambda crate: crate.layout("Vec<"), "cannot read `Vec<`"),
        (lambda crate: crate.show("bytecode"), "there is no stage"),
        (lambda crate: crate.run(), "only a program"),
        (lambda crate: crate.interpret(), "only a program"),
        (lambda crate: crate.interpret(flags=["-O"]), "only `-Zmiri-` flags"),
    ],
)
def test_a_bad_request_raises_our_error(shapes, request_, message):
    with pytest.raises(limonite.Error, match=message):
        request_(shapes)
    assert shapes.ok


def test_what_needs_sound_code_raises_the_errors(tmp_path):
    crate = limonite.open_source("fn sound() {}\nfn main() { 1 + true; }")
    assert crate.item("sound").mir().blocks
    for ask in (crate.run, crate.interpret, crate.item("main").mir, crate.item("main").loans):
        with pytest.raises(limonite.CompileError, match="E0277") as caught:
            ask()
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics[0].location.line == 2


def test_an_error_that_only_building_finds_is_raised_too(tmp_path):
    source = "fn f<T>() { const { assert!(size_of::<T>() > 1) } }\nfn main() { f::<u8>() }"
    crate = limonite.open_source(source)
    with pytest.raises(limonite.CompileError, match="E0080"):
        crate.build(tmp_path / "program")
    assert not crate.ok and not (tmp_path / "program").exists()


def test_no_file_of_the_crate_is_built_over(tmp_path):
    (tmp_path / "main.rs").write_text("mod part; fn main() {}")
    (part := tmp_path / "part.rs").write_text("// mine")
    with pytest.raises(limonite.Error, match="would overwrite an input"):
        limonite.open_file(tmp_path / "main.rs").build(part)
    assert part.read_text() == "// mine"


def test_a_closed_crate_refuses_questions():
    with limonite.open_source("fn main() {}") as crate:
        main = crate.item("main")
    crate.close()
    with pytest.raises(limonite.Error, match="closed"):
        main.mir()


# Isolation


def twin(field):
    return limonite.open_source(f"""
        #[derive(Default, Debug)] struct Ore({field});
        fn main() {{ print!("{{:?}} {{}}", Ore::default(), size_of::<Option<Ore>>()); }}
    """)


def test_crates_with_the_same_names_do_not_disturb_each_other():
    first, broken, second = twin("bool"), twin("Missing"), twin("u64")
    assert (first.ok, broken.ok, second.ok) == (True, False, True)
    assert [each.layout("Ore").size for each in (first, second, first)] == [1, 8, 1]
    assert first.item("Ore") != second.item("Ore")
    jobs = [first.run, second.interpret, second.run, first.interpret]
    with ThreadPoolExecutor(4) as threads:
        printed = [each.stdout for each in threads.map(lambda job: job(), jobs)]
    assert printed == [b"Ore(false) 1", b"Ore(0) 16", b"Ore(0) 16", b"Ore(false) 1"]


def host_state():
    collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    return collector, sys.getrecursionlimit(), threading.stack_size(), threading.active_count()


def test_the_host_is_left_as_it_was_found():
    before = host_state()
    crate = limonite.open_source(f"fn main() {{ let _ = {'-' * 200}{'(' * 200}1{')' * 200}; }}")
    assert crate.show("hir") and crate.interpret().status == crate.run().status == 0
    with pytest.raises(limonite.Error):
        crate.item("missing")
    assert host_state() == before


def test_an_interrupt_ends_the_call_and_its_thread():
    crate, before, sent = limonite.open_source("fn main() { loop {} }"), host_state(), []

    def interrupt_once(step):
        if not sent:
            sent.append(os.kill(os.getpid(), signal.SIGUSR1))

    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            crate.interpret(on_step=interrupt_once)
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert crate.item("main").has_body and host_state() == before
