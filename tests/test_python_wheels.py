"""The build back end, through pip, and the stubs that it writes."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from test_python_loading import write

from limonite import wheel
from limonite.extension.stubs import write_stubs
from limonite.surface.nodes import Surface

pytestmark = pytest.mark.usefixtures("library")

PYPROJECT = """[build-system]
requires = ["limonite"]
build-backend = "limonite.wheel"
[project]
name = "Ore-Tools"
"""
MIXED = {
    "pyproject.toml": PYPROJECT + 'version = "0.3"\n',
    "src/ore_tools/__init__.py": "from ore_tools.fast import grams as grams\n",
    "src/ore_tools/fast.rs": "mod part;\npub fn grams(kilos: u32) -> u32 { part::GRAMS / kilos }",
    "src/ore_tools/part.rs": "pub const GRAMS: u32 = 1000;",
}


@pytest.fixture(autouse=True)
def setting_of_the_server(monkeypatch):
    """A hook would otherwise turn it off for all the tests that follow."""
    monkeypatch.setenv("LIMONITE_SERVER", os.environ.get("LIMONITE_SERVER", "1"))


@pytest.fixture
def install(tmp_path, run):
    """Installs the project in an environment that lacks limonite, and gives that one's Python."""

    def install(*flags):
        subprocess.run(
            [sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True
        )
        offline = ["--no-build-isolation", "--no-index", "--no-deps", "--no-cache-dir"]
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", *offline]
        done = run(*pip, "--prefix=env", *flags, "./project")
        assert done.returncode == 0, done.stdout + done.stderr
        return tmp_path / "env/bin/python"

    return install


def complaints(run, *words):
    """The lines of the user's file that mypy objects to."""
    checked = run(sys.executable, "-m", "mypy", "--strict", "user.py", *words)
    errors = [line for line in checked.stdout.splitlines() if ": error: " in line]
    assert all([line.startswith("user.py:") for line in errors]), checked.stdout
    return [int(line.split(":")[1]) for line in errors]


def test_pip_installs_a_typed_package_that_needs_no_limonite(tmp_path, install, run):
    write(tmp_path / "project", MIXED)
    python = install()
    assert "ModuleNotFoundError" in run(python, "-I", "-c", "import limonite").stderr
    done = run(python, "-I", "-c", "from ore_tools import grams; print(grams(4)); grams(0)")
    assert done.stdout == "250\n"
    assert "fast.Panic: attempt to divide by zero (at src/ore_tools/fast.rs:2)" in done.stderr
    [package] = tmp_path.glob("env/lib/*/site-packages/ore_tools")
    names = {each.name for each in package.iterdir()} - {"__pycache__"}
    assert names == {"__init__.py", "fast.abi3.so", "fast.pyi", "py.typed"}
    assert "Tag: cp311-abi3-linux_x86_64" in next(package.parent.glob("*/WHEEL")).read_text()
    write(tmp_path, {"user.py": "from ore_tools import grams\ngrams(1) + 1\ngrams('1')\n"})
    assert complaints(run, "--python-executable", python) == [3]


def test_an_editable_install_uses_the_projects_own_files(tmp_path, install, run, monkeypatch):
    project = tmp_path / "project"
    write(project, MIXED | {"src/ore_tools/fast.pyi": "# my own\n"})
    python = install("--editable")
    write(project, {"src/ore_tools/later.py": "from ore_tools import grams; print(grams(2))"})
    assert run(python, "-I", "-c", "import ore_tools.later").stdout == "500\n"
    assert (project / "src/ore_tools/fast.pyi").read_text() == "# my own\n"
    monkeypatch.chdir(project)
    with tarfile.open(tmp_path / wheel.build_sdist(f"{tmp_path}")) as archive:
        names = {Path(each).name for each in archive.getnames()}
    assert {"fast.rs", "part.rs", "pyproject.toml"} <= names and "fast.abi3.so" not in names


def test_a_cargo_project_gives_its_name_and_version(tmp_path, monkeypatch):
    manifest = '[package]\nname = "ore-core"\nversion = "2.1.0"\nedition = "2024"\n'
    files = {"pyproject.toml": PYPROJECT + 'dynamic = ["version"]\n', "Cargo.toml": manifest}
    write(tmp_path, files | {"src/lib.rs": "pub mod inner { pub const N: u8 = 1; }"})
    monkeypatch.chdir(tmp_path)
    name = wheel.build_wheel("dist")
    assert name == "ore_tools-2.1.0-cp311-abi3-linux_x86_64.whl"
    files = {each for each in zipfile.ZipFile(f"dist/{name}").namelist() if "dist-info" not in each}
    stubs = {f"ore_core/{each}" for each in ("__init__.pyi", "inner.pyi", "py.typed")}
    assert files == {"ore_core.abi3.so", *stubs}


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("", "needs a `version`"),
        ('version = "1"', "has no Rust"),
        ('version = "1"\n[tool.limonite]\nmodule = "a"', "unknown field `module`"),
        ('version = "1"\n[tool.limonite.modules]\na = "absent.rs"', "there is no"),
        ('version = "1"\n[tool.limonite.modules]\n"../a" = "wrong.rs"', "cannot name a module"),
        ('version = "1"\n[tool.limonite.modules]\npit = "wrong.rs"', "would hide the Rust"),
        ('version = "1"\n[tool.limonite]\nmodules = {\na = "absent.rs",\n}', "there is no"),
        ('version = "one"\n[tool.limonite.modules]\na = "wrong.rs"', "Invalid version"),
        ('version = "1"\n[tool.limonite.modules]\na = "wrong.rs"', "--> wrong.rs:1"),
    ],
)
def test_a_wrong_project_ends_with_a_message(tmp_path, monkeypatch, ending, words):
    write(tmp_path, {"pyproject.toml": PYPROJECT + ending, "wrong.rs": "pub fn f() { g() }"})
    write(tmp_path, {"pit/__init__.py": ""})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=words):
        wheel.build_wheel("dist")
    assert not os.path.exists("dist")


USER = """import array, pathlib
import classes, hiding, values
from values.geometry import square
total: float = values.total([1.0]) + values.total(array.array("d")) + square(2) + values.LIMIT
values.fill(bytearray(2), print)
path: pathlib.Path = values.of_path("a")
words: list[str] = list(values.words("a b"))
point = classes.Point(1, y=2).shift(classes.Point.ORIGIN)
point.x = sorted([point])[0].size() + sum(classes.Countdown())
other: classes.Problem = classes.Problem.Unnamed.other()
def radius(shape: classes.Shape) -> int:
    match shape:
        case classes.Shape.Circle(_, found):
            return found
    return radius(classes.Shape.Square(side=1))
names: list[str] = hiding.list(hiding.Item(1).str())
try:
    values.integrate(lambda x: x * 2, 3)
except values.Panic as panic:
    line: int = panic.line
values.add(1, "2")  # wrong
values.fill([1], print)  # wrong
values.integrate(len, 3)  # wrong
values.generic(1)  # wrong
point.x = None  # wrong
classes.Token("a").absorb(point)  # wrong
"""
HIDING = '''/// """ \\
pub fn list(text: &str) -> Vec<String> { vec![text.into()] }
pub struct Item(pub u8);
impl Item { pub fn str(&self) -> String { String::new() } pub fn property(_cls: u8) {} }
pub enum Either { Item(Item) }
'''


def test_mypy_accepts_a_user_of_the_stubs_and_finds_its_mistakes(tmp_path, limonitec, run):
    import msgspec

    write(tmp_path, {"user.py": USER, "hiding.rs": HIDING})
    for source in (*Path(__file__).parent.glob("python/*.rs"), tmp_path / "hiding.rs"):
        limonitec(source, "--edition=2024", "--crate-type=lib", "--emit=python")
        surface = msgspec.json.decode((tmp_path / f"{source.stem}.json").read_bytes(), type=Surface)
        stubs = write_stubs(surface, source.stem)
        write(tmp_path, {f"{name.replace('.', '/')}/__init__.pyi": stubs[name] for name in stubs})
    wrong = [at for at, line in enumerate(USER.split("\n"), 1) if line.endswith("# wrong")]
    assert sorted(set(complaints(run))) == wrong
