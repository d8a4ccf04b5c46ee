"""What a unit made, and what that depended on.

Invariant: a record is written last, so a folder without one holds nothing that is used.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from limonite.base.files import write_whole
from limonite.project.build.inputs import Input, is_same
from limonite.project.digests import digest

_RECORD = "record"
_SEAL_BYTES = 16


class Directives(msgspec.Struct):
    """What a build script said in its `cargo::` lines."""

    cfgs: list[str] = []
    check_cfgs: list[str] = []
    variables: dict[str, str] = {}
    libraries: list[str] = []
    search_paths: list[str] = []
    link_args: list[tuple[str, str]] = []  # each after the targets that it is for
    metadata: dict[str, str] = {}
    warnings: list[str] = []
    errors: list[str] = []
    watched_files: list[str] = []
    watched_variables: list[str] = []


class Record(msgspec.Struct, frozen=True, kw_only=True):
    recipe: str  # a digest of what was known before the unit ran
    result: str  # a digest of what it made, for the recipes of those that need it
    inputs: list[Input] = []
    variables: dict[str, bytes] = {}  # digests, as a value may be a secret
    outputs: list[Input] = []
    home: str | None = None  # the workspace's folder, if the outputs name it
    surroundings: str | None = None  # of a build script: all else that it might have seen
    messages: list[bytes] = []  # the compiler's, in JSON
    directives: Directives | None = None


class Product(msgspec.Struct, frozen=True):
    folder: Path
    record: Record
    is_fresh: bool  # it was found, not made


def variable_digest(environment: Mapping[str, str], name: str) -> bytes:
    return digest(ascii(environment.get(name)).encode())


def is_current(product: Product, folder: Path, environment: Mapping[str, str], home: Path) -> bool:
    """`folder` and `environment` are those that the unit would run in now."""
    record = product.record
    return (
        record.home in (None, str(home))
        and all([variable_digest(environment, name) == d for name, d in record.variables.items()])
        and all(is_same(str(folder), each) for each in record.inputs)
        and all(is_same(str(product.folder), each) for each in record.outputs)
    )


def read_product(folder: Path, recipe: str) -> Product | None:
    """The seal covers the recipe, and so the compiler's version: a stale record is not decoded."""
    with suppress(OSError, msgspec.ValidationError):
        data = (folder / _RECORD).read_bytes()
        if data[:_SEAL_BYTES] == digest(recipe.encode(), data[_SEAL_BYTES:]):
            return Product(folder, msgspec.msgpack.decode(data[_SEAL_BYTES:], type=Record), True)
    return None


def write_product(folder: Path, record: Record) -> Product:
    data = msgspec.msgpack.encode(record)
    write_whole(folder / _RECORD, digest(record.recipe.encode(), data) + data)
    return Product(folder, record, False)


def forget_product(folder: Path) -> None:
    (folder / _RECORD).unlink(missing_ok=True)
