"""Rust in Python: conversions, buffers, callables and failures, on `python/values.rs`."""

import array
import inspect
import json
import os
import pickle
import random
import subprocess
import sys
import threading
import traceback
import tracemalloc
import weakref
from pathlib import Path

import numpy
import pytest

import limonite

SOURCE = Path(__file__).parent / "python/values.rs"
INTEGERS = [sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")]


@pytest.fixture(scope="module")
def m(library):
    return limonite.load(SOURCE)


def line_of(words):
    lines = SOURCE.read_text("utf-8").split("\n")
    return next(at for at, line in enumerate(lines, 1) if words in line)


def limits(name):
    bits = 64 if name.endswith("size") else int(name[1:])
    return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if name[0] == "i" else (0, 2**bits - 1)


def in_new_process(m, code):
    """There `m` is the same module, imported without limonite."""
    start = f"""from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
spec = ModuleSpec("values", ExtensionFileLoader("values", {m.__file__!r}), origin={m.__file__!r})
spec.loader.exec_module(m := module_from_spec(spec))
"""
    return subprocess.run(
        [sys.executable, "-I", "-S", "-c", start + code], capture_output=True, text=True, timeout=60
    )


@pytest.mark.parametrize("name", INTEGERS)
def test_an_integer_crosses_within_its_range(m, name):
    echo, (low, high) = getattr(m, f"of_{name}"), limits(name)
    assert [echo(each) for each in (low, high, 0, numpy.int8(5))] == [low, high, 0, 5]
    for value in (low - 1, high + 1, 10**5000, -(2**192)):
        with pytest.raises(OverflowError, match=f"`value` of `of_{name}`.*range for `{name}`"):
            echo(value)
    for value in (1.0, "1", None):
        with pytest.raises(TypeError):
            echo(value)


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("f32", 0.1, float(numpy.float32(0.1))),
        ("f32", float("inf"), float("inf")),
        ("f64", -1, -1.0),
        ("bool", False, False),
        ("bool", numpy.True_, True),
        ("char", "🦀", "🦀"),
        ("unit", None, None),
        ("str", "a\0руда", "a\0руда"),
        ("string", "", ""),
        ("cow", "moo", "moo"),
        ("shared", "ours", "ours"),
        ("path", os.fsdecode(b"a/\xff"), Path(os.fsdecode(b"a/\xff"))),
        ("path_buf", Path("a/b"), Path("a/b")),
        ("bytes", memoryview(b"\0\xff"), b"\0\xff"),
        ("bytes", [1, 2], b"\1\2"),
        ("byte_vec", bytearray(b"ab"), b"ab"),
        ("boxed", range(3), [0, 1, 2]),
        ("tuple", [1, "a", (True,)], (1, "a", (True,))),
        ("array", (1, 2, 3), [1, 2, 3]),
        ("option", None, None),
        ("option", 0, 0),
        ("floats", numpy.arange(3.0), [0.0, 1.0, 2.0]),
        ("floats", numpy.arange(6)[::2], [0.0, 2.0, 4.0]),
        ("deque", ["a", "b"], ["a", "b"]),
        ("reference", ("a", "b"), ["a", "b"]),
        ("set", [1, 2, 1], {1, 2}),
        ("map", {1: "a"}, {1: "a"}),
    ],
)
def test_a_value_crosses_both_ways(m, name, given, expected):
    found = getattr(m, f"of_{name}")(given)
    assert (type(found), found) == (type(expected), expected)


@pytest.mark.parametrize(
    ("name", "given", "error"),
    [
        ("f32", 1e39, OverflowError),
        ("f64", "1", TypeError),
        ("bool", 1, TypeError),
        ("char", "ab", ValueError),
        ("char", "\ud800", UnicodeEncodeError),
        ("unit", 0, TypeError),
        ("str", b"a", TypeError),
        ("string", "\ud800", UnicodeEncodeError),
        ("path", 1, TypeError),
        ("bytes", "ab", TypeError),
        ("byte_vec", [256], OverflowError),
        ("tuple", (1, "a"), ValueError),
        ("tuple", 1, TypeError),
        ("array", [1, 2], ValueError),
        ("floats", {1: 2}, TypeError),
        ("floats", numpy.zeros((2, 2)), TypeError),
        ("reference", "ab", TypeError),
        ("map", [(1, "a")], TypeError),
    ],
)
def test_a_value_that_does_not_fit_is_refused(m, name, given, error):
    with pytest.raises(error):
        getattr(m, f"of_{name}")(given)


def test_random_values_come_back_equal(m):
    rng = random.Random(18)

    def several(make):
        return [make() for _ in range(rng.randrange(4))]

    def integer(name):
        low, high = limits(name)
        return rng.randint(low, high) >> rng.randrange(high.bit_length())

    def character():
        return chr(rng.choice([rng.randrange(0xD800), rng.randrange(0xE000, 0x110000)]))

    def key():
        flags = frozenset(several(lambda: rng.random() < 0.5))
        return tuple(several(lambda: integer("i32"))), flags

    def item():
        return rng.choice([None, (character(), [integer("i16") for _ in range(3)])])

    for _ in range(300):
        nested = dict(several(lambda: (key(), several(item))))
        assert m.of_nested(nested) == nested
        assert m.of_string(text := "".join(several(character))) == text
        assert m.of_floats(floats := several(lambda: rng.uniform(-1e300, 1e300))) == floats
        for name in INTEGERS:
            assert getattr(m, f"of_{name}")(value := integer(name)) == value


def test_nothing_leaks_when_calls_succeed_or_fail(m):
    text, number, data = "".join(["w", "ord"]), int("1000"), numpy.zeros(4)

    def identity(value):
        return value

    def failing(value):
        raise KeyError(text)

    calls = [
        lambda: m.longest([text, text]),
        lambda: m.longest([text, number]),
        lambda: m.of_map({number: text}),
        lambda: m.of_map({number: number}),
        lambda: m.of_i128(value=number),
        lambda: m.of_nested({((number,), frozenset([True])): [("a", [1, 2, 3]), None]}),
        lambda: m.of_path(text),
        lambda: m.add(number, text=text),
        lambda: m.total(data),
        lambda: m.copy_into(data, data),
        lambda: m.count_true(data),
        lambda: m.grow([text], [text]),
        lambda: m.integrate(identity, 3),
        lambda: m.integrate(failing, 3),
        lambda: next(m.words(text)),
        lambda: m.parse(text),
        lambda: m.divide(number, 0),
    ]

    def call_all(times):
        for call in calls * times:
            try:  # noqa: SIM105
                call()
            except Exception:
                pass
        watched = (text, number, data, identity, failing)
        return list(map(sys.getrefcount, watched)), tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        (counts, before), (later_counts, after) = call_all(300), call_all(1000)
    finally:
        tracemalloc.stop()
    assert counts == later_counts
    assert after - before < 10_000  # one object for each round would be more


def test_parameters_have_their_names(m):
    assert f"{inspect.signature(m.add)}" == "(left, right)"
    assert m.add(right=1, left=2) == m.add(2, right=1) == 3
    assert m.match(from_=1, in_=2, arg2=(3, 4)) == 110
    assert m.match(1, 2, (3, 4), масса=0) == 10
    for words, arguments, keywords in [
        ("takes 2 arguments but 3", (1, 2, 3), {}),
        ("missing required arguments: 'right'", (1,), {}),
        ("multiple values for argument 'left'", (1, 2), {"left": 1}),
        ("unexpected keyword argument 'up'", (1, 2), {"up": 1}),
    ]:
        with pytest.raises(TypeError, match=words):
            m.add(*arguments, **keywords)


def test_documentation_stays_text(m):
    first = """Adds two numbers: "\\n", \\0, `"#`, 'quotes' and руда stay as they are."""
    assert m.add.__doc__ == f"{first}\n\n    indented"
    assert m.__doc__ == "Values that are converted, and functions that fail."
    assert m.geometry.__doc__ == "Where things are.\nTwo lines."


def test_constants_modules_and_exports(m):
    assert (m.LIMIT, m.NAMES, m.DEPTH) == (7, ["ore", "slag"], 2)
    assert m.geometry.square(3) == m.area(3) == 9
    assert m.geometry.deep.above is m.above is m.geometry
    assert (m.by_glob(), m.nothing()) == (1, None)
    assert not hasattr(m, "private") and not hasattr(m, "by_nothing")
    assert m.describe("ore", "Mr ", {1, 2}) == "Mr ore!!"
    assert m.longest(each * 2 for each in ("a", "bcd", "ef")) == "bcdbcd"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("takes_file", "`File` has no counterpart"),
        ("takes_pointer", "`*const u8` has no counterpart"),
        ("keeps", "`&'static str` could outlive"),
        ("keeps_by_bound", "a `'static` borrow"),
        ("keeps_by_trait", "a `'static` borrow"),
        ("keeps_by_result", "a `'static` borrow"),
        ("generic", "generic over `T`"),
        ("shows", "generic over `impl Debug`"),
        ("twice_optional", "`Option<Option<u8>>` has two values"),
        ("lends", "`&mut f64` would be copied"),
        ("calls_for_a_borrow", "`&str` could outlive"),
        ("unnamed", "`Unnamed` is not exported"),
        ("keyed_by_maps", "cannot hash a `dict`"),
        ("trusting", "`unsafe`"),
        ("later", "`async`"),
        ("COUNTER", "can change"),
        ("Wrapper", "`Wrapper<T>` is generic"),
        ("Borrower", "has a lifetime"),
        ("Shape", "a trait"),
    ],
)
def test_what_is_left_out_says_why(m, name, reason):
    assert name not in dir(m)
    with pytest.raises(AttributeError) as raised:
        getattr(m, name)
    assert reason in f"{raised.value}"


def test_a_slice_borrows_any_contiguous_buffer(m):
    data = numpy.arange(6.0)
    assert m.address(data) == m.address(data.reshape(2, 3)) == data.ctypes.data
    assert m.total(array.array("d", [1, 2])) == m.total([1, 2]) == 3
    assert m.total(data[:0]) == 0
    m.copy_into(data[:3], data[3:])
    assert data.tolist() == [3, 4, 5, 3, 4, 5]
    assert m.count_true(data > 3) == 4
    m.flip(points := numpy.array([[1, 2], [3, 4]], numpy.int32))
    assert points.tolist() == [[2, 1], [4, 3]]


def test_a_buffer_that_does_not_suit_is_refused(m):
    data = numpy.zeros(6)
    for call, error, words in [
        (lambda: m.total(data.astype("f4")), TypeError, "`f64`, not of float32"),
        (lambda: m.total(data.astype("i8")), TypeError, "not of int64"),
        (lambda: m.total(data.astype(">f8")), TypeError, "not of >f8"),
        (lambda: m.total(bytes(8)), TypeError, "not of format 'B'"),
        (lambda: m.total(data[::2]), ValueError, "not contiguous"),
        (lambda: m.total(data.reshape(2, 3).T), ValueError, "not contiguous"),
        (lambda: m.total(memoryview(bytearray(9))[1:].cast("d")), ValueError, "not aligned"),
        (lambda: m.count_true(memoryview(b"\2").cast("?")), ValueError, "neither 0 nor 1"),
        (lambda: m.flip(numpy.zeros((2, 3), "i4")), ValueError, "rows of 2"),
        (lambda: m.fill(b"ab", print), TypeError, "read-only"),
        (lambda: m.fill([1], print), TypeError, "a writable buffer"),
        (lambda: m.copy_into(data[:3], data[2:5]), ValueError, "overlaps"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_buffer_stays_borrowed_for_the_whole_call(m):
    data = bytearray(4)
    for meddle in (m.of_bytes, m.of_byte_vec):
        with pytest.raises(ValueError, match="overlaps"):
            m.fill(data, lambda meddle=meddle: meddle(data))
    with pytest.raises(BufferError):
        m.fill(data, data.clear)
    assert m.of_bytes(data) == b"\7\7\7\7"
    data.clear()


def test_a_list_gets_its_changes(m):
    first, second = ["a"], ["b", "c"]
    m.grow(first, second)
    assert (first, second) == (["a", "b", "c"], [])
    with pytest.raises(limonite.RustError, match="too many"):
        m.grow(first, ["d"])
    assert len(first) == 4
    with pytest.raises(ValueError, match="overlaps"):
        m.grow(first, first)


def test_a_callable_is_a_closure(m):
    assert m.integrate(lambda x: x * x, 4) == 14
    assert m.visit("a b c", lambda word, at: (word, at) != ("c", 2)) == 2
    assert m.elsewhere(lambda: int(threading.current_thread() is threading.main_thread())) == 0
    with pytest.raises(TypeError, match="expected a callable"):
        m.integrate(1, 1)
    with pytest.raises(TypeError, match="expected bool"):
        m.visit("a", lambda word, at: None)


def test_a_callables_exception_comes_out_unchanged(m):
    def fail(*_):
        raise error

    for error in (KeyboardInterrupt(), TypeError("mine")):
        for call in (lambda: m.integrate(fail, 1), lambda: m.elsewhere(fail)):
            with pytest.raises(type(error)) as raised:
                call()
            assert raised.value is error and raised.traceback[-1].name == "fail"
    assert error.args == ("mine",)


def test_an_exception_that_rust_swallows_is_reported(m, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: seen.append(report.exc_type))
    with pytest.raises(limonite.Panic, match="a scoped thread panicked"):
        m.swallow(lambda: 1 / 0)
    assert seen == [ZeroDivisionError]


def test_an_iterator_is_lazy_and_keeps_what_it_borrows(m):
    assert list(m.words(" ".join(["a", "b"]))) == ["a", "b"]
    data = numpy.array([1, 200, 3], "u1")
    items, watch = m.doubled(data), weakref.ref(data)
    with pytest.raises(ValueError, match="overlaps"):
        m.fill(data, print)
    del data
    assert next(items) == 2
    with pytest.raises(limonite.RustError, match="too large"):
        next(items)
    assert watch() is not None
    assert list(items) == [6] and list(items) == []
    assert watch() is None


def test_an_err_raises_at_its_function(m):
    assert m.parse("12") == 12
    with pytest.raises(limonite.RustError) as raised:
        m.parse("twelve")
    error = pickle.loads(pickle.dumps(raised.value))
    assert f"{error}" == error.message == "invalid digit found in string"
    assert (error.file, error.line, error.value) == (f"{SOURCE}", line_of("line of `parse`"), None)


def test_a_panic_raises_at_its_line_and_prints_nothing(m, capfd):
    with pytest.raises(limonite.Panic) as raised:
        m.divide(1, 0)
    place = f"{SOURCE}:{line_of('line of the division')}"
    assert f"{raised.value}" == f"attempt to divide by zero (at {place})"
    assert "a / b" in traceback.format_exception(raised.value)[-2]
    with pytest.raises(limonite.Panic, match="not text"):
        m.throw_a_number()
    assert issubclass(m.Panic, Exception) and m.RustError is limonite.RustError
    assert capfd.readouterr() == ("", "")


def test_a_failed_allocation_raises(m):
    with pytest.raises(MemoryError):
        m.allocate(2**60)


def test_other_threads_run_during_a_long_call(m):
    timer = threading.Timer(0.05, m.raise_flag)
    timer.start()
    assert m.wait_for_flag(20_000)


def test_the_process_ends_well(m):
    """With a daemon thread in Rust, with output that has no line end, and without limonite."""
    ended = in_new_process(
        m,
        """import threading, time
def spin():
    while True:
        m.wait_for_flag(1), m.integrate(lambda x: time.sleep(0.001) or 0, 2)
for _ in range(4):
    threading.Thread(target=spin, daemon=True).start()
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.1)
import sys; sys.slow = Slow()
try:
    m.divide(1, 0)
except m.Panic as panic:
    m.say(type(panic).__module__)
time.sleep(0.02)
""",
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "values", "")


def test_the_process_ends_though_its_output_is_locked(m):
    code = "import threading; threading.Thread(target=m.lock_the_output).start()"
    assert in_new_process(m, code).returncode == 0


def test_only_what_must_end_at_once_keeps_the_gil(library, build, tmp_path):
    brief = {
        "sum": "a + 1",
        "angle": "(a as f64).tan().sqrt() as u8",
        "checked": "Some(a).filter(|a| *a > 1).unwrap() / a",
        "boxed": "*Box::new(a)",
    }
    long = {
        "looping": "(0..a).fold(0, |all, each| all ^ each)",
        "recursive": "if a == 0 { 0 } else { recursive(a - 1) }",
        "locking": "*std::sync::Mutex::new(a).lock().unwrap()",
        "dropping": "vec![Box::new(a); 1].len() as u8",
        "pointed": "std::hint::black_box(sum as fn(u8) -> u8)(a)",
        "endless": "fn spin() -> ! { loop {} } if a == 0 { spin() } else { a }",
        "foreign": 'extern "C" { fn sleep(s: u32) -> u32; } unsafe { sleep(a as u32) as u8 }',
    }
    text = "".join(
        [f"pub fn {name}(a: u8) -> u8 {{ {it} }}" for name, it in (brief | long).items()]
    )
    build("kinds", text, "--crate-type=lib", "--emit=python")
    members = json.loads((tmp_path / "kinds.json").read_text())["modules"][0]["members"]
    assert {each["name"] for each in members if each["is_brief"]} == brief.keys()
