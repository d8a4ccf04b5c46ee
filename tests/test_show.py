"""`limonite show`, `-Zunpretty` and `LIMONITE_LOG`. What each stage says is in docs/tour.md."""

import json
import re
from pathlib import Path

import pytest

import limonite as api
from limonite.driver.commands.inspection import STAGE_DEPTHS
from limonite.driver.process import on_big_stack
from limonite.show import entries, stages

ROOT = Path(__file__).resolve().parent.parent
GOAL = "Option<u8>: Send"
VARIED = """
use std::fmt::Debug;

trait Base { fn base(&self) {} }
trait Side<T> { fn side(&self) where T: Copy {} }
trait Both: Base + Side<String> {}

#[derive(Debug, Clone)]
struct Seam<'a>(&'a u8);
impl Base for Seam<'_> {}
impl Side<String> for Seam<'_> {}
impl Both for Seam<'_> {}
impl Drop for Seam<'_> { fn drop(&mut self) {} }

mod deep {
    pub enum Tree<T> { Leaf, Node(Box<Tree<T>>, T) }
    pub union Bits { pub whole: u32, pub low: u8 }
    pub const DEPTH: usize = 1 + 2;
    pub fn unused(n: u32) -> u32 { n ^ 12345 }
}

async fn wait(n: u8) -> Option<u8> { async { Some(n) }.await?.checked_add(1) }
fn erase<T: Debug + 'static>(value: T) -> Box<dyn Debug> { Box::new(value) }

fn main() {
    let ore = 1;
    let seam = Seam(&ore);
    let both: &dyn Both = &seam;
    'outer: for _ in 0..deep::DEPTH { break 'outer; }
    let node = [(Box::new(deep::Tree::Leaf), 1_u16)].map(|(tree, n)| deep::Tree::Node(tree, n));
    if let [deep::Tree::Node(_, n)] = node { erase(n); }
    drop((wait(1), &(2 + 3)));
    both.base();
}
"""
BROKEN = {
    "delimiter": "struct Whole;\nfn main() { (] }",
    "string": 'struct Whole;\nfn main() { "never ends }',
    "syntax": "struct Whole;\nfn fn 3",
    "name": "struct Whole(Missing);\nfn main() { let a = missing(); }",
    "type": "struct Whole;\nfn main() { let a: u8 = true; let b: &dyn Send = &a; }",
    "cycle": "struct Whole([u8; N]);\nconst N: usize = size_of::<Whole>();\nfn main() {}",
    "borrow": "struct Whole;\nfn main() { let mut a = 1; let b = &mut a; a = 2; *b = 3; }",
}


@pytest.fixture(scope="module")
def varied(library):
    with api.open_source(VARIED, flags=["-Awarnings"]) as crate:
        assert crate.ok, crate.diagnostics
        yield crate


def show_all(crate, item=None):
    return {
        stage: crate.show(stage, item, goal=GOAL if stage == "proof" else None)
        for stage in STAGE_DEPTHS
    }


def test_the_command_offers_every_stage():
    assert list(STAGE_DEPTHS) == list(stages.STAGES)


def test_every_stage_shows_something(varied):
    assert [stage for stage, text in show_all(varied).items() if not text] == []


@pytest.mark.parametrize("item", ["main", "Seam", "main::{closure#0}", "std::vec::Vec::pop"])
def test_every_stage_takes_an_item(varied, item):
    for stage in ("tokens", "ast", "expanded", "names", "hir", "types", "thir", "mir", "borrows"):
        text = varied.show(stage, item)
        assert text and "unused" not in text, stage


def test_the_json_has_exactly_the_documented_keys(varied):
    page = (ROOT / "docs/looking-inside.md").read_text("utf-8").partition("| `kind` |")[2]
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| [^|]* \| (.*) \|$", page.split("\n\n")[0], re.M))
    subject, seen = varied._subject, set()
    subject.goal_text = GOAL
    asked = [(subject, stage) for stage in stages.STAGES]
    broken = api.open_source(BROKEN["borrow"])
    for each, stage in [*asked, (broken._subject, "borrows")]:
        found = on_big_stack(lambda each=each, stage=stage: stages.entries_of(each, stage))
        for entry in json.loads(entries.as_json(stage, found, "main"))["entries"]:
            seen.add(entry["kind"])
            documented = re.findall(r"`(\w+)`", re.sub(r"`: .*", "`", rows[entry["kind"]]))
            assert set(entry) == {"kind", "depth", "text", "location", *documented} - {"null"}
    assert seen == set(rows)


@pytest.mark.parametrize("fault", BROKEN)
def test_a_crate_with_errors_shows_what_it_can(library, fault):
    crate = api.open_source(BROKEN[fault])
    before = crate.diagnostics
    shown = {stage: crate.show(stage) for stage in STAGE_DEPTHS if stage != "proof"}
    assert not crate.ok and crate.diagnostics == before
    assert all("Whole" in shown[stage] for stage in ("tokens", "token-trees", "ast"))
    assert shown["asm"] == ""
    if fault == "type":
        assert "true : bool" in shown["types"]
    if fault == "borrow":
        assert "mut a  in force on line 2, held by b" in shown["borrows"]


def test_vtables_have_vacant_and_upcast_slots_and_come_from_generic_code_too(varied):
    tables = {(each.type, each.trait): each.slots for each in varied.vtables()}
    assert [(slot.role, slot.value) for slot in tables["Seam", "dyn Both"]] == [
        ("drop", "core::ptr::drop_in_place::<Seam>"),
        ("size", 8),
        ("align", 8),
        ("method", "<Seam as Base>::base"),
        ("vacant", "Side::side"),
        ("upcast", "dyn Side<String>"),
    ]
    assert set(tables) == {("Seam", "dyn Both"), ("Seam", "dyn Side<String>"), ("u16", "dyn Debug")}


def test_a_destructor_keeps_a_borrow_alive(varied):
    assert re.search(r"dropping seam: Seam<('\d+)> needs \1 alive", varied.show("drops", "main"))


def test_a_generic_type_is_laid_out_for_each_use(varied):
    assert varied.show("layout", "Tree").startswith("Tree<u16>: size 16")


def test_an_async_function_has_its_future_laid_out(varied):
    states = re.findall(r"^  (\w.*)", varied.show("layout", "wait"), re.M)
    assert states == ["unresumed", "returned", "panicked", "suspended 0"]


def test_a_function_that_nothing_calls_is_compiled_on_request(varied):
    assert "12345" not in varied.show("asm")
    assert re.search(r'"deep::unused":.*12345', varied.show("asm", "unused"), re.S)


def test_names_in_a_goal_are_imported_unless_they_are_ambiguous(varied):
    assert "(a cycle)" in varied.show("proof", goal="Tree<Mutex<Cell<u8>>>: Sync")
    with pytest.raises(api.Error, match="could be .*`std::io::Error`"):
        varied.show("proof", goal="Error: Send")


@pytest.mark.parametrize(
    "text", ["", "u8", "u8: Missing", "m!(): Send", "u8: Send {} fn f() where"]
)
def test_a_bad_goal_is_refused_and_leaves_the_crate_sound(varied, text):
    with pytest.raises(api.Error, match="cannot read|is not a goal"):
        varied.show("proof", goal=text)
    assert varied.ok


def test_the_expansion_behaves_as_the_source_does(library, monkeypatch):
    source = """
    #[derive(Debug, Clone, PartialEq)]
    struct Pair { x: i32, r#type: &'static [u8] }
    fn helper() -> i32 { 100 }
    macro_rules! add { ($e:expr) => {{ let x = 10; Pair { x, r#type: b"" }.x + $e * 2 }} }
    macro_rules! call { () => { helper() } }
    macro_rules! bind { ($n:ident) => { let mut $n = 5; let t = 9; $n += t; } }
    #[track_caller] fn line() -> u32 { std::panic::Location::caller().line() }
    fn main() {
        let x = 1;
        macro_rules! outer { () => { x } }
        let (x, helper) = (add!(x + 1), 3);
        bind!(t);
        let pair = Pair { x, r#type: b"\\0\\n" };
        assert_eq!(pair, pair.clone());
        println!("{pair:?} {{ {:>4} {} {t} {}", outer!(), call!() + helper, line() == line!());
    }
    """
    expansion = api.open_source(source).show("expanded")
    monkeypatch.setenv("RUSTC_BOOTSTRAP", "1")
    assert "println" not in expansion
    expected = b"Pair { x: 14, type: [0, 10] } {    1 103 14 true\n"
    assert api.open_source(expansion).run().stdout == expected


# The commands


@pytest.fixture
def program(tmp_path, library):
    (tmp_path / "ore.rs").write_text('fn main() { let _text = "a \\"b\\" & c"; }\n')
    return "ore.rs"


def test_json_locates_by_characters_in_a_file_with_a_bom_and_crlf(limonite, tmp_path):
    (tmp_path / "ore.rs").write_bytes("\ufeff//\r\n'🦀' größe".encode())
    result = limonite("show", "tokens", "ore.rs", "--json", env={"LIMONITE_CACHE": "/dev/null/x"})
    last = json.loads(result.stdout)["entries"][-1]
    assert (last["token"], last["category"]) == ("größe", "identifier")
    assert list(last["location"].values()) == ["ore.rs", 2, 5, 2, 10]


def test_only_the_errors_up_to_the_stage_are_reported(limonite, library):
    early = limonite("show", "expanded", "-", stdin=BROKEN["type"])
    assert (early.returncode, early.stderr) == (0, "")
    late = limonite("show", "types", "-", stdin=BROKEN["type"])
    assert late.returncode == 1 and "E0308" in late.stderr and "true : bool" in late.stdout


def test_graphviz_keeps_text_as_text(limonite, program):
    graph = limonite("show", "mir", program, "--graphviz").stdout
    assert graph.startswith("digraph") and r"const \"a \\\"b\\\" &amp; c\"" in graph


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mir", "--item", "mian"], "there is no item `mian`; there is `main`"),
        (["proof"], "needs a goal"),
        (["types", "--final"], "`--final` is for `limonite show mir`"),
        (["mir", "--graphviz", "--json"], "give one of them"),
        (["mir", "-o", "ore.rs"], "would overwrite the input"),
    ],
)
def test_a_bad_request_is_explained(limonite, program, words, message):
    result = limonite("show", words[0], program, *words[1:])
    assert result.returncode == 1 and message in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("form", "part"),
    [
        ("expanded", "fn main() {"),
        ("ast-tree", "ident=main"),
        ("hir", "let _text#"),
        ("hir-tree", "FnItem"),
        ("thir-tree", "ty=&str"),
        ("mir", "bb0: {"),
    ],
)
def test_unpretty(limonitec, program, form, part):
    result = limonitec(f"-Zunpretty={form}", program)
    assert result.returncode == 0 and part in result.stdout


def test_the_log_traces_one_stage_even_when_its_work_could_be_reused(limonite, program):
    assert limonite("check", program).stderr == ""
    lines = limonite("check", program, env={"LIMONITE_LOG": "typeck=debug"}).stderr.splitlines()
    assert all(line.lstrip().startswith(("typeck.", "→")) for line in lines)
    assert any("at 1:25" in line for line in lines) and any("→ &" in line for line in lines)
    fewer = limonite("check", program, env={"LIMONITE_LOG": "typeck=info"}).stderr.splitlines()
    assert 0 < len(fewer) < len(lines)


@pytest.mark.parametrize("setting", ["typecheck=debug", "typeck=loud", "../x"])
def test_a_bad_log_setting_is_refused(limonite, program, setting):
    result = limonite("check", program, env={"LIMONITE_LOG": setting})
    assert result.returncode == 1 and "LIMONITE_LOG" in result.stderr


def test_no_file_of_the_crate_is_written_over(limonite, tmp_path):
    (tmp_path / "main.rs").write_text("mod part; fn main() {}")
    (tmp_path / "part.rs").write_text("// mine")
    result = limonite("show", "expanded", "main.rs", "-o", "part.rs")
    assert result.returncode == 1 and "would overwrite an input" in result.stderr
    assert (tmp_path / "part.rs").read_text() == "// mine"
