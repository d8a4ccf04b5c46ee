"""What the tests of projects share: writing one, and a sparse registry on loopback.

Every test's CARGO_HOME points crates.io at that registry, so none can reach another host.
"""

import hashlib
import io
import json
import os
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from textwrap import dedent

from limonite.project.plan.planner import Goal, Targets, make_plan
from limonite.project.plan.units import Mode, in_order
from limonite.project.project import open_project
from limonite.project.request import Listener, Request


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def manifest(name, rest="", version="0.1.0", edition="2021"):
    return (
        f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "{edition}"\n{dedent(rest)}'
    )


def library(folder, name, rest="", source="", **how):
    return write(folder, {"Cargo.toml": manifest(name, rest, **how), "src/lib.rs": source})


def need(name, req="*", **more):
    """A dependency, as an index lists it."""
    usual = {"features": [], "optional": False, "default_features": True, "target": None}
    return {"name": name, "req": req, "kind": "normal", **usual, **more}


def dependency_tables(needs):
    text = ""
    for each in needs:
        section = {"normal": "", "dev": "dev-", "build": "build-"}[each["kind"]] + "dependencies"
        platform = f"target.'{each['target']}'." if each["target"] else ""
        keys = {"version": each["req"], "features": each["features"]}
        keys |= {"optional": each["optional"], "default-features": each["default_features"]}
        keys |= {key: each[key] for key in ("package", "path") if key in each}
        text += f"[{platform}{section}.{each['name']}]\n" + toml_pairs(keys)
    return text


def toml_pairs(values):
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())


def archive(entries):
    """Each entry is a path with its text, or a `TarInfo`."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        for entry in entries:
            if isinstance(entry, tarfile.TarInfo):
                tar.addfile(entry)
            else:
                info = tarfile.TarInfo(entry[0])
                info.size = len(entry[1].encode())
                tar.addfile(info, io.BytesIO(entry[1].encode()))
    return data.getvalue()


class Registry:
    def __init__(self):
        self.files = {}
        self.requests = []
        self.failures = {}  # the statuses that a path gives before it works
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.files["/config.json"] = json.dumps({"dl": f"{self.url}/dl"}).encode()
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def _handler(registry):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                registry.requests.append(self.path)
                body = registry.files.get(self.path)
                status, tag = 404 if body is None else 200, hashlib.sha256(body or b"").hexdigest()
                if registry.failures.get(self.path):
                    status = registry.failures[self.path].pop(0)
                elif self.headers.get("If-None-Match") == tag and body is not None:
                    status = 304
                body = body if status == 200 else b""
                self.send_response(status)
                self.send_header("ETag", tag)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *words):
                pass

        return Handler

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def publish(self, name, version, needs=(), features=None, files=None, rest="", **more):
        """`more` goes into the index's line, but for `data`, which replaces the archive."""
        keys = {
            key.replace("_", "-"): more[key] for key in ("links", "rust_version") if key in more
        }
        text = manifest(name, toml_pairs(keys) + rest, version) + dependency_tables(needs)
        contents = {
            "Cargo.toml": f"{text}[features]\n{toml_pairs(features or {})}",
            "src/lib.rs": "",
        }
        contents |= {"build.rs": "fn main() {}"} if "links" in more else {}
        contents |= files or {}
        entries = [(f"{name}-{version}/{path}", text) for path, text in contents.items()]
        data = self.files[f"/dl/{name}/{version}/download"] = more.pop("data", archive(entries))
        line = {"name": name, "vers": version, "deps": list(needs), "features": {}, "v": 2}
        line |= {"features2": features or {}, "cksum": hashlib.sha256(data).hexdigest()}
        path = self.index_path(name)
        line = json.dumps({**line, "yanked": False, **more}).encode()
        self.files[path] = self.files.get(path, b"") + line + b"\n"

    def yank(self, name):
        path = self.index_path(name)
        self.files[path] = self.files[path].replace(b'"yanked": false', b'"yanked": true')

    def index_path(self, name):
        short = {1: "1", 2: "2", 3: f"3/{name[0]}"}
        return f"/{short.get(len(name), f'{name[:2]}/{name[2:4]}')}/{name}".lower()


def isolate(monkeypatch, home, registry):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(("CARGO_", "RUSTC", "RUSTFLAGS")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CARGO_HOME", str(home))
    config = f"""
        [source.crates-io]
        replace-with = "loopback"
        [source.loopback]
        registry = "sparse+{registry.url}/"
    """
    write(home, {"config.toml": config})


class Notes(Listener):
    def __init__(self):
        self.warnings = []

    def warning(self, warning):
        self.warnings.append(str(warning))


def opened(folder, listener=None, update=None, **request):
    return open_project(folder, Request(**request), listener or Listener(), update)


def versions(folder, **how):
    """Of the packages that are not the project's own."""
    ids = opened(folder, **how).graph.summaries
    return sorted(f"{each.name} {each.version}" for each in ids if each.source.kind != "path")


def planned(folder, goal=Goal.BUILD, targets=None, **how):
    """The units that compile something."""
    plan = make_plan(opened(folder, **how), goal, targets or Targets())
    return [each for each in in_order(plan.roots) if each.mode is not Mode.RUN]


def features(folder, *words, **how):
    units = planned(folder, *words, **how)
    return sorted({f"{each.package.id.name} {','.join(each.features)}".strip() for each in units})
