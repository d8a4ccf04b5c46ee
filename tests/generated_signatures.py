"""Seeded C signatures, each written in Rust and in C, to check one's calls against the other's.

Each side checks every scalar that it receives against the one that was sent, and prints the name of
a function that got a wrong one. So padding, and the rest of a union, may hold anything.
"""

import random
from dataclasses import dataclass

SCALARS = {
    "u8": "unsigned char", "i8": "signed char", "u16": "unsigned short", "i16": "short",
    "i32": "int", "u32": "unsigned", "i64": "long", "u128": "unsigned __int128", "f32": "float",
    "f64": "double",
}  # fmt: skip
VECTORS = {"__m128": ("f32", 4), "__m128d": ("f64", 2), "__m256": ("f32", 8)}
ATTRIBUTES = {"C": "", "win64": "__attribute__((ms_abi))", "efiapi": "__attribute__((ms_abi))"}
RUST_PRELUDE = """use std::{arch::x86_64::*, mem::zeroed};
unsafe fn lane<T, V>(vector: *const V, at: usize) -> *mut T { (vector as *mut T).add(at) }
"""
C_PRELUDE = "#include <immintrin.h>\n#include <stdio.h>\n"


@dataclass
class Type:
    rust: str
    c: str
    # Each scalar's type, and the expression for it in Rust and in C, with `@` for the whole.
    leaves: list[tuple[str, str, str]]
    can_pack: bool = True


class Generator:
    def __init__(self, seed, vectors):
        self.random = random.Random(seed)
        self.vectors = vectors
        self.rust, self.c = [RUST_PRELUDE], [C_PRELUDE]

    def type(self, depth):
        roll = self.random.random()
        if depth and roll < 0.55:
            return self.aggregate(depth)
        if roll > 0.85:
            name = self.random.choice(self.vectors)
            lane, count = VECTORS[name]
            places = [
                (f"*lane::<{lane}, _>(&raw const @, {at})", f"@[{at}]") for at in range(count)
            ]
            return Type(name, name, [(lane, *each) for each in places], can_pack=False)
        name = self.random.choice([*SCALARS, "f32", "f32", "f64"])
        return Type(name, SCALARS[name], [(name, "@", "@")])

    def passed_type(self):
        """Stable Rust passes a vector to C only inside something else."""
        ty = self.type(2)
        return self.aggregate(1) if ty.rust in VECTORS else ty

    def aggregate(self, depth):
        choose = self.random.choice
        fields = [self.type(depth - 1) for _ in range(choose([1, 1, 2, 2, 3]))]
        lengths = [choose([None, None, None, None, 1, 2, 3]) for _ in fields]
        keyword, name = choose(["struct", "struct", "union"]), f"T{len(self.c)}"
        can_pack = all(field.can_pack for field in fields)
        layout = choose([""] * 8 + ["packed" * can_pack, "align(16)"])
        rust, c, leaves = "", "", []
        for at, (field, length) in enumerate(zip(fields, lengths)):
            rust += f"f{at}: {field.rust if length is None else f'[{field.rust}; {length}]'}, "
            c += f"{field.c} f{at}{'' if length is None else f'[{length}]'}; "
            indexes = [""] if length is None else [f"[{index}]" for index in range(length)]
            leaves.append([
                (scalar, *[each.replace("@", f"@.f{at}{index}") for each in places])
                for index in indexes
                for scalar, *places in field.leaves
            ])  # fmt: skip
        self.rust.append(
            f"#[derive(Clone, Copy)] #[repr(C, {layout})] {keyword} {name} {{ {rust}}}"
        )
        attribute = f"__attribute__(({layout.replace('align', 'aligned')}))"
        self.c.append(f"typedef {keyword} {attribute} {{ {c}}} {name};")
        held = choose(leaves) if keyword == "union" else [leaf for each in leaves for leaf in each]
        return Type(name, name, held, can_pack and "align" not in layout)

    def value(self, name, ty, label):
        """For Rust and then for C: code that makes the variable, and code that checks it."""
        make = [f"let mut {name}: {ty.rust} = zeroed();", f"{ty.c} {name} = {{0}};"]
        check = ["", ""]
        for scalar, *places in ty.leaves:
            number = self.random.randint(-100, 100)
            rust, c = [place.replace("@", name) for place in places]
            in_rust, in_c = f"({number}i32 as {scalar})", f"({SCALARS[scalar]}){number}"
            make = [f"{make[0]} {rust} = {in_rust};", f"{make[1]} {c} = {in_c};"]
            check[0] += f' if ({{ {rust} }}) != {in_rust} {{ println!("{label} {name}"); }}'
            check[1] += f' if ({c} != {in_c}) puts("{label} {name}");'
        return make, check

    def function(self, number, abi):
        """C's `theirs` and Rust's `ours`, with one signature, and a caller of each in the other."""
        types = [self.passed_type() for _ in range(self.random.choice([1, 2, 4, 7, 11]))]
        result, names = self.passed_type(), [f"a{at}" for at in range(len(types))]
        values = [self.value(name, ty, number) for name, ty in zip(names, types)]
        makes, checks = [
            [" ".join(each[step][side] for each in values) for side in (0, 1)] for step in (0, 1)
        ]
        make, check = self.value("r", result, number)
        passed = ", ".join(names)
        rust = f"({', '.join(f'{n}: {ty.rust}' for n, ty in zip(names, types))}) -> {result.rust}"
        c = f"({', '.join(f'{ty.c} {name}' for name, ty in zip(names, types))})"
        self.rust.append(f"""
            extern "{abi}" {{ fn theirs{number}{rust}; }}
            extern "C" {{ fn call_ours{number}(); }}
            #[no_mangle] unsafe extern "{abi}" fn ours{number}{rust} {{ {checks[0]} {make[0]} r }}
            unsafe fn case{number}() {{
                {makes[0]} let r = theirs{number}({passed}); {check[0]} call_ours{number}();
            }}""")
        head = f"{result.c} {ATTRIBUTES[abi]}"
        self.c.append(f"""
            {head} theirs{number}{c} {{ {checks[1]} {make[1]} return r; }}
            {head} ours{number}{c};
            void call_ours{number}(void) {{
                {makes[1]} {result.c} r = ours{number}({passed}); {check[1]}
            }}""")


def generate(seed, count, abis, vectors):
    """The Rust program, which prints only `done` if all is well, and the C that it needs."""
    generator = Generator(seed, vectors)
    for number in range(count):
        generator.function(number, abis[number % len(abis)])
    calls = " ".join(f"case{number}();" for number in range(count))
    main = f'fn main() {{ unsafe {{ {calls} }} println!("done"); }}'
    return "\n".join([*generator.rust, main]), "\n".join(generator.c)
