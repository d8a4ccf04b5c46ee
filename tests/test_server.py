"""A server's life: who reaches it, when it ends, and what its clients do without it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from servers import has_ended, wait_for

from limonite.driver.server import resident, situation, sockets
from limonite.driver.server.streams import ResumedOutput

pytestmark = pytest.mark.usefixtures("library")


def test_a_client_imports_nothing_of_the_compiler(place):
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    place.warm(env=env)
    status, output, errors = place.run("limonite", "run", "main.rs", "-Awarnings", env=env)
    imported = {line.rpartition("|")[2].strip() for line in errors.splitlines()}
    assert (status, output) == (0, "ran\n") and "limonite.driver.server.client" in imported
    assert imported.isdisjoint(["limonite.query", "msgspec", "argparse", "subprocess", "socket"])


def test_a_server_holds_nothing_of_its_first_client(place):
    with open(place.folder / "main.rs") as file:
        server = place.warm(pass_fds=[file.fileno()], env={"SECRET": "1"})
    process = Path(f"/proc/{server}")
    wait_for(lambda: len(os.listdir(process / "fd")) == 6)  # with that of its spare worker
    held = {os.readlink(each).partition(":")[0] for each in (process / "fd").iterdir()}
    assert held == {os.devnull, str(place.sockets), "socket"}
    assert os.readlink(process / "cwd") == "/"
    assert b"SECRET" not in (process / "environ").read_bytes()
    assert len(os.listdir(process / "task")) == 1  # a fork would lose any other thread


@pytest.mark.parametrize("is_warm", [False, True])
def test_twenty_clients_at_once(place, is_warm):
    if is_warm:
        place.warm()
    (place.folder / "own.rs").write_text('compile_error!(env!("NUMBER")); fn main() {}')
    words = ["limonitec", "own.rs", "--error-format=short"]
    clients = [place.start(*words, env={"NUMBER": f"<{number}>"}) for number in range(20)]
    for number, client in enumerate(clients):
        errors = client.communicate()[1]
        assert client.returncode == 1 and errors.count("<") == errors.count(f"<{number}>") == 1
    assert len(wait_for(place.servers)) == 1


def test_workers_run_side_by_side(place):
    place.warm()
    place.hold.touch()
    held = place.start("limonitec", *place.build)
    assert place.link()["served"]
    assert place.run("limonitec", "-V")[0] == 0 and held.poll() is None
    place.hold.unlink()
    held.communicate()


def test_a_python_like_condas_is_served(place):
    start = """import os
def spawn(*words, setsid=False, usual=os.posix_spawn, **how):
    if setsid:
        raise NotImplementedError
    return usual(*words, **how)
os.posix_spawn = spawn
vars(os).pop("memfd_create", None)
from limonite.driver.entry import limonitec; limonitec()"""
    command = [sys.executable, "-c", start, "-V"]
    subprocess.run(command, check=True, capture_output=True, start_new_session=True)
    [server] = wait_for(place.servers)
    assert os.getsid(server) == server
    served = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert (served.stdout[:5], served.stderr) == ("rustc", "")


def test_a_killed_server_is_replaced(place):
    server = place.warm()
    os.kill(server, signal.SIGKILL)
    wait_for(lambda: has_ended(server))
    assert place.warm() != server


def test_a_suspended_server_is_not_waited_for(place):
    server = place.warm()
    os.kill(server, signal.SIGSTOP)
    try:
        assert place.run("limonite", "run", "main.rs")[:2] == (0, "ran\n")
    finally:
        os.kill(server, signal.SIGCONT)


@pytest.mark.parametrize("victims", ["server", "worker", "server and worker"])
def test_a_kill_in_the_middle_of_a_build_does_not_show(place, victims):
    server = place.warm()
    place.hold.touch()
    client = place.start("limonite", "run", *place.build)
    link = place.link()
    assert link["served"]
    if "server" in victims:
        os.kill(server, signal.SIGKILL)
    if "worker" in victims:
        os.kill(link["compiler"], signal.SIGKILL)
        assert not place.link()["served"]
        wait_for(lambda: has_ended(link["linker"]))
    place.hold.unlink()
    output, errors = client.communicate()
    assert errors.count("warning: the variable") == 1
    alone = place.run("limonite", "run", *place.build, env={"LIMONITE_SERVER": "0"})
    assert (client.returncode, output, errors) == alone


@pytest.mark.parametrize(
    ("said", "writes", "expected"),
    [
        (b"one two", [b"one", b" two three"], b" three"),
        (b"one t", [b"one two", b"one"], b"woone"),
        (b"one two", [b"one", b" 2", b" two"], b" 2 two"),
    ],
)
def test_a_second_attempt_leaves_out_only_what_was_said(tmp_path, said, writes, expected):
    with open(tmp_path / "output", "wb") as file:
        output = ResumedOutput(file.fileno(), said)
        assert [output.write(each) for each in writes] == [len(each) for each in writes]
    assert (tmp_path / "output").read_bytes() == expected


def test_an_upgrade_is_noticed_by_the_next_command(place):
    package = shutil.copytree(situation.PACKAGE, place.folder / "installed/limonite")
    env = {"PYTHONPATH": str(package.parent)}
    other_installation = place.warm()
    server = place.warm(env=env)
    (package / "base/version.py").write_text('VERSION = "99.0.0-upgraded"')
    assert "99.0.0-upgraded" in place.run("limonitec", "-V", env=env)[1]
    wait_for(lambda: has_ended(server))
    support = next(package.glob("support/**/*.rs"))
    for change in (
        lambda: shutil.copy2(shutil.copy2(support, place.folder), support),  # keeps size and date
        lambda: (package / "ty/new.py").touch(),
        lambda: (package / "ty/new.py").unlink(),
    ):
        [server] = wait_for(lambda: place.servers() - {other_installation})
        change()
        assert "99.0.0-upgraded" in place.run("limonitec", "-V", env=env)[1]
        wait_for(lambda: has_ended(server))  # noqa: B023
    assert "upgraded" not in place.run("limonitec", "-V")[1]
    assert other_installation in place.servers()


def test_stop(place):
    server = place.warm()
    place.hold.touch()
    build = place.start("limonite", "run", *place.build)
    assert place.link()["served"]
    assert place.run("limonite", "server", "stop") == (0, "Stopped 1 server\n", "")
    wait_for(lambda: has_ended(server))
    assert place.run("limonite", "server", "stop") == (0, "No server was running\n", "")
    place.hold.unlink()
    assert build.communicate()[0] == "ran\n" and not os.listdir(place.sockets)


@pytest.mark.parametrize("removed", ["socket", "cache"])
def test_a_server_ends_when_its_folders_go(place, removed):
    (cache := place.folder / "cache").mkdir()
    server = place.warm(env={"LIMONITE_CACHE": "cache"})
    shutil.rmtree(cache if removed == "cache" else place.sockets)
    wait_for(lambda: has_ended(server))


def test_an_idle_server_ends(place):
    script = """if True:
        from limonite.driver.server import resident, situation, sockets
        resident.restore_environment()
        sockets.SocketFolder(create=True)
        resident.serve(sockets.socket_name(situation.describe()), idle_seconds=2)
    """
    server = subprocess.Popen([sys.executable, "-c", script])
    wait_for(lambda: place.sockets.exists() and os.listdir(place.sockets))
    assert server.wait(timeout=60) == 0 and not os.listdir(place.sockets)


def test_the_least_used_server_makes_room(place):
    place.sockets.mkdir(0o700)
    for age in range(resident.MOST_SERVERS):
        (path := place.sockets / f"age-{age}").touch()
        os.utime(path, (1000 - age, 1000 - age))
    place.warm()
    left = sorted(path.name for path in place.sockets.glob("age-*"))
    assert left == [f"age-{age}" for age in range(resident.MOST_SERVERS - 1)]


def test_the_folder_is_private(place):
    place.warm(umask=0)
    [path] = place.sockets.iterdir()
    assert (place.sockets.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)
    place.sockets.chmod(0o755)
    assert place.run("limonitec", *place.build)[0] == 0
    assert not place.link()["served"]
    place.sockets.chmod(0o700)


def test_a_folder_that_is_a_link_or_another_users_is_not_used(place, monkeypatch):
    (elsewhere := place.folder / "elsewhere").mkdir(0o700)
    place.sockets.symlink_to(elsewhere)
    with pytest.raises(OSError):
        sockets.SocketFolder(create=True)
    monkeypatch.setattr(os, "geteuid", lambda: 4242)
    with pytest.raises(PermissionError):
        sockets.SocketFolder(create=True)


def test_a_client_does_not_talk_to_another_users_server(place, monkeypatch):
    folder = sockets.SocketFolder(create=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(folder.path("name"))
        listener.listen()
        folder.connect("name").close()
        monkeypatch.setattr(os, "geteuid", lambda: 4242)
        with pytest.raises(PermissionError):
            folder.connect("name")
    folder.close()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two users")
def test_a_server_hangs_up_on_another_user(place):
    server = place.warm()
    [path] = place.sockets.iterdir()
    for each in (path, place.sockets):
        each.chmod(0o777)
    script = f"""if True:
        import os, socket
        os.setuid(4242)
        connection = socket.socket(socket.AF_UNIX)
        connection.connect({path.name!r})
        print(connection.recv(1))
    """
    output = subprocess.check_output([sys.executable, "-c", script], cwd=place.sockets, text=True)
    place.sockets.chmod(0o700)
    assert output == "b''\n" and place.servers() == {server}
