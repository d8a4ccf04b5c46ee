"""Rust in Python: structs and enums as classes, on `python/classes.rs`."""

import copy
import enum
import inspect
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import limonite


@pytest.fixture(scope="module")
def built(library):
    return limonite.load(Path(__file__).parent / "python/classes.rs")


@pytest.fixture
def m(built):
    """Each test's tokens are dropped, and each once."""
    before = built.live()
    yield built
    import gc

    gc.collect()
    assert built.live() == before


def on_another_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_a_struct_has_its_fields_and_methods(m):
    point = m.Point(1, y=2)
    point.x = 5
    assert point.shift(point).shift(m.Point.diagonal(1)) is point
    assert (point.x, point.y, point.size(), point.double()) == (11, 5, 16, 32)
    assert m.Spot is m.Point and not hasattr(point, "_private")
    assert (m.Point.__doc__, m.Point.x.__doc__) == ("A place on the plane.", "Eastwards.")
    assert f"{inspect.signature(m.Point)}{inspect.signature(point.shift)}" == "(x, y)(by)"
    with pytest.raises(OverflowError, match="Point.x"):
        point.x = 2**31
    with pytest.raises(AttributeError, match=r"`\*const i32`"):
        point.as_pointer()
    with pytest.raises(AttributeError):
        point.z = 1
    with pytest.raises(TypeError, match="expected Point, not tuple"):
        point.shift((1, 1))


def test_traits_are_protocols(m):
    a, b = m.Point(1, 2), m.Point(1, 3)
    assert (repr(a), f"{a}") == ("Point { x: 1, y: 2 }", "(1, 2)")
    assert a == m.Point(1, 2) and a != b and a != (1, 2)
    assert (a < b, a <= b, a > b, a >= a) == (True, True, False, True)
    assert len({a, b, m.Point(1, 2)}) == 2 and m.index([b, a]) == {a: 1, b: 0}
    for twin in (copy.copy(a), copy.deepcopy(a), a.clone()):
        assert twin == a and twin is not a
    assert list(m.Countdown()) == [2, 1, 0]
    for refused in (lambda: a < 1, lambda: hash(m.Line(a, b)), lambda: copy.copy(m.Line(a, b))):
        with pytest.raises(TypeError):
            refused()


def test_a_constant_is_new_at_each_use(m):
    m.UNIT.x = m.Point.ORIGIN.x = 9
    assert (m.Point(1, 1), m.Point(0, 0)) == (m.UNIT, m.Point.ORIGIN)


def test_only_rusts_own_ways_make_a_value(m):
    assert m.Token("a").name() == m.Token.new(name="a").name() == "a"
    for refused, words in [
        (m.Sealed, "a private field"),
        (m.Shape, "one of its variants"),
        (m.Void, "one of its variants"),
        (lambda: object.__new__(m.Token), "not safe"),
        (lambda: type("Mine", (m.Token,), {}), "not an acceptable base"),
        (lambda: setattr(m.Point(1, 2), "__class__", m.Countdown), "layout differs"),
        (lambda: m.Token.name(m.Point(1, 2)), "doesn't apply"),
    ]:
        with pytest.raises(TypeError, match=words):
            refused()


def test_a_field_that_is_a_struct_is_used_in_place(m):
    drawing = m.Drawing(m.Line(m.Point(1, 2), m.Point(3, 4)), "ore", [m.UNIT])
    drawing.line._0.x = 7
    line = drawing.line
    line._0, line._1 = line._1, line._0
    assert drawing.line == m.Line(m.Point(3, 4), m.Point(7, 2))
    start = line._0
    drawing.line = m.Line(m.UNIT, m.UNIT)
    assert (start, line._1, drawing.line._0) == (m.Point(3, 4), m.Point(7, 2), m.UNIT)
    assert (drawing.label, drawing.marks) == ("ore", [m.UNIT])
    packed = m.Packed(1, m.UNIT)
    packed.at = m.Point(2, 3)
    assert packed.at == m.Point(2, 3)


def test_a_field_keeps_its_struct_alive_and_cannot_be_moved_out(m):
    before = m.live()
    token = m.Purse(m.Token("a"), [m.Token("b")]).token
    assert (token.name(), m.live()) == ("a", before + 2)
    with pytest.raises(RuntimeError, match="cannot be moved"):
        token.consume()
    with pytest.raises(AttributeError, match="`Token` would have to be copied"):
        m.Purse.spares  # noqa: B018


def test_a_moved_value_is_gone(m):
    token = m.Token("abc")
    assert token.consume() == 3
    with pytest.raises(RuntimeError, match="was moved"):
        token.name()
    token = m.Token("d")
    assert [each.name() for each in m.pass_on([(1, token), (2, None)], 0)] == ["d"]
    with pytest.raises(RuntimeError, match="was moved"):
        token.consume()


def test_a_refused_call_moves_nothing(m):
    token = m.Token("a")
    count = sys.getrefcount(token), sys.getrefcount(m.Token)
    for arguments in ([(1, token)], -1), ([(1, token), 2], 0), ([(1, token), (2, token)], 0):
        with pytest.raises((OverflowError, TypeError, RuntimeError)):
            m.pass_on(*arguments)
    del arguments
    assert token.name() == "a" and m.Token("b").consume() == 1
    assert (sys.getrefcount(token), sys.getrefcount(m.Token)) == count


def test_borrows_are_checked(m):
    token = m.Token("a")
    with pytest.raises(RuntimeError, match="already borrowed"):
        token.absorb(token)
    for meddle in (token.name, token.consume, lambda: token.while_changing(print)):
        with pytest.raises(RuntimeError, match="already mutably borrowed"):
            token.while_changing(meddle)
    letters = token.letters()
    with pytest.raises(RuntimeError, match="already borrowed"):
        token.consume()
    assert list(letters) == ["a"]
    token.absorb(m.Token("b"))
    assert token.name() == "ab"


def test_a_slice_of_structs_borrows_their_objects(m):
    points, token, tally = [m.Point(1, 1), m.Point(5, 5)], m.Token("ab"), m.Tally()
    m.push_all(points)
    assert [each.x for each in points] == [2, 6]
    assert m.letters_in([token, token]) == 4 and token.name() == "ab"
    m.reset([tally])
    assert tally.add(lambda: None) == 11
    with pytest.raises(RuntimeError, match="already mutably borrowed"):
        m.push_all(points * 2)


def test_an_enum_without_fields_is_an_enum(m):
    assert issubclass(m.Problem, enum.Enum)
    assert [(each.name, each.value) for each in m.Problem] == [("Unnamed", -3), ("None_", -2)]
    assert m.Problem.Unnamed.other() is m.Problem.None_ > m.Problem.Unnamed
    assert m.Problem.Unnamed.__doc__ == "It has no name."
    with pytest.raises(TypeError, match="Problem, not int"):
        m.Problem.other(-3)
    with pytest.raises(limonite.RustError, match="Unnamed") as raised:
        m.Token("")
    assert raised.value.value is m.Problem.Unnamed


def test_an_enum_with_fields_is_matched(m):
    def describe(shape):
        match shape:
            case m.Shape.Circle(m.Point(x, _), radius):
                return x, radius
            case m.Shape.Square(side=side):
                return side
            case m.Shape.Empty():
                return "empty"

    square = m.Shape.Square(side=2)
    assert [describe(m.Shape.Circle(m.UNIT, 4)), describe(square)] == [(1, 4), 2]
    square.clear()
    assert describe(square) == "empty" and square == m.Shape.Empty()
    with pytest.raises(AttributeError, match="`Shape.Empty` has no field `side`"):
        square.side  # noqa: B018


def test_what_is_not_send_stays_on_its_thread(m):
    before, held = m.live(), [m.Local(m.Token("a"))]
    with pytest.raises(RuntimeError, match="not `Send`"):
        on_another_thread(lambda: held[0].touch())
    held[0].touch()
    on_another_thread(held.clear)
    assert m.live() == before + 1
    m.Local(m.Token("b"))  # its own thread drops the first now
    assert m.live() == before
    assert on_another_thread(m.Token("abc").consume) == 3


def test_what_is_not_sync_is_used_by_one_thread_at_a_time(m):
    tally = m.Tally()
    assert tally.add(lambda: tally.add(lambda: None)) == 2
    assert on_another_thread(lambda: tally.add(lambda: None)) == 3
    with pytest.raises(RuntimeError, match="not `Sync`"):
        tally.add(lambda: on_another_thread(lambda: tally.add(lambda: None)))


def test_a_view_may_be_parted_from_its_struct_as_it_is_borrowed(m):
    camps = [m.Camp(m.Token("old"), m.Local(m.Token("a")))]
    token, held = camps[0].token, [m.Farewell(lambda: setattr(camps.pop(), "token", m.Token("b")))]
    on_another_thread(held.clear)  # so it is dropped by the next borrow on this thread
    with pytest.raises(RuntimeError, match="already mutably borrowed"):
        token.while_changing(lambda: token.consume())
    assert token.name() == "old" and not camps


def test_changes_through_a_cell_are_not_lost_in_a_copy(m):
    with pytest.raises(AttributeError, match="`Gauge` would be copied"):
        m.raise_  # noqa: B018


def test_other_threads_run_while_an_iterator_or_an_old_field_is_dropped(m):
    done = []
    assert list(m.Worker(lambda: done.append("iterator")).shifts()) == [True, True]
    crew = m.Crew(m.Worker(lambda: done.append("field")))
    crew.worker = m.Worker(int)
    assert done == ["iterator", "field"]


def test_a_kept_callable_lives_as_long_as_its_keeper(m):
    def double(value):
        return value * 2

    keeper, watch = m.Keeper(double), weakref.ref(double)
    del double
    assert keeper.apply(4) == 8
    gone = weakref.ref(keeper)
    del keeper
    assert watch() is None and gone() is None


def test_endless_recursion_is_a_panic_that_drops_all(m):
    assert m.descend(m.Token("a"), 1000) == 1001
    assert m.hoard(3) == 3
    for endless in (lambda: m.descend(m.Token("a"), 2**60), m.echo, lambda: m.hoard(2**60)):
        for call in (endless, lambda endless=endless: on_another_thread(endless)):
            with pytest.raises(limonite.Panic, match=r"too deep.*classes\.rs"):
                call()


def test_a_panic_in_drop_is_reported_as_from_del(m, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "unraisablehook", lambda report: seen.append(report.exc_value))
    m.Token("bomb")
    assert [(type(each), each.message) for each in seen] == [(limonite.Panic, "it went off")]


def test_an_operator_in_place_keeps_its_object(m):
    stock = first = m.Stock(1)
    stock += 5
    stock -= 2
    with pytest.raises(limonite.RustError, match="too few"):
        stock -= 9
    assert stock is first and stock._0 == 4
