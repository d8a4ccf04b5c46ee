"""Spare cores are taken only as the machine and a jobserver allow, and are always given back."""

import os
import threading

import pytest

from limonite.base.cores import Background, SpareCores


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1, 2, 3})
    monkeypatch.delenv("CARGO_MAKEFLAGS", raising=False)
    monkeypatch.delenv("MAKEFLAGS", raising=False)


@pytest.fixture(params=["pipe", "fifo"])
def jobserver(request, tmp_path, monkeypatch):
    """The end that is read, which holds two tokens."""
    if request.param == "pipe":
        reader, writer = os.pipe()
        os.set_inheritable(reader, True)
        monkeypatch.setenv("CARGO_MAKEFLAGS", f"-j --jobserver-auth={reader},{writer}")
    else:
        os.mkfifo(tmp_path / "fifo")
        reader = writer = os.open(tmp_path / "fifo", os.O_RDWR)
        monkeypatch.setenv("MAKEFLAGS", f"-j3 --jobserver-auth=fifo:{tmp_path}/fifo")
    os.write(writer, b"ab")
    yield reader
    for end in {reader, writer}:
        os.close(end)


def count_spare():
    cores = SpareCores()
    taken = sum([cores.take() for _ in range(9)])
    cores.close()
    return taken


def test_without_a_jobserver_every_other_core_is_spare():
    assert count_spare() == 3


def test_tokens_are_taken_without_waiting_and_given_back(jobserver):
    assert count_spare() == 2
    assert os.get_blocking(jobserver)
    assert sorted(os.read(jobserver, 9)) == [*b"ab"]


def test_a_descriptor_that_is_not_the_jobserver_is_left_alone(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("data")
    with open(tmp_path / "file") as file:
        os.set_inheritable(file.fileno(), True)
        monkeypatch.setenv("MAKEFLAGS", f"--jobserver-auth={file.fileno()},{file.fileno()}")
        assert count_spare() == 3
    assert (tmp_path / "file").read_text() == "data"


def test_work_runs_on_each_core_that_is_allowed(jobserver):
    together = threading.Barrier(3, timeout=60)
    with Background() as background:
        tasks = [background.submit(together.wait) for _ in range(3)]
        failing = background.submit(lambda: 1 // 0)
    assert sorted([task.result() for task in tasks]) == [0, 1, 2]
    with pytest.raises(ZeroDivisionError):
        failing.result()
    assert len(os.read(jobserver, 9)) == 2
