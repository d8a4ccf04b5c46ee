"""The commands on a whole project, as a user runs them, with no cargo."""

import json
import re
import shutil
import uuid

import pytest
from projects import library as package
from projects import manifest, write

import limonite as api
from limonite.project.api import BuildFailed, Listener, Request, build_cdylib, prepare_library
from limonite.project.build.compiling import starting_time
from limonite.project.build.inputs import is_same, observe

pytestmark = pytest.mark.usefixtures("library", "registry")


def compiled(result):
    assert result.returncode == 0, result.stderr
    return sorted(re.findall(r"(?:Compiling|Checking) (\S+)", result.stderr))


def unique():
    """For a source, so that no earlier run of the tests has left its product in the cache."""
    return f"// {uuid.uuid4()}\n"


def program(folder, rest, main):
    return write(folder, {"Cargo.toml": manifest("app", rest), "src/main.rs": main})


SCRIPT = """
    use std::{env::var, fs};
    fn main() {
        let word = var("WORD").unwrap_or_default();
        fs::write(var("OUT_DIR").unwrap() + "/made.rs", format!("{word:?}")).unwrap();
        println!("cargo::rustc-cfg=scripted");
        println!("cargo:root={}", var("CARGO_CFG_TARGET_OS").unwrap());
        println!("cargo::rerun-if-changed=build.rs");
    }
"""


def test_dependencies_are_shared_only_while_they_are_the_same(tmp_path, registry, limonite):
    source = (
        '#[cfg(scripted)] pub const WORD: &str = include!(concat!(env!("OUT_DIR"), "/made.rs"));'
    )
    registry.publish(
        "sys", "1.0.0", files={"build.rs": SCRIPT + unique(), "src/lib.rs": source}, links="z"
    )
    rest = '[dependencies]\nsys = "1"\nnear.path = "near"\nplaced.path = "placed"'
    main = 'fn main() { println!("{} {} {}", sys::WORD, near::N, placed::AT); }'
    first = program(tmp_path / "first", rest, main)
    package(first / "near", "near", source="pub const N: u8 = 1;" + unique())
    package(first / "placed", "placed", source='pub const AT: &str = env!("CARGO_MANIFEST_DIR");')

    def run(folder, **variables):
        result = limonite("run", folder, env={"WORD": "one", **variables})
        return compiled(result), result.stdout.replace(str(tmp_path), "")

    assert run(first) == (["app", "near", "placed", "sys"], "one 1 /first/placed\n")
    assert run(first, WORD="unwatched") == ([], "one 1 /first/placed\n")
    second = shutil.copytree(first, tmp_path / "second", symlinks=True)
    assert run(second) == (["app", "placed"], "one 1 /second/placed\n")
    third = shutil.copytree(first, tmp_path / "third", ignore=shutil.ignore_patterns("target"))
    edited = third / "near/src/lib.rs"
    edited.write_text(edited.read_text().replace("= 1", "= 2"))
    shutil.copystat(first / "near/src/lib.rs", edited)
    assert run(third, WORD="two") == (["app", "near", "placed", "sys"], "two 2 /third/placed\n")

    for damaged in (first / "target/limonite/deps").glob("libnear*"):
        damaged.write_bytes(b"x" * damaged.stat().st_size)
    assert run(first) == (["near"], "one 1 /first/placed\n")
    assert limonite("clean", first).returncode == 0 and not (first / "target").exists()


def test_a_build_script_and_a_macro(tmp_path, registry, limonite):
    registry.publish("sys", "1.0.0", files={"build.rs": SCRIPT}, links="z")
    script = """
        use std::{env::var, process::Command};
        fn main() {
            let out = var("OUT_DIR").unwrap();
            let steps = "cc -c answer.c -o $0/a.o && ar crs $0/libanswer.a $0/a.o";
            assert!(Command::new("sh").args(["-c", steps, &out]).status().unwrap().success());
            println!("cargo:rustc-flags=-L {out} -l static=answer");
            let seen = var("DEP_Z_ROOT").unwrap() + &var("TONE").unwrap();
            println!("cargo::rustc-env=SEEN={seen}");
            println!("cargo::warning=profile {}", var("PROFILE").unwrap());
            println!("cargo::rerun-if-changed=answer.c\\ncargo::rerun-if-env-changed=TONE");
            if var("TONE").unwrap() == "bad" { println!("cargo::error=a bad tone"); }
        }
    """
    macro = """
        #[proc_macro]
        pub fn name(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            format!("{:?}", std::env::var("CARGO_PKG_NAME").unwrap()).parse().unwrap()
        }
    """
    main = """
        extern "C" { fn answer() -> i32; }
        fn main() {
            let word = std::env::args().nth(1).unwrap();
            let number = unsafe { answer() };
            println!("{number} {} {} {word} {}", env!("SEEN"), mac::name!(), file!());
            std::process::exit(3);
        }
    """
    program(tmp_path, '[dependencies]\nsys = "1"\nmac.path = "mac"', main)
    package(tmp_path / "mac", "mac", "[lib]\nproc-macro = true", macro)
    config = 'env.TONE = "!"'
    write(
        tmp_path,
        {
            "build.rs": script,
            "answer.c": "int answer() { return 1; }",
            ".cargo/config.toml": config,
        },
    )
    result = limonite("run", "--", "x")
    assert (result.returncode, result.stdout) == (3, "1 linux! app x src/main.rs\n"), result.stderr
    assert "warning: app@0.1.0: profile debug" in result.stderr
    assert compiled(limonite("build")) == []
    write(tmp_path, {"answer.c": "int answer() { return 2; }"})
    assert limonite("run", "-q", "--", "y", cwd=tmp_path / "src").stdout.startswith(
        "2 linux! app y"
    )
    result = limonite("build", env={"TONE": "bad"})
    assert result.returncode == 1 and "failed: a bad tone" in result.stderr


def test_the_configuration_stands_in_for_a_script_and_names_a_runner(tmp_path, limonite):
    config = """
        [target.x86_64-unknown-linux-gnu]
        runner = ["env", "BY=runner"]
        z = { rustc-cfg = ["given"], rustc-env = { WORD = "set" } }
    """
    main = '#[cfg(given)] fn main() { print!("{} {:?}", env!("WORD"), std::env::var("BY")); }'
    write(
        program(tmp_path, 'links = "z"', main), {"build.rs": "wrong", ".cargo/config.toml": config}
    )
    assert limonite("run").stdout == 'set Ok("runner")'


def test_a_macro_crate_is_tested(tmp_path, limonite):
    source = """
        /// ```
        /// assert_eq!(mac::one!(), 1);
        /// ```
        #[proc_macro]
        pub fn one(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "1".parse().unwrap() }
        #[test] fn inner() {}
    """
    package(tmp_path, "mac", "[lib]\nproc-macro = true", source)
    result = limonite("test", write(tmp_path, {"tests/t.rs": "#[test] fn t() { mac::one!(); }"}))
    assert (result.returncode, result.stdout.count("1 passed")) == (0, 3), result.stderr


def test_a_file_that_changes_during_its_compilation_is_not_trusted(tmp_path):
    started = starting_time(write(tmp_path, {"a.rs": "old"}))
    assert is_same(str(tmp_path), observe(str(tmp_path), "a.rs", True, started))
    while (tmp_path / "a.rs").stat().st_ctime_ns <= started:
        write(tmp_path, {"a.rs": "new"})
    assert not is_same(str(tmp_path), observe(str(tmp_path), "a.rs", True, started))


def test_messages_are_shown_again_and_as_json(tmp_path, registry, limonite):
    registry.publish("noisy", "1.0.0", files={"src/lib.rs": "#![deny(warnings)] fn unused() {}"})
    program(tmp_path, '[dependencies]\nnoisy = "1"', "fn main() { let idle = 1; }")
    assert "idle" in (first := limonite("check")).stderr and "\x1b" not in first.stderr
    short = limonite("check", "--message-format=short")
    assert compiled(short) == [] and short.stderr.startswith("src/main.rs:1:17: warning: ")
    program(
        tmp_path,
        '[dependencies]\nnoisy = "1"\n[lints.rust]\nunused = "deny"',
        "fn main() { let a = 1; }",
    )
    result = limonite("build", "--message-format=json")
    artifact, message, end = map(json.loads, result.stdout.splitlines())
    assert (artifact["target"]["name"], artifact["fresh"]) == ("noisy", True)
    assert message["message"]["code"]["code"] == "unused_variables"
    assert (result.returncode, end) == (1, {"reason": "build-finished", "success": False})
    assert 'could not compile `app` (bin "app") due to 1 previous error' in result.stderr
    write(tmp_path, {"Cargo.toml": manifest("app", "[dependencies]\nnoisy = 1")})
    result = limonite("run", "Cargo.toml")
    assert result.returncode == 1 and "--> Cargo.toml:6:1" in result.stderr


def test_an_edited_vendored_package_is_refused(tmp_path, limonite):
    config = 'source.crates-io.replace-with = "v"\nsource.v.directory = "vendor"'
    sums = json.dumps({"files": {"src/lib.rs": "0" * 64}, "package": None})
    write(package(tmp_path / "vendor/log", "log", source=unique()), {".cargo-checksum.json": sums})
    write(package(tmp_path, "app", '[dependencies]\nlog = "0.1"'), {".cargo/config.toml": config})
    result = limonite("check")
    assert result.returncode == 1 and "does not have the checksum" in result.stderr


def test_clean_spares_a_folder_that_is_not_a_target_folder(tmp_path, limonite):
    result = limonite("clean", package(tmp_path, "app"), "--target-dir=src")
    assert result.returncode == 1 and (tmp_path / "src/lib.rs").exists()


def test_a_target_that_is_absent_has_a_remedy(tmp_path, limonite):
    manifest = '[package]\nname = "app"\nedition = "2021"\n'
    write(tmp_path, {"Cargo.toml": manifest, "src/main.rs": "fn main() {}"})
    for flag, remedy in (("--lib", "add src/lib.rs"), ("--bin=other", "there is `app`")):
        result = limonite("build", flag)
        assert result.returncode == 1 and remedy in result.stderr


def test_every_kind_of_test_is_run(tmp_path, limonite):
    source = """
        /// ```
        /// assert_eq!(app::two(), helper::TWO);
        /// ```
        pub fn two() -> u8 { 2 }
        #[test] fn inner() { assert!(std::env::var("FAIL").is_err()); }
    """
    outer = """
        #[test] fn outer() {
            assert!(std::path::Path::new("Cargo.toml").exists());
            assert!(std::process::Command::new(env!("CARGO_BIN_EXE_app")).status().unwrap().success());
        }
    """
    rest = '[dev-dependencies]\nhelper.path = "helper"\n[[bin]]\nname = "app"\ntest = false'
    app = package(tmp_path / "app", "app", rest, source)
    write(app, {"src/main.rs": "fn main() {}", "tests/outer.rs": outer})
    package(app / "helper", "helper", source="pub const TWO: u8 = 2;")

    def verdicts(*words, **variables):
        result = limonite("test", "app", *words, env=variables)
        return result.returncode, re.findall(r"(?m)^test (.* \.\.\. \w+)", result.stdout)

    others = ["outer ... ok", "src/lib.rs - two (line 1) ... ok"]
    assert verdicts() == (0, ["inner ... ok", *others])
    assert verdicts("out") == verdicts("--test", "outer") == (0, ["outer ... ok"])
    assert verdicts(FAIL="1") == (101, ["inner ... FAILED"])
    assert verdicts("--no-fail-fast", FAIL="1") == (101, ["inner ... FAILED", *others])


def test_interpreted_tests_find_a_fault_in_a_dependency(tmp_path, registry, limonite):
    fault = "#[cfg(miri)] pub fn read(at: usize) -> u8 { unsafe { *[1u8].as_ptr().add(at) } }"
    registry.publish("raw", "1.0.0", files={"src/lib.rs": fault})
    source = """
        #[test] fn a_sound() { raw::read(0); }
        #[test] fn b_beyond() { raw::read(1); }
        #[test] fn c_leaks() { Box::leak(Box::new(1)); }
        #[test] #[cfg_attr(miri, ignore)] fn d_slow() {}
    """
    package(tmp_path, "app", '[dependencies]\nraw = "1"', source)
    result = limonite("test", "--interpret", "--lib", "-j1")
    verdicts = dict(re.findall(r"(?m)^test (\w+) \.\.\. (\w+)", result.stdout))
    assert verdicts == {
        "a_sound": "ok",
        "b_beyond": "FAILED",
        "c_leaks": "FAILED",
        "d_slow": "ignored",
    }
    assert result.returncode == 1 and "raw-1.0.0" in result.stdout
    write(
        tmp_path, {"src/main.rs": 'fn main() { print!("{}", Box::leak(Box::new(raw::read(0)))); }'}
    )
    result = limonite("interpret", env={"MIRIFLAGS": "-Zmiri-ignore-leaks"})
    assert (result.returncode, result.stdout) == (0, "1"), result.stderr


def test_looking_inside_a_project(tmp_path, registry, limonite):
    registry.publish(
        "ore", "1.2.0", features={"wet": []}, files={"src/lib.rs": "pub struct Ore(pub u16);"}
    )
    rest = '[dependencies]\nore = { version = "1", features = ["wet"] }'
    package(
        tmp_path,
        "app",
        rest,
        'pub fn dig() -> ore::Ore { ore::Ore(env!("CARGO_PKG_NAME").len() as u16) }',
    )
    result = limonite("show", "mir", "--item", "dig")
    assert result.returncode == 0 and '"app"' in result.stdout, result.stderr
    assert limonite("explore", ".", "-o", "page.html").returncode == 0
    assert "dig" in (tmp_path / "page.html").read_text()
    ore, app = api.open_project(tmp_path).crates()
    assert (ore.version, ore.features, ore.is_member, app.dependencies) == (
        "1.2.0",
        ("wet",),
        False,
        {"ore": ore},
    )
    assert [each.path for each in ore.open().items()] == ["Ore"]
    assert app.open().item("dig").type == "fn() -> Ore"
    with pytest.raises(api.Error, match="no Cargo.toml"):
        api.open_project(tmp_path / "src")


def test_a_library_is_prepared_or_built_for_others(tmp_path):
    package(tmp_path / "dep", "dep", source="pub const N: u8 = 1;")
    rest = '[dependencies]\ndep.path = "dep"\n[lib]\ncrate-type = ["cdylib"]'
    package(tmp_path, "app", rest, '#[no_mangle] pub extern "C" fn n() -> u8 { dep::N }')
    how = prepare_library(tmp_path, Request(), Listener())
    assert how.root == tmp_path / "src/lib.rs" and how.environment["CARGO_PKG_NAME"] == "app"
    assert build_cdylib(tmp_path, Request(), Listener()) == tmp_path / "target/debug/libapp.so"
    package(tmp_path / "dep", "dep", source='pub const N: u8 = "";')
    with pytest.raises(BuildFailed) as raised:
        prepare_library(tmp_path, Request(), Listener())
    assert "E0308" in raised.value.report()
