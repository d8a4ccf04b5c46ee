"""Seeded properties of the trait solver, each against a model simple enough to trust."""

import json
import random

import pytest

from limonite.base.ids import DefKind, crate_root
from limonite.traits.header_tree import HeaderTree
from limonite.traits.impls import match_header
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef

LIFETIMES = ("'a", "'b", "'c")


def failing_lines(limonitec, tmp_path, lines):
    (tmp_path / "case.rs").write_text("\n".join(lines))
    flags = ["--edition=2021", "--crate-type=lib", "--emit=metadata", "-Awarnings"]
    result = limonitec("case.rs", *flags, "--error-format=json")
    assert result.returncode in (0, 1), result.stderr
    spans = [span for line in result.stderr.splitlines() for span in json.loads(line)["spans"]]
    return {lines[span["line_start"] - 1] for span in spans if span["is_primary"]}


def tangled_types(chance, count):
    """For each type: the parameter that it pins, if any, and the types that it holds, each with
    its own parameters in some order."""
    return [
        (
            chance.choice([None] * 9 + [0, 1, 2]),
            [
                (chance.randrange(count), chance.sample(range(3), 3))
                for _ in range(chance.randrange(3))
            ],
        )
        for _ in range(count)
    ]


def pinned_parameters(types):
    """The least solution: a parameter is pinned if it is so in some type that it is given to."""
    pinned = {(index, own) for index, (own, _) in enumerate(types) if own is not None}
    while True:
        reached = {
            (index, order[position])
            for index, (_, held) in enumerate(types)
            for inner, order in held
            for position in range(3)
            if (inner, position) in pinned
        }
        if reached <= pinned:
            return pinned
        pinned |= reached


@pytest.mark.parametrize("seed", range(4))
def test_auto_traits_need_the_same_of_regions_in_any_order(seed, library, limonitec, tmp_path):
    chance = random.Random(seed)
    types = tangled_types(chance, 14)
    lines = [
        "struct Pinned<'a>(*const &'a u8);",
        "unsafe impl Send for Pinned<'static> {}",
        "fn send<T: Send>() {}",
    ]
    for index, (own, held) in enumerate(types):
        fields = ["&'a u8", "&'b u8", "&'c u8"]
        fields += [] if own is None else [f"Pinned<{LIFETIMES[own]}>"]
        for inner, order in held:
            fields.append(f"Vec<S{inner}<{', '.join(LIFETIMES[each] for each in order)}>>")
        lines.append(f"struct S{index}<'a, 'b, 'c>({', '.join(fields)});")
    uses = {}
    for index in range(len(types)):
        for position in range(3):
            args = ", ".join("'x" if each == position else "'static" for each in range(3))
            uses[index, position] = f"fn f{index}_{position}<'x>() {{ send::<S{index}<{args}>>() }}"
    expected = {uses[each] for each in pinned_parameters(types)}
    assert 0 < len(expected) < len(uses)
    for _ in range(2):
        shuffled = chance.sample(list(uses.values()), len(uses))
        assert failing_lines(limonitec, tmp_path, lines + shuffled) == expected


@pytest.mark.parametrize("steps", [[], [6], [3, 6, 9]])
def test_overflow_does_not_depend_on_what_was_proved_before(steps, library, limonitec, tmp_path):
    def use(height):
        return f"fn f{height}() {{ need::<{'S<' * height}(){'>' * height}>() }}"

    lines = [
        '#![recursion_limit = "10"]',
        "struct S<N>(N); trait Num {} impl Num for () {} impl<N: Num> Num for S<N> {}",
        "fn need<N: Num>() {}",
        *map(use, [*steps, 14]),
    ]
    assert failing_lines(limonitec, tmp_path, lines) == {use(14)}


def random_type(chance, leaves, depth=3):
    if not depth or chance.random() < 0.3:
        return chance.choice(leaves)
    parts = [random_type(chance, leaves, depth - 1) for _ in range(chance.randint(1, 2))]
    return t.Slice(parts[0]) if chance.random() < 0.3 else t.Tuple(tuple(parts))


def test_the_header_tree_leaves_out_only_impls_that_cannot_match():
    chance = random.Random(0)
    trait = crate_root("lib").child(DefKind.TRAIT, "Trait")

    def random_goal(leaves):
        return TraitRef(trait, (random_type(chance, leaves), random_type(chance, leaves)))

    headers = {
        trait.child(DefKind.FN, f"impl{number}"): random_goal([t.U8, t.BOOL, t.Param(number, "T")])
        for number in range(300)
    }
    tree = HeaderTree({impl: header.args for impl, header in headers.items()})
    found_in_all = 0
    for _ in range(200):
        goal = random_goal([t.U8, t.BOOL, t.IntVar(0), t.TyVar(1)])
        found = tree.find(goal.args)
        matching = [impl for impl, header in headers.items() if match_header(impl, header, goal)]
        assert [impl for impl in found if impl in matching] == matching
        found_in_all += len(found)
    assert found_in_all < 200 * len(headers) / 2
