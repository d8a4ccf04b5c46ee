"""A command that a server does is the same as one done without it."""

import ctypes
import fcntl
import os
import resource
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from servers import has_ended, state_of, wait_for

pytestmark = pytest.mark.usefixtures("library")

ALONE = {"LIMONITE_SERVER": "0"}


def both_ways(place, env=None, **how):
    """Builds through a server and without one, and gives what the compiler inherited in both."""
    served = place.run("limonitec", *place.build, env=env, **how), place.link()
    alone = place.run("limonitec", *place.build, env={**(env or {}), **ALONE}, **how), place.link()
    assert (served[1]["served"], alone[1]["served"]) == (True, False)
    assert served[0] == alone[0] and alone[0][0] == 0
    assert served[1]["inherited"] == alone[1]["inherited"]
    return alone[1]["inherited"]


def test_a_worker_takes_on_what_its_client_inherited_and_keeps_nothing_of_the_first(place):
    def set_up_first():
        os.umask(0o077)
        signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])

    def set_up():
        os.umask(0o027)
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        ctypes.CDLL(None).syscall(251, 1, 0, 2 << 13 | 7)  # ionice -c 2 -n 7
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    place.warm(env={"FIRST": "1"}, preexec_fn=set_up_first)
    (folder := place.folder / "другая папка").mkdir()
    jobserver = os.pipe()
    with open(place.folder / "log", "w") as log:
        found = both_ways(
            place,
            env={"ODD": "a=\udcff\nb", "EMPTY": ""},
            cwd=folder,
            preexec_fn=set_up,
            pass_fds=jobserver,
            stdout=log,
            stderr=log,
        )
    for end in jobserver:
        os.close(end)
    assert found["environment"]["ODD"] == "a=\udcff\nb"
    assert set(map(int, found["files"])) == {0, 1, 2, *jobserver}
    assert (found["disk priority"], found["umask"].strip()) == (2 << 13 | 7, "0027")
    assert (folder / "main").stat().st_mode & 0o777 == 0o750


def test_descriptors_keep_numbers_that_the_server_uses_too(place):
    place.warm()
    opened = " ".join(f"{number}<main.rs" for number in range(3, 10))
    wrapper = ["sh", "-c", f'exec "$@" {opened} >/dev/null 2>&1', "sh"]
    assert len(both_ways(place, wrapper=wrapper)["files"]) == 10


@pytest.mark.parametrize(
    "set_up",
    [
        lambda: os.nice(1),
        lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200)),
        lambda: os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0)),
    ],
    ids=["niceness", "limit", "policy"],
)
def test_what_a_fork_cannot_undo_takes_another_server(place, set_up):
    if os.nice(0) == 19:
        pytest.skip("cannot be any nicer")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    place.warm(preexec_fn=set_up)
    lowered = both_ways(place, preexec_fn=set_up, **quiet)
    assert place.run("limonitec", *place.build, **quiet)[0] == 0
    usual = place.link()
    assert not usual["served"] and usual["inherited"] != lowered


@pytest.mark.parametrize(
    "how",
    [
        {"env": ALONE},
        {"python": ["-O"]},
        {"env": {"LD_PRELOAD": "libm.so.6"}},
        {"preexec_fn": lambda: ctypes.CDLL(None).prctl(38, 1, 0, 0, 0)},  # PR_SET_NO_NEW_PRIVS
        {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_CPU, (900, 900))},
        {"preexec_fn": lambda: os.close(0)},
    ],
    ids=["turned off", "flags", "preload", "sandbox", "time limit", "closed stream"],
)
def test_some_clients_never_look_for_a_server(place, how):
    assert place.run("limonitec", "-V", **how)[0] == 0
    assert not place.sockets.exists()


@pytest.mark.parametrize(
    "how",
    [
        {"wrapper": ["unshare", "--uts"]},
        {"wrapper": ["setpriv", "--groups=4242"]},
        {"wrapper": ["env", "PYTHONIOENCODING=ascii"]},
        {"wrapper": ["env", "LD_LIBRARY_PATH=/nowhere"]},
    ],
    ids=["namespace", "groups", "encoding", "loader"],
)
def test_a_client_in_another_situation_compiles_by_itself(place, how):
    if not shutil.which(how["wrapper"][0]) or subprocess.call([*how["wrapper"], "true"]):
        pytest.skip("this machine does not allow that")
    place.warm()
    assert place.run("limonitec", *place.build, **how)[0] == 0
    assert not place.link()["served"]


def test_statuses_and_messages(place):
    (place.folder / "wrong.rs").write_text('fn main() { let größe: u8 = ""; }')
    (place.folder / "exits.rs").write_text("fn main() { std::process::exit(7) }")
    (place.folder / "aborts.rs").write_text("fn main() { std::process::abort() }")
    place.warm()
    for status, words in [
        (1, ["limonite", "check", "wrong.rs"]),
        (101, ["limonitec", "wrong.rs", "-Ztreat-err-as-bug"]),
        (1, ["limonitec", "--no-such-flag"]),
        (0, ["limonite", "build", "--help"]),
        (0, ["limonite", "show", "tokens", "wrong.rs"]),
        (7, ["limonite", "run", "exits.rs"]),
        (128 + signal.SIGABRT, ["limonite", "run", "aborts.rs"]),
    ]:
        served = place.run(*words)
        assert served == place.run(*words, env=ALONE) and served[0] == status
    assert not os.listdir(place.scratch)


def test_output_that_cannot_be_written(place):
    place.warm()
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as broken, open("/dev/full", "w") as full:
        for stream, status in ((broken, 128 + signal.SIGPIPE), (full, 1)):
            served = place.run("limonitec", "-V", stdout=stream)
            assert served == place.run("limonitec", "-V", stdout=stream, env=ALONE)
            assert served[0] == status


def test_the_program_is_the_clients_child(place):
    (place.folder / "main.rs").write_text("""
        fn main() {
            let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
            let parent_group_session = stat.split(' ').skip(3).take(3).collect::<Vec<_>>();
            let open = |number: &u32| std::fs::exists(format!("/proc/self/fd/{number}")).unwrap();
            println!("{}", parent_group_session.join(" "));
            println!("{:?}", (3..200).filter(open).collect::<Vec<_>>());
            println!("{:?}", std::env::args().skip(1).collect::<Vec<_>>());
            print!("{}", std::io::read_to_string(std::io::stdin()).unwrap());
            std::fs::write(std::env::current_exe().unwrap().with_extension("log"), "").unwrap();
        }
    """)
    place.warm()
    with open(place.folder / "main.rs") as file:
        number = file.fileno()
        words = ["limonite", "run", *place.build, "--", "-", "x"]
        client = place.start(*words, stdin=subprocess.PIPE, pass_fds=[number])
    output, _ = client.communicate("typed")
    assert output.splitlines() == [
        f"{client.pid} {client.pid} {client.pid}",
        f"[{number}]",
        '["-", "x"]',
        "typed",
    ]
    assert place.link()["served"] and not os.listdir(place.scratch)


@pytest.mark.parametrize("arguments", ["-", "main.rs"])
def test_input_that_can_be_read_only_once_is_left_to_the_client(place, arguments):
    (place.folder / "main.rs").write_text('include!("/dev/stdin");')
    (place.folder / "arguments").write_text(f"{arguments}\n{place.build[1]}\n-oout")
    place.warm()
    client = place.start("limonitec", "@arguments", stdin=subprocess.PIPE)
    assert client.communicate("fn main() {}") == ("", "")
    assert client.returncode == 0 and not place.link()["served"]


def held_build(place, **how):
    place.hold.touch()
    client = place.start("limonitec", *place.build, "-Awarnings", **how)
    link = place.link()
    assert link["served"]
    return client, link


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM])
def test_a_signal_ends_the_client_once_the_worker_has_cleared_up(place, number):
    place.warm()
    client, link = held_build(place, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    assert os.listdir(place.scratch)
    client.send_signal(number)
    assert client.wait() == -number and not os.listdir(place.scratch)
    assert client.communicate() == ("", "")
    wait_for(lambda: has_ended(link["compiler"]) and has_ended(link["linker"]))


def test_an_ignored_signal_is_ignored(place):
    place.warm()
    client, _ = held_build(place, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    client.send_signal(signal.SIGHUP)
    place.hold.unlink()
    assert client.communicate() == ("", "") and client.returncode == 0


def test_a_killed_client_takes_its_worker_along(place):
    place.warm()
    client, link = held_build(place)
    client.kill()
    client.communicate()
    wait_for(lambda: has_ended(link["compiler"]) and has_ended(link["linker"]))
    assert not (place.folder / "main").exists()


def test_a_suspended_client_suspends_its_worker(place):
    # The system does not suspend a group with no parent in its session.
    how = {"start_new_session": False, "process_group": 0}
    place.warm(**how)
    client, link = held_build(
        place, preexec_fn=lambda: signal.signal(signal.SIGTSTP, signal.SIG_DFL), **how
    )
    client.send_signal(signal.SIGTSTP)
    wait_for(lambda: state_of(link["compiler"]) == state_of(client.pid) == "T")
    client.send_signal(signal.SIGCONT)
    place.hold.unlink()
    assert client.communicate() == ("", "") and client.returncode == 0


def test_on_a_terminal_the_worker_is_part_of_the_job(place):
    keyboard, terminal = os.openpty()
    shell = subprocess.Popen(
        ["bash", "--norc", "--noediting", "+o", "history", "-i"],
        cwd=place.folder,
        env={**os.environ, "TMPDIR": str(place.scratch), "TERM": "xterm", "NO_COLOR": ""},
        start_new_session=True,
        preexec_fn=take_terminal,
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    os.close(terminal)
    limonite = f"{sys.executable} -m limonite"
    try:
        os.write(keyboard, f"{limonite} check main.rs -Awarnings\n".encode())
        [server] = wait_for(place.servers)
        place.hold.touch()
        os.write(keyboard, f"{limonite} build main.rs -Clinker=./linker\n".encode())
        link = place.link()
        assert link["served"] and link["inherited"]["in the foreground"]
        shown = b""
        while b"idle" not in shown:
            shown += os.read(keyboard, 4096)
        assert b"\x1b[" in shown  # in colour
        os.write(keyboard, b"\x1a")  # Ctrl-Z
        wait_for(lambda: state_of(link["compiler"]) == state_of(link["linker"]) == "T")
        wait_for(lambda: os.tcgetpgrp(keyboard) == shell.pid)
        os.write(keyboard, b"fg\n")
        wait_for(lambda: state_of(link["compiler"]) != "T")
        os.write(keyboard, b"\x03")  # Ctrl-C
        wait_for(lambda: os.tcgetpgrp(keyboard) == shell.pid)
        assert not os.listdir(place.scratch) and place.servers() == {server}
    finally:
        os.close(keyboard)
        shell.wait()
    wait_for(lambda: has_ended(server))


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)


def test_rows_that_the_server_holds_change_no_byte(place):
    """The third build finds what the first two read already decoded, in another order."""
    source = Path(__file__).parent / "ui/programs/word_frequency.rs"
    flags = ["--edition=2021", "-Awarnings", "--crate-type=lib", "-o", "out"]

    def made(root, **how):
        assert place.run("limonitec", str(root), *flags, **how) == (0, "", "")
        return (place.folder / "out").read_bytes()

    alone = made(source, env={"LIMONITE_SERVER": "0"})
    server = place.warm()
    for root in (source.with_name("route_planner.rs"), source):
        made(root)
        wait_for(lambda: state_of(server) == "S")  # which it is not while it has chores
    assert made(source) == alone
