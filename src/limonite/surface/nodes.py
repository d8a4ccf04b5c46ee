"""The items of a crate that Python can use, and the types with which they cross.

Invariant: this is plain data, which travels as JSON and needs no compiler to be read. Each type is
valid where it stands, so glue that is written from it compiles. A `name` is Python's, and is unique
in its module, class or function; a `path` is Rust's, and calls the crate `user`.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

# A crate that is built with this `--cfg` is a module of its own, under the crate's name. The crates
# that use it share its classes.
SHARED_CFG = "limonite_shared_module"


class Node(Struct, frozen=True, tag=True, tag_field="node"):
    pass


# Types


class Scalar(Node, frozen=True):
    name: str  # "i32", "f64", "bool", "char" and so on


class Text(Node, frozen=True):
    is_owned: bool  # `String`, or else `str`


class FilePath(Node, frozen=True):
    is_owned: bool  # `PathBuf`, or else `Path`


class Tuple(Node, frozen=True):
    items: tuple[Type, ...]


class Array(Node, frozen=True):
    item: Type
    length: int


class Slice(Node, frozen=True):
    item: Type


class Collection(Node, frozen=True):
    kind: str  # "Vec", "VecDeque", "HashSet" or "BTreeSet"
    item: Type

    @property
    def is_set(self) -> bool:
        return self.kind.endswith("Set")


class Mapping(Node, frozen=True):
    kind: str  # "HashMap" or "BTreeMap"
    key: Type
    value: Type


class Optional(Node, frozen=True):
    item: Type


class Pointer(Node, frozen=True):
    kind: str  # "Box", "Rc", "Arc" or "Cow"
    target: Type


class Reference(Node, frozen=True):
    target: Type
    is_mutable: bool = False


class Instance(Node, frozen=True):
    """A value of `Surface.classes[number]`, which a Python object holds."""

    number: int


class Choice(Node, frozen=True):
    """A value of an enum without fields, which is one of the members of a Python `Enum`."""

    number: int


Type = (
    Scalar | Text | FilePath | Tuple | Array | Slice | Collection | Mapping | Optional | Pointer
    | Reference | Instance | Choice
)  # fmt: skip

UNIT = Tuple(())


def parts_of(type: Type) -> tuple[Type, ...]:
    match type:
        case Tuple():
            return type.items
        case Array() | Slice() | Collection() | Optional():
            return (type.item,)
        case Mapping():
            return type.key, type.value
        case Pointer() | Reference():
            return (type.target,)
        case _:
            return ()


def within(type: Type) -> list[Type]:
    """It and its parts, at any depth."""
    return [type, *[each for part in parts_of(type) for each in within(part)]]


def is_buffer_element(type: Type) -> bool:
    """Whether a buffer can hold it: a number or a `bool`, or an array of them."""
    if isinstance(type, Array) and type.length:
        type = type.item
    return isinstance(type, Scalar) and type.name not in ("char", "i128", "u128")


def is_written_back(type: Type) -> bool:
    """Whether it is a `&mut` to the copy of a list's items, which the list gets after the call."""
    if not isinstance(type, Reference) or not type.is_mutable:
        return False
    if isinstance(type.target, Slice):
        return not isinstance(type.target.item, Instance) and not is_buffer_element(
            type.target.item
        )
    return isinstance(type.target, Collection)


# What only a parameter or a result can be


class Callback(Node, frozen=True):
    parameters: tuple[Type, ...]
    result: Type
    is_fallible: bool  # whether Rust wants `Ok(result)`
    holder: str  # "", "&", "&mut", "Box", "Rc" or "Arc"


class Fallible(Node, frozen=True):
    """A `Result`, whose `Err` raises."""

    value: Outcome
    error: Type | None  # None if it cannot cross
    wording: str  # "display" or "debug", by which it is made a message; empty for neither
    error_name: str


class Iteration(Node, frozen=True):
    item: Outcome
    is_send: bool
    is_brief: bool  # of `next`
    drop_is_brief: bool


class Receiver(Node, frozen=True):
    """`&mut Self`, from a method that takes `&mut self`."""

    is_implied: bool = False  # the method gives `()`, but is an operator such as `+=`


class Never(Node, frozen=True):
    pass


Outcome = Type | Fallible | Iteration | Receiver | Never


def given_by(outcome: Outcome) -> list[Type]:
    """The types within what Python gets when all goes well."""
    if isinstance(outcome, Fallible):
        return given_by(outcome.value)
    return [] if isinstance(outcome, Iteration | Receiver | Never) else within(outcome)


# Items


class Parameter(Node, frozen=True):
    name: str
    type: Type | Callback


class Form(StrEnum):
    CALL = "call"
    COMPARISON = "comparison"  # a call, if the other object is of the same class
    NEXT = "next"  # a call that gives `Option<result>`, where None ends an iteration
    LITERAL = "literal"  # `path { label: parameter, .. }`
    CONSTANT = "constant"
    STATIC = "static"  # its result is a `Reference`


class Function(Node, frozen=True):
    """Any code that Python runs to get a value."""

    name: str
    path: str
    result: Outcome
    form: Form = Form.CALL
    receiver: Type | None = None
    parameters: tuple[Parameter, ...] = ()
    labels: tuple[str, ...] = ()
    # Whether it is sure to end so soon that giving up the GIL would be most of its cost.
    is_brief: bool = True
    doc: str = ""
    file: str = ""
    line: int = 0

    @property
    def is_value(self) -> bool:
        return self.form in (Form.CONSTANT, Form.STATIC)

    @property
    def required(self) -> int:
        """How many parameters must be given: a last run of `Option`s need not be."""
        count = len(self.parameters)
        while count and isinstance(self.parameters[count - 1].type, Optional):
            count -= 1
        return count


class LeftOut(Node, frozen=True):
    name: str
    reason: str


class Field(Node, frozen=True):
    name: str
    label: str  # as Rust writes it after a `.`
    type: Type
    is_settable: bool = False
    is_packed: bool = False  # it may be misaligned, so it is only ever copied
    doc: str = ""


class Variant(Node, frozen=True):
    name: str
    path: str
    constructor: Function | LeftOut
    fields: tuple[Field | LeftOut, ...]
    discriminant: int
    doc: str


class Class(Struct):
    """A struct, union or enum."""

    name: str
    module: str  # within the crate's own, such as ".shapes"; empty for that itself
    path: str
    key: str  # the same in every crate that mentions it
    doc: str
    is_choice: bool
    is_copy: bool
    is_clone: bool
    is_send: bool
    is_sync: bool
    is_freeze: bool
    is_hashable: bool  # to Python: it has `Hash`, or lacks `PartialEq`
    needs_drop: bool
    drop_is_brief: bool
    home: str | None = (
        None  # the module that defines it, if that is another; it then has no members
    )
    constructor: Function | LeftOut | None = None
    members: list[Function | Field | LeftOut] = []
    variants: list[Variant] = []
    positional: tuple[str, ...] = ()  # the fields that `case Point(x, y)` matches


class ClassName(Node, frozen=True):
    name: str
    number: int


class ModuleName(Node, frozen=True):
    name: str
    number: int


class Module(Struct):
    name: str  # as in `Class.module`
    doc: str
    members: list[Function | ClassName | ModuleName | LeftOut] = []


class Surface(Struct):
    modules: list[Module]  # the crate's root is the first
    classes: list[Class]
    # What another crate could import from the root, and whether each is a trait.
    rust_names: dict[str, bool]
    # What the crate was read from.
    files: list[bytes]
    variables: list[str]
