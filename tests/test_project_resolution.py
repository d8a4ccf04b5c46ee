"""Seeded random workspaces. `PROJECT_SEEDS=300 ./run-tests -k project_resolution` tries more.

Where cargo is installed, it is the oracle for the lock file and the features.
"""

import os
import random
import re
import shutil
import subprocess

import pytest
from projects import dependency_tables, library, need, opened, planned, toml_pairs, write

from limonite.project.errors import ProjectError
from limonite.project.model import Kind, Use
from limonite.project.plan.planner import Goal
from limonite.project.versions import compatibility

SEEDS = range(int(os.environ.get("PROJECT_SEEDS", 12)))
VERSIONS = ["0.1.0", "0.1.1", "0.2.0", "0.2.1", "1.0.0", "1.1.0", "1.2.0", "2.0.0-rc.1", "2.0.0"]
PLATFORMS = [None] * 6 + ["cfg(unix)", "cfg(windows)"]


def random_needs(rng, offered, count):
    needs = []
    for name in rng.sample(sorted(offered), min(count, len(offered))):
        version, kind = rng.choice(offered[name]), rng.choice(["normal"] * 4 + ["build", "dev"])
        forms = ["{}"] * 6 + ["={}", "~{}", ">={}", "<={}", "*"]
        asked = {
            "kind": kind,
            "features": rng.sample(["a", "b"], rng.choice([0, 0, 1, 2])),
            "optional": kind != "dev" and rng.random() < 0.3,
            "default_features": rng.random() < 0.7,
            "target": rng.choice(PLATFORMS),
        }
        renamed = {"name": f"my-{name}", "package": name} if rng.random() < 0.15 else {}
        needs.append(need(name, rng.choice(forms).format(version), **asked) | renamed)
    return needs


def random_features(rng, needs):
    values = []
    for each in needs:
        name = each["name"]
        values += [f"{name}/a"] if each["kind"] != "dev" else []
        values += [rng.choice([name, f"dep:{name}"]), f"{name}?/b"] if each["optional"] else []
    table = {name: rng.sample(values, min(len(values), rng.randrange(3))) for name in "ab"}
    return table | {"default": rng.sample(["a", "b"], rng.randrange(2))}


def random_workspace(rng, folder, registry):
    offered = {}
    for number in range(9):
        name, is_macro, links = f"p{number}", rng.random() < 0.2, rng.random() < 0.1
        chosen = sorted(rng.sample(VERSIONS, rng.randint(2, 7)), key=VERSIONS.index)
        for version in chosen:
            needs = random_needs(rng, offered, rng.randrange(4))
            more = {"links": name} if links else {}
            more |= {"rust_version": "1.99"} if rng.random() < 0.15 else {}
            rest = "[lib]\nproc-macro = true\n" * is_macro
            files = {"build.rs": ""}
            registry.publish(name, version, needs, random_features(rng, needs), files, rest, **more)
        offered[name] = chosen
    members = [f"m{number}" for number in range(rng.randint(1, 3))]
    for number, name in enumerate(members):
        needs = random_needs(rng, offered, rng.randint(1, 4))
        earlier = random_needs(rng, dict.fromkeys(members[:number], ["0.1.0"]), 1)
        needs += [each | {"path": f"../{each.get('package', each['name'])}"} for each in earlier]
        rest = f"{dependency_tables(needs)}[features]\n{toml_pairs(random_features(rng, needs))}"
        write(library(folder / name, name, rest), {"build.rs": ""})
    root = toml_pairs({"members": members, "resolver": rng.choice("123")})
    write(folder, {"Cargo.toml": f"[workspace]\n{root}"})
    return members, offered


@pytest.mark.parametrize("seed", SEEDS)
def test_an_answer_meets_every_requirement_and_stays(tmp_path, registry, seed):
    rng = random.Random(seed)
    while True:
        random_workspace(rng, folder := tmp_path / str(rng.random()), registry)
        try:
            graph = opened(folder).graph
            break
        except ProjectError as failure:
            assert "conflict" in failure.problem or "both link" in failure.problem
            registry.files = {"/config.json": registry.files["/config.json"]}
    ranges = [(each.name, compatibility(each.version)) for each in graph.summaries]
    assert len(set(ranges)) == len(ranges)
    for package, summary in graph.summaries.items():
        edges = graph.edges[package]
        assert all(each.accepts(other) for each, other in edges.items())
        assert all(d in edges or d.is_optional or d.use is Use.DEV for d in summary.dependencies)
    registry.publish("p0", "1.9.0", features={"a": [], "b": []})
    assert opened(folder, locked=True).graph.summaries.keys() == graph.summaries.keys()


@pytest.mark.skipif(shutil.which("cargo") is None, reason="cargo is the oracle")
@pytest.mark.parametrize("seed", SEEDS)
def test_versions_and_features_are_cargos(tmp_path, registry, monkeypatch, seed):
    monkeypatch.setenv("LIMONITE_CACHE", str(tmp_path / "cache"))  # a port may be used again
    rng, ours, theirs = random.Random(seed), tmp_path / "ours", tmp_path / "theirs"
    members, offered = random_workspace(rng, ours, registry)
    shutil.copytree(ours, theirs)

    def cargo(*words):
        return subprocess.run(["cargo", *words], cwd=theirs, capture_output=True, text=True)

    def compare():
        member, goal = rng.choice(members), rng.choice([Goal.BUILD, Goal.TEST])
        words = ["-p", member, "-e", "all" if goal is Goal.TEST else "no-dev", "--features=a"]
        tree = cargo("tree", *words, "--prefix=none", "--no-dedupe", "-f", "{p}|{f}")
        how = {"packages": (member,), "features": ("a",), "ignore_rust_version": True}
        if tree.returncode:
            assert "failed to select a version" in tree.stderr
            with pytest.raises(ProjectError):
                planned(ours, goal, **how)
            return
        units = [u for u in planned(ours, goal, **how) if u.target.kind is Kind.LIB]
        assert (ours / "Cargo.lock").read_text() == (theirs / "Cargo.lock").read_text()
        found = {(u.package.id.name, u.package.id.version, ",".join(u.features)) for u in units}
        assert found == set(re.findall(r"(?m)^(\S+) v(\S+?)(?: .*)?\|(\S*)", tree.stdout))

    if not cargo("--version").stdout.startswith("cargo 1.95"):
        pytest.skip("another version of cargo may choose otherwise")
    compare()
    for name in offered:  # the lock file now matters
        registry.publish(name, "1.3.0", features={"a": [], "b": []})
    added = [
        each | {"name": "late", "package": each.get("package", each["name"])}
        for each in random_needs(rng, offered, 1)
    ]
    for folder in (ours, theirs):
        library(folder / "new", "new", dependency_tables(added))
        root = folder / "Cargo.toml"
        root.write_text(root.read_text().replace('["m0"', '["new", "m0"'))
    compare()
