"""The page of `limonite explore`, in headless Chromium if it is on the PATH."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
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
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--window-size=1400,900",
    "--virtual-time-budget=60000", "--dump-dom",
]  # fmt: skip


def explore(folder, source):
    (folder / "main.rs").write_text(source, "utf-8")
    (folder / "ore.rs").write_text(ORE)
    result = run_command("limonite", ["explore", "main.rs", "-o", "page.html"], cwd=folder)
    return result, (folder / "page.html").read_text("utf-8")


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


@pytest.fixture(scope="module")
def seen(tmp_path_factory, library):
    """What `explore_visitor.js` saw as it used the page."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("chromium is not on the PATH")
    folder = tmp_path_factory.mktemp("page")
    result, page = explore(folder, MAIN)
    assert result.returncode == 0, result.stderr
    visitor = Path(__file__).with_name("explore_visitor.js").read_text("utf-8")
    visited = folder / "visited.html"
    visited.write_text(page.replace("</head>", f"<script>{visitor}</script></head>"), "utf-8")
    flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it refuses to start as root otherwise
    dom = subprocess.run(
        [browser, *flags, visited.as_uri()], capture_output=True, encoding="utf-8", timeout=300
    )
    report = re.search(r'<output id="seen">(.*?)</output>', dom.stdout, re.S)
    assert report, dom.stderr
    return json.loads(html.unescape(report[1]))


def test_the_browser_draws_every_tab(seen):
    assert seen["errors"] == [] and seen["firstTab"] == "run"
    assert len(seen["linked"]) >= 16
    assert [tab for tab, is_linked in seen["linked"].items() if not is_linked] == []


def test_the_browser_keeps_the_source_as_text(seen):
    assert seen["lines"] == [*MAIN.splitlines(), *ORE.splitlines()]
    assert (seen["title"], seen["foreignElements"]) == ("main.rs – limonite", 0)


def test_the_browser_lights_each_side_from_the_other(seen):
    assert seen["typeOfSeven"].split()[1:] == ["7", ":", "u32"]
    assert seen["sourceOfBorrow"] == "&mut lump.grams"
    assert seen["cellOfWet"].startswith("4..5wet")  # from the second file


def test_the_browser_draws_the_graph_of_the_function_that_is_pointed_at(seen):
    assert seen["graph"] == {"overlaps": 0, "backEdges": 1}
    assert seen["turnedTo"] == "<ore::Ore as Weigh>::grams"


def test_the_browser_draws_a_loan_beside_its_lines(seen):
    assert seen["loanLines"] == [7, 8, 9]


def test_the_browser_draws_the_allocation_at_fault(seen):
    assert seen["bytes"] == ["09", "00", "00", "00", "00", "__", "__", "__"]
    assert (seen["bytesAtFault"], seen["stdout"]) == (4, "<b>9</b>\n")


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
