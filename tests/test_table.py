"""A crate file's table gives what was put in it, or says that it is damaged."""

import random

import pytest

from limonite.crates.table import DamagedTable, Table, pack_table

COLLIDING = [b"plumless", b"buckeroo"]  # which have the same CRC-32


def open_table(outline, data):
    return Table(outline, lambda start, end: data[start:end])


def random_rows(rng):
    keys = [*COLLIDING, *[b"key %d" % rng.randrange(10**6) for _ in range(200)]]
    return {key: rng.randbytes(rng.choice([0, 1, 50, 9000])) for key in keys}


def test_every_row_is_found_and_no_other():
    rows = random_rows(random.Random(1))
    outline, data = pack_table(rows)
    table = open_table(outline, data)
    assert {key: table.get(key) for key in rows} == rows == table.rows()
    assert table.get(b"key") is None
    assert pack_table(dict(reversed(rows.items()))) == (outline, data)


def test_damage_anywhere_is_noticed_before_it_is_read():
    rng = random.Random(2)
    rows = random_rows(rng)
    outline, whole = pack_table(rows)
    for _ in range(100):
        at = rng.choice([rng.randrange(4000), rng.randrange(len(whole))])
        data = rng.choice([whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]])
        with pytest.raises(DamagedTable):
            table = open_table(outline, data)
            for key, value in rows.items():
                assert table.get(key) == value
