"""Random Rust programs, for comparing the back ends with each other and with the interpreter.

Invariant: a program depends only on its seed, and Rust fixes everything that it prints. So it
never looks at the sign or payload of a NaN, nor at `min` of two zeros, nor at `sin` and its like.
"""

import random

INTEGERS = [f"{sign}{width}" for sign in "iu" for width in (8, 16, 32, 64, 128, "size")]
FLOATS = ["f32", "f64"]
NUMBERS = INTEGERS + FLOATS
FLOAT_VALUES = [
    "0.0", "-0.0", "1.5", "-2.5", "0.1", "255.5", "-129.0", "4294967296.0", "1e19", "-9.3e18",
    "3e38", "1e-40", "{}::NAN", "{}::INFINITY", "{}::NEG_INFINITY",
]  # fmt: skip
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
SUMS = ["add", "sub", "mul"]
SHIFTS = ["wrapping_shl", "wrapping_shr", "rotate_left", "rotate_right"]
ROUNDINGS = ["floor", "ceil", "round", "trunc", "round_ties_even"]
# In a template, {a} and {b} have the result's type, {n} is a `u32` and {t} is the type's name.
INTEGER_RULES = [
    *[f"{{a}}.{mode}_{op}({{b}})" for mode in ("wrapping", "saturating") for op in SUMS],
    *[f"{{a}}.checked_{op}({{b}}).unwrap_or(7)" for op in [*SUMS, "div", "rem"]],
    *[f"({{a}} {op} {{b}})" for op in "&|^"],
    *[f"{{a}}.{op}({{n}})" for op in SHIFTS],
    *[f"({{a}}.{op}() as {{t}})" for op in ("count_ones", "leading_zeros", "trailing_zeros")],
    "{a}.swap_bytes()", "{a}.reverse_bits()", "{a}.wrapping_neg()", "(!{a})", "{a}.min({b})",
    "({a}.cmp(&{b}) as {t})", "({a}.abs_diff({b}) as {t})",
]  # fmt: skip
PANICKING_RULES = [*[f"({{a}} {op} {{b}})" for op in "+-*/%"], "[{a}, {b}][{n} as usize % 3]"]
FLOAT_RULES = [
    *[f"({{a}} {op} {{b}})" for op in "+-*/%"],
    *[f"{{a}}.{op}()" for op in ["abs", "sqrt", *ROUNDINGS]],
    "(-{a})", "{a}.mul_add({b}, {a})", "({a}.max({b}) + 0.0)", "({a}.min({b}) + 0.0)",
]  # fmt: skip
PRELUDE = """\
#![allow(warnings, arithmetic_overflow, unconditional_panic)]
use std::hint::black_box;

struct Noisy(u32);
impl Drop for Noisy {
    fn drop(&mut self) {
        print!("drop{}{} ", self.0, if std::thread::panicking() { "!" } else { "" });
    }
}

fn run(case: fn()) {
    if let Err(payload) = std::panic::catch_unwind(case) {
        let text = payload.downcast_ref::<String>().map(|text| &text[..]);
        print!("{}", text.or(payload.downcast_ref().copied()).unwrap());
    }
    println!();
}
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.variables = []  # the name and type of each number in scope
        self.enums = {name: self.variants() for name in ("First", "Second", "Third")}

    def fresh(self):
        self.count += 1
        return self.count

    def variants(self):
        """The types of each one's fields. `bool` and `Noisy` bring niches and drop glue."""
        pick, choices = self.random.randint, [*NUMBERS, "bool", "bool", "Noisy", "Noisy"]
        return [self.random.choices(choices, k=pick(0, 3)) for _ in range(pick(1, 6))]

    def literal(self, ty):
        if ty in FLOATS:
            text = self.random.choice(FLOAT_VALUES).format(ty)
        else:
            width = 64 if ty.endswith("size") else int(ty[1:])
            size = self.random.choice([3, width // 2, width])
            edges = [0, 1, 1 << width - 1, (1 << width - 1) - 1, (1 << width) - 1]
            bits = self.random.choice([*edges, *[self.random.getrandbits(size)] * 8])
            text = f"{bits}u128 as {ty}"
        return f"black_box::<{ty}>({text})"

    def value(self, ty, depth):
        if ty == "Noisy":
            return f"Noisy({self.fresh()})"
        if ty == "bool":
            compared, relation = self.random.choice(NUMBERS), self.random.choice(RELATIONS)
            return (
                f"({self.value(compared, depth - 1)} {relation} {self.value(compared, depth - 1)})"
            )
        if depth <= 0:
            names = [name for name, own in self.variables if own == ty]
            return self.random.choice([*names, self.literal(ty)])
        forms = [self.operation, self.cast, self.choice, self.match_enum, self.match_integer]
        return self.random.choices(forms, [10, 4, 1, 1, 1])[0](ty, depth - 1)

    def operation(self, ty, depth):
        rules = PANICKING_RULES if self.random.random() < 0.12 else INTEGER_RULES
        template = self.random.choice(FLOAT_RULES if ty in FLOATS else rules)
        operands = {"a": self.value(ty, depth), "b": self.value(ty, depth)}
        return template.format(**operands, n=self.value("u32", 0), t=ty)

    def cast(self, ty, depth):
        return f"({self.value(self.random.choice(NUMBERS + FLOATS * 2), depth)} as {ty})"

    def choice(self, ty, depth):
        condition, then, otherwise = [self.value(each, depth) for each in ("bool", ty, ty)]
        return f"(if {condition} {{ {then} }} else {{ {otherwise} }})"

    def match_integer(self, ty, depth):
        step = self.random.choice([1, 1, 17])  # dense cases make a table, and sparse ones a search
        cases = self.random.sample(range(7), self.random.randint(1, 6))
        arms = "".join(f"{case * step} => {self.value(ty, 0)}, " for case in cases)
        subject = self.value(self.random.choice(INTEGERS), depth)
        return f"(match {subject} % 8 * {step} {{ {arms}_ => {self.value(ty, 0)} }})"

    def match_enum(self, ty, depth):
        name, variants = self.random.choice(list(self.enums.items()))
        chosen = self.random.randrange(len(variants))
        fields = ", ".join(self.value(each, depth) for each in variants[chosen])
        arms = ""
        for index, types in enumerate(variants):
            outer, bound = self.variables, [(f"x{self.fresh()}", each) for each in types]
            self.variables = outer + bound
            names = [
                self.random.choice([name, "_"]) if own == "Noisy" else name for name, own in bound
            ]
            arms += f"{name}::V{index}({', '.join(names)}) => {self.value(ty, min(depth, 1))}, "
            self.variables = outer
        return f"(match black_box({name}::V{chosen}({fields})) {{ {arms} }})"

    def case(self):
        self.variables, lines, owned = [], [], []
        for _ in range(6):
            if self.random.random() < 0.4:
                owned.append(f"g{self.fresh()}")
                lines.append(f"let {owned[-1]} = {self.value('Noisy', 0)};")
            elif owned and self.random.random() < 0.5:  # which needs a drop flag
                lines.append(f"if {self.value('bool', 1)} {{ drop({owned.pop(0)}); }}")
            name, ty = f"x{self.fresh()}", self.random.choice(NUMBERS + FLOATS)
            shown = (
                f"if {name}.is_nan() {{ 1 }} else {{ {name}.to_bits() }}" if ty in FLOATS else name
            )
            lines += [f"let {name}: {ty} = {self.value(ty, 2)};", f'print!("{{:x}} ", {shown});']
            self.variables.append((name, ty))
        return "    run(|| {\n" + "".join(f"        {line}\n" for line in lines) + "    });\n"


def generate(seed, cases):
    """The program prints one line for each case."""
    generator, text = Generator(seed), PRELUDE
    for name, variants in generator.enums.items():
        listed = ", ".join(f"V{at}({', '.join(types)})" for at, types in enumerate(variants))
        text += f"\nenum {name} {{ {listed} }}\n"
    text += "\nfn main() {\n    std::panic::set_hook(Box::new(|_| {}));\n"
    return text + "".join(generator.case() for _ in range(cases)) + "}\n"
