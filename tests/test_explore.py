"""The page of `limonite explore`, in headless Chromium if it is on the PATH.

With EXPLORE_SCREENSHOTS set to a folder, each test leaves a picture of its last view there.
"""

import json
import os
import re
import shutil
from itertools import combinations
from pathlib import Path

import pytest
from browser import Browser
from conftest import run_command

MAIN = """\
mod ore;
// 🦀 </script><script>document.title = "changed"</script><!-- ${x} $data
trait Weigh { fn grams(&self) -> u32; }
impl Weigh for ore::Ore { fn grams(&self) -> u32 { self.grams } }
fn main() {
    let mut lump = ore::Ore { wet: "🦀</script><img src=x>".is_empty(), grams: 7 };
    let held = &mut lump.grams;
    while *held < 9 {
        *held += 1;
    }
    println!("<b>{}</b>", (&lump as &dyn Weigh).grams());
    let boxed = Box::new(lump);
    let pointer: *const u32 = &boxed.grams;
    drop(boxed);
    let _late = unsafe { *pointer };
}
"""
ORE = "pub struct Ore { pub wet: bool, pub grams: u32 }\n"
MATCHES = """\
macro_rules! twice { ($e:expr) => { $e * 2 } }
enum Mineral { AVariantWhoseNameIsMuchTooLongForItsColumn(u32), Quartz, Mica(u8) }
enum Lump { Weighed { wet: bool }, Lost }
fn worth(n: i32, mineral: &Mineral) -> i32 {
    let k = match n { -1 => 10, -2000000 | 7 | 8 => 20, 1000000 => 30, 0 => 40, _ => 50 };
    match mineral { Mineral::Quartz => 1, Mineral::Mica(_) => 2, _ => twice!(k) }
}
fn main() {
    println!("first{}last", "-".repeat(25_000));
    worth(1, &Mineral::Quartz);
    let mut bytes = vec![0_u8; 8000];
    bytes[6000] = 0xab;
    let start = bytes.as_ptr();
    drop(bytes);
    unsafe { *start.wrapping_add(6000) };
}
"""
CONFLICTS = """\
fn grow() {
    let mut v = vec![1, 2, 3];
    for x in &v {
        v.push(4);
    }
}
fn main() {
    let mut x = 1;
    let r = &x;
    x = 2;
    println!("{r}");
}
"""


def explore(folder, source):
    (folder / "main.rs").write_text(source, "utf-8")
    (folder / "ore.rs").write_text(ORE)
    result = run_command("limonite", ["explore", "main.rs", "-o", "page.html"], cwd=folder)
    return result, (folder / "page.html").read_text("utf-8")


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium, request):
    chromium.errors.clear()
    yield chromium
    if folder := os.environ.get("EXPLORE_SCREENSHOTS"):
        chromium.screenshot(Path(folder, f"{request.node.name}.png"))
    assert chromium.errors == []


@pytest.fixture(scope="module")
def page_of(tmp_path_factory, library):
    """Gives the address of the page of a program."""
    made = {}

    def page_of(source):
        if source not in made:
            made[source] = tmp_path_factory.mktemp("page")
            explore(made[source], source)
        return (made[source] / "page.html").as_uri()

    return page_of


def tab(name):
    return f"all('nav button').find((each) => each.textContent === {name!r})"


def view_of(browser):
    return {
        "tab": browser.texts("nav [aria-selected=true]"),
        "function": browser.value("document.querySelector('select')?.value"),
        "on": browser.value("all('input:checked').map((each) => each.name)"),
        "source": "".join(browser.texts("#source .pinned")),
        "stage": browser.texts("#stage .pinned"),
    }


def boxes(browser, selector):
    return browser.value(f"all({selector!r}).map((each) => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    sides = (("left", "right"), ("top", "bottom"))
    return all(a[low] < b[high] and b[low] < a[high] for low, high in sides)


def is_in_sight(browser, selector, pane):
    return overlap(boxes(browser, f"{pane} {selector}")[0], boxes(browser, pane)[0])


def test_every_tab_is_drawn_and_linked_and_keeps_the_source_as_text(browser, page_of):
    browser.open(page_of(MAIN))
    assert view_of(browser)["tab"] == ["run"]
    assert browser.texts(".line") == [*MAIN.splitlines(), *ORE.splitlines()]
    names = browser.texts("nav button")
    assert len(names) >= 16
    for name in names:
        browser.click(tab(name))
        browser.point("all('#stage .linked').at(-1)")
        assert browser.texts("#stage .lit") and browser.texts("#source .lit"), name
        browser.value("all('#controls input').forEach((each) => each.click())")
        browser.value("all('#stage details').forEach((each) => { each.open = true; })")
        assert browser.texts("section :is(img, script, b)") == []
    assert browser.value("document.title") == "main.rs – limonite"


def test_each_side_lights_the_other(browser, page_of):
    browser.open(page_of(MAIN) + "#types")
    browser.point("word(6, '7')")
    assert [each.split()[1:] for each in browser.texts("#stage .lit")] == [["7", ":", "u32"]]
    browser.point("withText('#stage .row', '&mut lump.grams')")
    assert "".join(browser.texts("#source .lit")) == "&mut lump.grams"
    browser.click(tab("layout"))
    browser.point("word(17, 'wet')")  # in the second file
    assert browser.texts("#stage .lit")[0].startswith("4..5wet")


def test_the_graph_is_of_the_function_that_is_pointed_at(browser, page_of):
    browser.open(page_of(MAIN) + "#mir?on=unwinding")
    assert not any(overlap(*pair) for pair in combinations(boxes(browser, ".block"), 2))
    assert len(browser.texts("path.back")) == 1
    browser.point("word(4, 'grams')")
    browser.wait_for("document.querySelector('select').value === '<ore::Ore as Weigh>::grams'")


def test_a_view_comes_back_from_its_address(browser, page_of):
    browser.open(page_of(MAIN) + "#mir")
    browser.click("word(4, 'self')")
    browser.click("withText('label', 'final')")
    pinned, address = view_of(browser), browser.value("location.href")
    assert pinned["function"] == "<ore::Ore as Weigh>::grams"
    assert (pinned["on"], pinned["source"]) == (["final"], "self")
    assert len(pinned["stage"]) == 1 and "(*_1self).1" in pinned["stage"][0]

    for name in ("llvm-ir", "asm"):
        browser.click(tab(name))
        (heading,) = browser.texts("#stage .heading")
        assert heading.endswith("Ore as Weigh>::grams")
        assert view_of(browser)["source"] == "self" and view_of(browser)["stage"]
    browser.click("withText('label', 'all functions')")
    assert "# main" in browser.texts("#stage .heading")

    browser.value("history.go(-3)")
    browser.wait_for("withText('nav [aria-selected=true]', 'mir') !== undefined")
    assert view_of(browser) == pinned
    browser.open(address)
    assert view_of(browser) == pinned


def test_a_pin_is_brought_into_sight_on_every_tab(browser, page_of):
    browser.open(page_of(MAIN) + "#types", height=300)
    browser.click("withText('#stage .row', 'Box::new(lump)')")
    for name in ("tokens", "thir", "mir", "asm"):
        browser.click(tab(name))
        assert view_of(browser)["source"] == "Box::new(lump)"
        assert is_in_sight(browser, ".pinned", "#stage"), name
    browser.open(browser.value("location.href"), height=300)
    assert is_in_sight(browser, ".pinned", "#source") and is_in_sight(browser, ".pinned", "#stage")


def test_an_address_that_makes_no_sense_gives_the_usual_view(browser, page_of):
    browser.open(page_of(MAIN) + "#mir?fn=%E0%gone&at=99999-100000&on=toString,final")
    assert view_of(browser) == {
        "tab": ["mir"], "function": "main", "on": ["final"], "source": "", "stage": [],
    }  # fmt: skip


def test_the_keyboard_alone_can_light_pin_and_choose(browser, page_of):
    browser.open(page_of(MAIN) + "#hir")
    browser.press("Tab", "ArrowRight", "Tab")
    assert browser.value("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    browser.press(*["ArrowDown"] * 5, "End", "ArrowLeft", "ArrowLeft")
    assert browser.texts("#source .cursor") == ["7"]
    assert browser.texts("#stage .lit")[0].endswith("7 : u32")
    browser.press("Enter", "]", "]")
    assert view_of(browser)["tab"] == ["mir"] and view_of(browser)["source"] == "7"

    browser.press("Tab", "Tab", " ", "Shift+Tab", "ArrowUp")
    assert browser.value("location.hash") == "#mir?fn=%3Core::Ore%20as%20Weigh%3E::grams&on=final"
    browser.press(*["Tab"] * 5, "Home", "ArrowDown")
    assert browser.value("document.activeElement.id") == "stage"
    assert "".join(browser.texts("#source .lit")) == "self.grams"
    browser.press("Enter")
    assert view_of(browser)["source"] == "self.grams"
    browser.press("Escape")
    assert view_of(browser)["source"] == ""
    assert browser.texts("#spoken") == browser.texts("#stage .cursor")


def test_a_narrow_window_stacks_the_panes_and_keeps_carets_under_their_code(browser, page_of):
    browser.open(page_of(CONFLICTS), width=390, height=760)
    for name in ("mir", "borrows", "messages"):
        browser.click(tab(name))
        source, stage = boxes(browser, "section")
        assert source["width"] == stage["width"] == 390 and source["bottom"] <= stage["top"]
        assert min(source["height"], stage["height"]) > 200
        assert browser.value("document.documentElement.scrollWidth") == 390
    assert {each["height"] for each in boxes(browser, ".excerpt")} == {20}
    assert any("^^^" in each for each in browser.texts(".excerpt"))
    assert boxes(browser, ".message div")[0]["height"] > 20  # the sentence does wrap


def test_a_loan_is_drawn_beside_its_lines(browser, page_of):
    browser.open(page_of(MAIN) + "#borrows")
    assert lines_of_loan(browser, "mut lump.grams") == [7, 8, 9]
    assert browser.texts(".story") == []


def lines_of_loan(browser, text):
    browser.point(f"withText('#stage .row', {text!r})")
    return browser.value("all('.span.lit').map((each) => +each.parentElement.dataset.number)")


def test_a_borrow_error_is_told_in_three_steps(browser, page_of):
    browser.open(page_of(CONFLICTS) + "#borrows")
    assert [each.partition(":")[0] for each in browser.texts(".story .step")] == [
        "`v` is borrowed", "E0502", "it is used later, through the `for` loop's iterator",
        "`x` is borrowed", "E0506", "it is used later, through `r`",
    ]  # fmt: skip
    assert "".join(browser.texts("#source .loan")) == "&v&x"
    assert "".join(browser.texts("#source .conflict")) == "v.push(4)x = 2"
    assert "".join(browser.texts("#source .later-use")) == '&vprintln!("{r}")'
    assert lines_of_loan(browser, "held by the `for` loop's iterator") == [3, 4]
    assert lines_of_loan(browser, "held by r") == [9, 10, 11]
    browser.click(tab("types"))
    assert browser.texts("#source .step") == []


def test_the_edges_of_a_match_have_its_values_and_room_for_them(browser, page_of):
    browser.open(page_of(MATCHES) + "#mir?fn=worth")
    assert set(browser.texts(".label")) == {
        "-1", "-2000000, 7, 8", "1000000", "0", "otherwise",
        "Quartz", "Mica", "AVariantWhoseNameIsMuchTooLongForItsColumn",
    }  # fmt: skip
    assert not any(overlap(*pair) for pair in combinations(boxes(browser, ".label, .block"), 2))
    browser.point("word(6, 'twice')")
    assert any("Mul" in each for each in browser.texts("#stage .lit"))


def test_a_layout_shows_whole_names_and_explains_a_niche(browser, page_of):
    browser.open(page_of(MATCHES) + "#layout", width=800)
    is_cut = "(each) => each.scrollWidth > each.clientWidth"
    assert browser.value(f"all('.variant > :first-child').filter({is_cut}).length") == 0
    (remark,) = browser.texts("figure p")
    assert "in `Weighed`, 0..1 is `wet`, which is only ever 0 to 1" in remark


def test_the_allocation_at_fault_is_drawn(browser, page_of):
    browser.open(page_of(MAIN) + "#run")
    bytes_shown = browser.texts(".memory td:not(.position)")
    assert bytes_shown == ["09", "00", "00", "00", "00", "__", "__", "__"]
    assert (len(browser.texts(".culprit")), browser.texts(".output")) == (4, ["<b>9</b>\n"])


def test_a_run_shows_a_far_fault_and_says_what_output_it_leaves_out(browser, page_of):
    browser.open(page_of(MATCHES) + "#run")
    assert browser.texts(".culprit") == ["ab"]
    assert "freed at main.rs:14:5" in browser.texts("figure .note")
    start, end = browser.texts(".output")
    assert start.startswith("first-") and end.endswith("-last\n") and len(start + end) == 20_000
    assert any("5,010 bytes are left out" in each for each in browser.texts("#stage .hint"))


def test_a_run_is_stopped_by_its_steps_and_not_by_the_clock(tmp_path, library):
    source = """fn main() {
        let mut turn = 0;
        while turn < 130_000 { turn += 1; if turn % 30_000 == 0 { println!("{turn}") } }
    }"""
    run = data_of(explore(tmp_path, source)[1])["run"]
    assert (run["status"], run["stdout"]["parts"]) == (None, ["30000\n60000\n90000\n"])


def test_a_crate_with_errors_still_gets_a_page(tmp_path, library):
    result, page = explore(tmp_path, MAIN.replace("grams: 7", "grams: true"))
    data = data_of(page)
    assert result.returncode == 1 and data["run"] is None
    assert "E0308" in data["stages"]["messages"][0][2] and data["stages"]["types"]
    assert page.count("</script>") == 2 and "<!--" not in page and "<img" not in page


def test_an_endless_program_that_expands_widely_gets_a_small_page(tmp_path, library):
    source = f"""
        macro_rules! eight {{ ($e:expr) => {{{{ $e; $e; $e; $e; $e; $e; $e; $e }}}} }}
        fn main() {{ eight!(eight!(eight!(let_go("{"ore" * 1000}")))); loop {{}} }}
        fn let_go(_: &str) {{}}
    """
    result, page = explore(tmp_path, source)
    data = data_of(page)
    assert result.returncode == 0 and len(page.encode()) < 5_000_000
    assert data["run"]["status"] is None
    assert "prints the rest" in data["stages"]["expanded"][-1][2]
    assert "prints the rest" not in data["stages"]["tokens"][-1][2]
