"""Random unsafe programs, sound and unsound, for comparing the sanitizer with the interpreter.

Invariant: a program depends only on its seed, and has each statement on a line of its own, so a
line names the step that was refused. It casts no integer to a pointer: there, both engines guess.
"""

import random

PRELUDE = """use std::cell::Cell;
use std::mem::MaybeUninit;
fn bump(a: &mut u8) { *a = 1; }
fn during_mut(_a: &mut u8, f: impl FnOnce()) { f() }
fn during_shared(_a: &u8, f: impl FnOnce()) { f() }
fn keep<T>(a: T) -> T { a }
"""
LENGTH = 4
# Each gives `p0`, a pointer to `LENGTH` bytes, and says how to end them.
ORIGINS = {
    "let mut own = [0_u8; 4]; let p0 = (&raw mut own).cast::<u8>();": "own[1] = 1;",
    "let own = Box::into_raw(Box::new([0_u8; 4])); let p0 = own.cast::<u8>();": (
        "drop(Box::from_raw(own));"
    ),
    "let mut own = MaybeUninit::<[u8; 4]>::uninit(); let p0 = own.as_mut_ptr().cast::<u8>();"
    " *p0 = 0; *p0.add(1) = 1;": "own.write([0; 4]);",
}
# From the pointer `{p}`, a new one that reaches as many bytes, or else just one.
WHOLE_BORROWS = [
    "(&mut *slice({p}, {n})).as_mut_ptr()",
    "(&*slice({p}, {n})).as_ptr().cast_mut()",
    "(&*(slice({p}, {n}) as *const [Cell<u8>])).as_ptr() as *mut u8",
    "keep(Some(&mut *slice({p}, {n}))).unwrap().as_mut_ptr()",
]
SINGLE_BORROWS = [
    "&raw mut *&mut *{p}",
    "&*{p} as *const u8 as *mut u8",
    "(*{p}.cast::<Cell<u8>>()).as_ptr()",
]
STEPS = [
    *["let _v = *{p};"] * 4,
    *["*{p} = 1;"] * 4,
    "*{p} = 2;",
    "bump(&mut *{p});",
    "let _v = *{p}.cast::<bool>();",
    "{p}.copy_from({q}, 1);",
    "{p}.cast::<MaybeUninit<u8>>().write(MaybeUninit::uninit());",
    "during_mut(&mut *{p}, || {{ let _v = *{q}; }});",
    "during_shared(&*{p}, || *{q} = 1);",
]


def _case(rng):
    start, end = rng.choice([*ORIGINS.items()])
    lines, reaches = [start], [LENGTH]

    def pointer():
        """Mostly one of the newest, within its reach, so that a program lasts some steps."""
        index = max(0, len(reaches) - 1 - int(rng.expovariate(0.7)))
        skip = rng.randrange(reaches[index] + (rng.random() < 0.03))
        return f"p{index}.add({skip})", reaches[index] - skip

    for _ in range(rng.randrange(4, 11)):
        (p, reach), choice = pointer(), rng.random()
        if choice < 0.4 and reach:
            is_whole = rng.random() < 0.6
            made = rng.choice(WHOLE_BORROWS if is_whole else SINGLE_BORROWS).format(p=p, n=reach)
            lines.append(f"let p{len(reaches)} = {made};")
            reaches.append(reach if is_whole else 1)
        elif choice < 0.44:
            lines.append(end)
        else:
            lines.append(rng.choice(STEPS).format(p=p, q=pointer()[0]))
    return lines


def program(seed, count):
    """Its argument is the number of the case to run."""
    rng = random.Random(seed)
    cases = ["\n".join([f"fn case{n}() {{ unsafe {{", *_case(rng), "} }"]) for n in range(count)]
    names = ", ".join([f"case{n}" for n in range(count)])
    chosen = "std::env::args().nth(1).unwrap().parse::<usize>().unwrap()"
    main = f"fn main() {{ [{names}][{chosen}]() }}"
    return "\n".join(
        [f"{PRELUDE}use std::ptr::slice_from_raw_parts_mut as slice;", *cases, main, ""]
    )
