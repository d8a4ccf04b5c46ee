"""Reading Cargo.toml and the configuration, and planning a build. Nothing is compiled here."""

import pytest
from projects import Notes, features, library, manifest, need, opened, planned, write

from limonite.driver.commands.operands import means_project
from limonite.project.errors import ProjectError
from limonite.project.model import Kind
from limonite.project.plan.planner import Goal, Targets
from limonite.project.platforms import holds
from limonite.project.versions import parse_requirement

pytestmark = pytest.mark.usefixtures("registry")


@pytest.mark.parametrize(
    ("requirement", "matching", "others"),
    [
        ("1.2.3", "1.2.3 1.9.0 1.2.3+x", "1.2.2 2.0.0 1.3.0-a"),
        ("0.2.3", "0.2.3 0.2.9", "0.3.0 0.2.2"),
        ("0.0.3", "0.0.3", "0.0.4"),
        ("0.0", "0.0.7", "0.1.0"),
        ("0", "0.0.1 0.9.0", "1.0.0"),
        ("~1.2.3", "1.2.9", "1.3.0 1.2.2"),
        ("~1", "1.9.0", "2.0.0"),
        ("1.2.*", "1.2.0 1.2.9", "1.3.0"),
        ("*", "0.0.1 7.0.0", "1.0.0-a"),
        ("=1.2", "1.2.5", "1.3.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("<=1.2", "1.2.9", "1.3.0"),
        (">= 1.2, < 1.5.1", "1.2.0 1.5.0", "1.1.9 1.5.1"),
        ("1.0.0-beta.2", "1.0.0-beta.11 1.0.0 1.4.0", "1.0.0-beta.1 1.0.1-beta.3"),
    ],
)
def test_version_requirements(requirement, matching, others):
    versions = f"{matching} {others}".split()
    assert list(filter(parse_requirement(requirement).matches, versions)) == matching.split()


def test_platform_conditions():
    cfg = frozenset({("unix", None), ("target_os", "linux")})
    assert holds('cfg(all(unix, not(any(windows, target_os = "macos",)), true))', cfg)
    assert not holds("cfg(any())", cfg) and not holds("x86_64-pc-windows-gnu", cfg)
    for wrong in (
        "cfg()",
        "cfg(unix windows)",
        "cfg(not(a, b))",
        "cfg(a = b)",
        "cfg(all(a)",
        "a b",
    ):
        with pytest.raises(ValueError):
            holds(wrong, cfg)


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ("[dependencies]\nlog = 4", 6, "`dependencies.log` must be a version"),
        ('[dependencies]\n\nlog = "1.x.3"', 7, "not a version requirement"),
        ('[dependencies.log]\nfeatures = [\n"a",\n]\nversion = "v1"', 9, "`v1` is not"),
        ('[dependencies]\nlog = { features = ["a"] }', 6, "has no source"),
        ('[dependencies]\nlog = { path = "gone" }', 6, "has no Cargo.toml"),
        ("[dependencies]\nlog.workspace = true", 6, "there is no workspace"),
        ('[dependencies]\nlog = { version = "1", registry = "x" }', 6, "no registry `x`"),
        ('[dependencies]\nlog = { path = ".", artifact = "bin" }', 6, "does not support"),
        ('[dependencies]\nlog = { git = "--upload-pack=x" }', 6, "not a URL"),
        ('[dev-dependencies]\nlog = { version = "1", optional = true }', 6, "cannot be optional"),
        ('[features]\na = []\nb = ["c"]', 7, "`c`, which is not a feature"),
        ('[features]\nb = ["c/d"]', 6, "names no dependency"),
        ("[target.'cfg(unix'.dependencies]", 5, "not a platform"),
        ('forced-target = "wasm32-wasip1"', 5, "unstable key `forced-target`"),
        ('[lib]\npath = "a\\u0000"', 6, "free of NUL"),
        ('[lints]\nworkspace = true\nrust.unused = "deny"', 6, "cannot be added to"),
        ('[profile.dev.package.app]\npanic = "abort"', 6, "`panic` cannot be set"),
        ("[profile.dev.build-override]\nlto = true", 6, "for a part of the build"),
        ('[profile.dev]\ninherits = "release"', 6, "cannot inherit"),
        ('links = "z"', 5, "needs a build script"),
        ('rust-version = "1.99"', 5, "needs Rust 1.99"),
        ('[[bin]]\nname = "x"', 5, "has no source"),
        ('[lib]\nname = "a-b"', 6, "cannot have a `-`"),
        ("[profile.dev]\nopt-level = 4", 6, "must be one of"),
        ('[lints.rust]\nunused = "loud"', 6, "must be one of"),
        ('[replace]\n"a:1.0.0" = { path = "." }', 5, "does not support `[replace]`"),
        ('[workspace]\nmembers = ["gone"]', 6, "has no Cargo.toml"),
        ("\nname = = 3", 6, "not valid TOML"),
    ],
)
def test_a_mistake_is_reported_at_its_line(tmp_path, rest, line, words):
    (library(tmp_path, "app") / "Cargo.toml").write_text(manifest("app") + rest)
    with pytest.raises(ProjectError) as raised:
        planned(tmp_path)
    assert words in raised.value.problem
    assert str(raised.value).startswith(f"{tmp_path}/Cargo.toml:{line}: ")


def test_a_manifest_may_have_a_mark_crlf_and_newer_toml(tmp_path):
    library(tmp_path / "é", "é")
    text = manifest("app", '[dependencies]\n"é" = {\n path = "é",\n}\n[dependences]\n')
    (library(tmp_path, "app") / "Cargo.toml").write_bytes(
        text.replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert features(tmp_path, listener=(notes := Notes())) == ["app", "é"]
    assert notes.warnings == [
        f"{tmp_path}/Cargo.toml:9: `dependences` is not used; check its spelling"
    ]


def test_targets_are_found_and_declared(tmp_path):
    rest = """
        [features]
        extra = []
        [[bin]]
        name = "tool"
        path = "src/bin/moved.rs"
        [[example]]
        name = "gated"
        required-features = ["extra"]
    """
    names = (
        "src/main src/bin/moved src/bin/many/main src/bin/.hidden examples/gated examples/e tests/t"
    )
    write(library(tmp_path, "my-app", rest), {f"{name}.rs": "" for name in names.split()})

    def built(goal, targets=None, **how):
        units = planned(tmp_path, goal, targets, **how)
        return sorted(f"{u.target.kind}:{u.target.name}{'!' * u.is_test}" for u in units)

    usual = ["bin:many", "bin:my-app", "bin:tool", "lib:my_app"]
    assert built(Goal.BUILD) == usual
    assert built(Goal.TEST) == sorted([*usual, *[f"{e}!" for e in usual], "example:e", "test:t!"])
    gated = Targets(named=((Kind.EXAMPLE, "gated"),))
    assert built(Goal.RUN, gated, features=("extra",)) == ["example:gated", "lib:my_app"]
    with pytest.raises(ProjectError, match="--features extra"):
        built(Goal.RUN, gated)
    with pytest.raises(ProjectError, match="several programs"):
        built(Goal.RUN)


def test_a_workspace_gives_its_members_what_they_inherit(tmp_path, registry):
    registry.publish("log", "1.0.0", features={"default": ["std"], "std": [], "a": [], "b": []})
    root = """
        [workspace]
        members = ["crates/*"]
        exclude = ["crates/apart"]
        default-members = ["crates/one"]
        package = { version = "2.5.0", edition = "2024" }
        dependencies.log = { version = "1", default-features = false, features = ["a"] }
        dependencies.inner = { path = "inner" }
        lints.rust = { unused = { level = "deny", priority = -1 }, dead_code = "allow" }
    """
    one = """
        package = { name = "one", version.workspace = true, edition.workspace = true }
        lints.workspace = true
        dependencies = { log = { workspace = true, features = ["b"] }, inner.workspace = true }
    """
    write(tmp_path, {"Cargo.toml": root, "crates/one/Cargo.toml": one, "crates/one/src/lib.rs": ""})
    for folder in ("crates/two", "crates/apart", "inner", "stray"):
        library(tmp_path / folder, folder.rpartition("/")[2])
    assert features(tmp_path) == ["inner", "log a,b", "one"]
    assert features(tmp_path, whole_workspace=True, excluded=("one",)) == ["inner", "two"]
    assert features(tmp_path, packages=("t*",)) == features(tmp_path / "crates/two") == ["two"]
    package = planned(tmp_path)[-1].package
    assert (package.id.version, package.edition) == ("2.5.0", "2024")
    assert package.lint_flags == ("--deny=unused", "--allow=dead_code")
    assert opened(tmp_path / "crates/apart").workspace.root == tmp_path / "crates/apart"
    with pytest.raises(ProjectError, match="not one of its members"):
        opened(tmp_path / "stray")


@pytest.mark.parametrize(
    ("resolver", "goal", "expected"),
    [
        ("1", Goal.BUILD, ["log build,dev,macro,own,windows"]),
        ("2", Goal.BUILD, ["log build,macro", "log own"]),
        ("2", Goal.TEST, ["log build,macro", "log dev,own"]),
    ],
)
def test_what_each_resolver_keeps_apart(tmp_path, registry, resolver, goal, expected):
    registry.publish(
        "log", "1.0.0", features=dict.fromkeys(["own", "build", "dev", "windows", "macro"], [])
    )
    registry.publish(
        "derive", "1.0.0", [need("log", features=["macro"])], rest="[lib]\nproc-macro = true\n"
    )
    rest = f"""
        resolver = "{resolver}"
        [dependencies]
        derive = "1"
        log = {{ version = "1", features = ["own"] }}
        [build-dependencies]
        log = {{ version = "1", features = ["build"] }}
        [dev-dependencies]
        log = {{ version = "1", features = ["dev"] }}
        [target.'cfg(windows)'.dependencies]
        log = {{ version = "1", features = ["windows"] }}
    """
    write(library(tmp_path, "app", rest), {"build.rs": ""})
    assert features(tmp_path, goal) == ["app", "derive", *expected]


def test_optional_and_weak_features(tmp_path, registry):
    for name in ("log", "rand"):
        registry.publish(name, "1.0.0", features={"std": []})
    rest = """
        [dependencies]
        log = { version = "1", optional = true }
        dice = { package = "rand", version = "1", optional = true }
        [features]
        default = ["std"]
        std = ["log?/std"]
        random = ["dep:dice", "dice/std"]
    """
    library(tmp_path, "app", rest)
    assert features(tmp_path) == ["app default,std"]
    assert not [path for path in registry.requests if path.startswith("/dl")]
    assert features(tmp_path, features=("log",)) == ["app default,log,std", "log std"]
    assert features(tmp_path, features=("random",), default_features=False) == [
        "app random",
        "rand std",
    ]
    assert [name for name, _ in planned(tmp_path, all_features=True)[-1].externs] == ["dice", "log"]
    with pytest.raises(ProjectError, match="no feature `dice`"):
        features(tmp_path, features=("dice",))


def test_profiles_and_their_overrides(tmp_path, registry, monkeypatch):
    for name in ("fast", "slow", "tool"):
        registry.publish(name, "1.0.0")
    rest = """
        [dependencies]
        fast = "1"
        slow = "1"
        [build-dependencies]
        tool = "1"
        slow = "1"
        [profile.release]
        panic = "abort"
        package.fast.opt-level = "s"
        [profile.small]
        inherits = "release"
        opt-level = 1
        package."*".overflow-checks = true
    """
    write(library(tmp_path, "app", rest), {"build.rs": ""})

    def settings(goal=Goal.BUILD):
        units = planned(tmp_path, goal, profile="small")
        return {
            (u.target.name, u.profile.opt_level, u.profile.overflow_checks, u.profile.panic)
            for u in units
        }

    assert settings() == {
        ("app", "1", False, "abort"),
        ("fast", "s", True, "abort"),
        ("slow", "1", True, "abort"),
        ("slow", "0", True, "unwind"),
        ("tool", "0", True, "unwind"),
        ("build-script-build", "0", False, "unwind"),
    }
    monkeypatch.setenv("CARGO_PROFILE_SMALL_OPT_LEVEL", "2")
    assert {("app", "2", False, "unwind"), ("fast", "s", True, "unwind")} <= settings(Goal.TEST)
    assert [each.target.name for each in planned(tmp_path)].count("slow") == 1


def test_flags_come_from_the_strongest_place_and_extra_ones_spare_the_host(tmp_path, monkeypatch):
    inner = "[target.'cfg(unix)']\nrustflags = ['--cfg', 'near']\n[build]\nrustflags = '--cfg lost'"
    outer = "[target.x86_64-unknown-linux-gnu]\nrustflags = ['--cfg', 'far']"
    write(
        tmp_path, {".cargo/config.toml": outer, "app/.cargo/config.toml": inner, "app/build.rs": ""}
    )
    app = library(tmp_path / "app", "app")
    both = ("--cfg", "far", "--cfg", "near")
    assert [each.flags for each in planned(app, flags=("-g",))] == [both, (*both, "-g")]
    monkeypatch.setenv("RUSTFLAGS", "--cfg=given")
    assert [each.flags for each in planned(app, triple="host-tuple")] == [(), ("--cfg=given",)]
    with pytest.raises(ProjectError, match="does not support the target"):
        planned(app, config=('build.target="wasm32-wasip1"',))


@pytest.mark.parametrize(
    ("words", "is_project"),
    [
        ("run", True),
        ("run . -- a.rs", True),
        ("run --bin tool", True),
        ("test --test parsing", True),
        ("test some_filter", True),
        ("show mir --item tool", True),
        ("run missing.rs", False),
        ("run tool", False),
        ("build --test tool", False),
        ("check -", False),
        ("show mir -o out src/lib.rs", False),
        ("explain E0382", False),
    ],
)
def test_what_a_command_is_about(tmp_path, monkeypatch, words, is_project):
    monkeypatch.chdir(write(library(tmp_path, "app"), {"tool": ""}))
    assert means_project(words.split()) == is_project


def test_a_target_or_a_default_member_in_doubt(tmp_path):
    write(library(tmp_path / "a", "app"), {"src/main.rs": "", "src/bin/app.rs": ""})
    with pytest.raises(ProjectError, match="could be the bin `app`"):
        opened(tmp_path / "a")
    library(library(tmp_path / "b", "app", '[workspace]\ndefault-members = ["c"]') / "c", "c")
    with pytest.raises(ProjectError, match="is not a member"):
        opened(tmp_path / "b")


def test_a_checksum_for_a_path_package_is_a_plain_error(tmp_path):
    lock = 'version = 4\n[[package]]\nname = "app"\nversion = "0.1.0"\nchecksum = "0"'
    with pytest.raises(ProjectError, match=r"Cargo\.lock:5: "):
        opened(write(library(tmp_path, "app"), {"Cargo.lock": lock}))


def test_an_override_that_does_nothing_is_a_warning(tmp_path):
    library(tmp_path, "app", "[profile.dev.package]\napp.optlevel = 1\nap.opt-level = 1")
    planned(tmp_path, listener=(notes := Notes()))
    assert "app.optlevel` is not used" in notes.warnings[0]
    assert "ap` matches no package" in notes.warnings[1] and len(notes.warnings) == 2


def test_lto_is_for_final_links_only(tmp_path):
    rest = '[dependencies]\nd.path = "d"\n[lib]\ncrate-type = ["cdylib", "lib"]\n'
    rest += "[profile.dev]\nlto = true"
    write(library(tmp_path, "app", rest), {"src/bin/main.rs": "", "build.rs": ""})
    library(tmp_path / "d", "d")
    units = [each for each in planned(tmp_path) if "-Clto" in each.profile.flags()]
    assert sorted(each.target.name for each in units) == ["app", "main"]


def test_other_compilers_and_wrappers(tmp_path):
    def warnings(*config, **environment):
        project = opened(library(tmp_path, "app"), config=config, environment=environment)
        project.toolchain.check_settings(notes := Notes())
        return "".join(notes.warnings)

    assert not warnings(RUSTC="limonitec", RUSTDOC="limonitedoc", RUSTC_WRAPPER="/bin/sccache")
    assert "not with `/limonite/rustc`" in warnings(RUSTC="/limonite/rustc")
    assert "`build.rustflag` is not used" in warnings("build.rustflag = []")
    assert not warnings('build.rustc-wrapper = "cover"', RUSTC_WRAPPER="")
    with pytest.raises(ProjectError, match="does not support the wrapper `cover`"):
        warnings('build.rustc-wrapper = "cover"')


def test_folders_that_cannot_be_used(tmp_path):
    with pytest.raises(ProjectError, match="is not valid UTF-8"):
        opened(library(tmp_path / "\udcff", "app"))
    with pytest.raises(ProjectError, match="cannot make the folder"):
        opened(write(library(tmp_path, "app"), {"target": ""})).toolchain.command("limonitec")


def test_an_empty_lock_file_gets_the_newest_format(tmp_path):
    opened(write(library(tmp_path, "app"), {"Cargo.lock": ""}))
    assert "\nversion = 4\n" in (tmp_path / "Cargo.lock").read_text()
