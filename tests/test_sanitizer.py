"""`--sanitize`: the interpreter's own cases, and then what only a program that really runs can do.

The files under tests/interpret have the marks that `test_interpret.py` lists. There,
`//@ sanitizer: differs` leaves out one whose verdict docs/interpreter.md says is another, and
`//@ sanitizer: reworded` compares only the lines.
"""

import re
import signal
from shutil import which

import pytest
from test_interpret import MODEL_FLAGS, ROOT, UNSTABLE, directive, marks

pytestmark = pytest.mark.usefixtures("library")


@pytest.mark.parametrize(
    ("path", "model"),
    [
        pytest.param(path, model, id=f"{path.relative_to(ROOT)}-{model}")
        for path in sorted(ROOT.rglob("*.rs"))
        for model in directive(path, "models") or ["stacked"]
        if directive(path, "sanitizer") != ["differs"]
    ],
)
def test_verdict(path, model, limonite):
    flags = [*directive(path, "flags"), *MODEL_FLAGS[model], "--cap-lints=allow", "--cfg=miri"]
    words = ("run", "--sanitize", path.name, "--edition=2021", *flags)
    ran = limonite(*words, cwd=path.parent, env=UNSTABLE, timeout=120)
    errors = marks(path, "ERROR")
    assert ran.returncode == len(errors), ran.stderr
    for heading, found in (("error", errors), ("note", marks(path, "NOTE"))):
        for line, text in found:
            words = "" if directive(path, "sanitizer") else re.escape(text)
            wanted = rf"^{heading}: .*{words}.*\n *--> {path.name}:{line}:"
            assert re.search(wanted, ran.stderr, re.MULTILINE), ran.stderr
    if path.with_suffix(".stdout").exists():
        assert ran.stdout == path.with_suffix(".stdout").read_text()


@pytest.fixture
def sanitize(limonite, tmp_path):
    def sanitize(source, *words, command="run"):
        (tmp_path / "mine.rs").write_text(source)
        return limonite(command, "--sanitize", "mine.rs", "--edition=2021", "-Awarnings", *words)

    return sanitize


USE_AFTER_FREE = """fn main() {
    let mut seams = vec![1, 2];
    let first = seams.as_ptr();
    seams.push(3);
    println!("{}", unsafe { first.read() });
}
"""


def test_an_executable_gives_the_interpreters_report_by_itself(sanitize, limonite, run, tmp_path):
    assert sanitize(USE_AFTER_FREE, command="build").returncode == 0
    expected = limonite("interpret", "mine.rs", "--edition=2021")
    (tmp_path / "mine.rs").unlink()
    ran = run("./mine")
    assert (ran.returncode, ran.stderr) == (1, expected.stderr)


def test_tests_run_at_their_native_size_until_one_has_undefined_behaviour(sanitize):
    ran = sanitize(
        """#[test] #[should_panic(expected = "cave-in")] fn collapses() { panic!("cave-in") }
        #[test] fn is_not_miri() { assert!(!cfg!(miri)) }
        #[test] fn reads_null() { let _ = unsafe { std::ptr::null::<u8>().read() }; }""",
        command="test",
    )
    assert "test collapses - should panic ... ok\ntest is_not_miri ... ok\n" in ran.stdout
    assert (ran.returncode, "mine::reads_null at mine.rs:3:" in ran.stderr) == (1, True)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["-Zcodegen-backend=gcc"], "needs the LLVM back end"),
        (["-Zsanitizer=address"], "takes undefined"),
        (["-Zmiri-many-seeds"], "does not take"),
        (["-Zmiri-compare-exchange-weak-failure-rate=0.5"], "does not take"),
        (["-Ctarget-feature=+crt-static"], "shared C library"),
    ],
)
def test_what_it_cannot_do_is_refused(sanitize, flags, complaint):
    ran = sanitize("fn main() {}", *flags)
    assert (ran.returncode, complaint in ran.stderr) == (1, True), ran.stderr


def test_a_program_may_not_replace_what_the_run_time_needs(sanitize):
    ran = sanitize('#[no_mangle] extern "C" fn free(_: *mut u8) {}\nfn main() {}')
    assert "defines `free` cannot be sanitized" in ran.stderr


def test_endless_recursion_is_reported(sanitize):
    ran = sanitize("fn dig(depth: u64) -> u64 { dig(depth + 1) + 1 }\nfn main() { dig(0); }")
    assert ran.stderr.startswith("error: abnormal termination: the stack has overflowed")


@pytest.mark.parametrize("start", ["dig(0)", "std::thread::spawn(|| dig(0)).join()"])
def test_a_frame_that_reaches_past_the_end_of_the_stack_is_reported(sanitize, start):
    ran = sanitize(
        f"""fn dig(depth: usize) -> u8 {{
            if depth == usize::MAX {{ [0_u8; 1 << 30][depth % 9] }} else {{ dig(depth + 1) }}
        }}
        fn main() {{ {start}; }}"""
    )
    assert ran.stderr.startswith("error: abnormal termination: the stack has overflowed")
    assert (ran.returncode, "at mine.rs:4:" in ran.stderr) == (1, True)


def test_a_fault_that_is_no_overflow_keeps_its_signal(sanitize, run):
    source = 'fn main() { unsafe { std::arch::asm!("mov rax, [0]", out("rax") _) } }'
    assert sanitize(source, command="build").returncode == 0
    assert run("./mine").returncode == -signal.SIGSEGV


def test_a_local_that_nearly_fills_a_native_stack_fits(sanitize):
    ran = sanitize(
        """fn count<const N: usize>() -> usize {
            let mut seams = [None::<u32>; N];
            seams[N - 1] = Some(1);
            seams[N - 9..].iter().flatten().count()
        }
        fn main() {
            print!("{}", count::<900_000>() + std::thread::spawn(count::<200_000>).join().unwrap());
        }"""
    )
    assert (ran.returncode, ran.stdout) == (0, "2"), ran.stderr


def test_a_stack_that_fits_only_optimised_code_is_enough(sanitize):
    ran = sanitize(
        """fn tip(load: [u8; 40_000], depth: u8) -> u8 {
            if depth == 0 { load[7] } else { tip(load, depth - 1) }
        }
        fn main() {
            let small = std::thread::Builder::new().stack_size(20_000);
            print!("{}", small.spawn(|| tip([3; 40_000], 20)).unwrap().join().unwrap());
        }"""
    )
    assert (ran.returncode, ran.stdout) == (0, "3"), ran.stderr


@pytest.mark.parametrize("model", MODEL_FLAGS)
@pytest.mark.parametrize("name", ["the_system", "long_loops", "footprint"])
def test_sound_programs(sanitize, name, model):
    ran = sanitize((ROOT.with_name("sanitize") / f"{name}.rs").read_text(), *MODEL_FLAGS[model])
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.parametrize("publish", ["FLAG.store(true, Release)", "FLAG.swap(true, AcqRel)"])
def test_an_access_that_repeats_one_from_before_a_release_can_race(sanitize, publish):
    ran = sanitize(
        f"""use std::sync::atomic::{{AtomicBool, Ordering::*}};
        static FLAG: AtomicBool = AtomicBool::new(false);
        static mut ORE: u32 = 0;
        fn main() {{ unsafe {{
            let reader = std::thread::spawn(|| {{ while !FLAG.load(Acquire) {{}} ORE }});
            ORE = 1; {publish}; ORE = 2;
            reader.join();
        }} }}""",
        "-Zmiri-deterministic-concurrency",
    )
    assert "a data race between a read on thread 1 and a write" in ran.stderr


C_LIBRARY = """#include <pthread.h>
#include <stdlib.h>
struct node { struct node *next; int value; };
static int *kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void keep(int *pointer) { kept = pointer; }
int *give_back(void) { return kept; }
void poke(void) { *kept = 7; }
void take(void *pointer) { free(pointer); }
void relink(struct node *from, struct node *to) { from->next->value = 5; from->next = to; }
long own_memory(void) { int *p = malloc(4); *p = 9; return (long)p; }
char call_with(char (*callback)(char), char flag) { return callback(flag); }
static void *locked(void *f) {
    pthread_mutex_lock(&lock); ((void (*)(void))f)(); pthread_mutex_unlock(&lock); return 0;
}
void on_two_threads(void (*f)(void)) {
    pthread_t a, b;
    pthread_create(&a, 0, locked, f); pthread_create(&b, 0, locked, f);
    pthread_join(a, 0); pthread_join(b, 0);
}
"""
DECLARATIONS = """#[repr(C)] struct Node { next: *mut Node, value: std::mem::MaybeUninit<i32> }
extern "C" {
    fn keep(pointer: *mut i32); fn give_back() -> *mut i32; fn poke(); fn take(pointer: *mut i32);
    fn relink(from: *mut Node, to: *mut Node); fn own_memory() -> usize;
    fn call_with(callback: extern "C" fn(bool) -> u8, flag: u8) -> u8;
    fn on_two_threads(f: extern "C" fn());
}
"""


@pytest.fixture
def with_c(sanitize, run, tmp_path):
    def with_c(body):
        (tmp_path / "side.c").write_text(C_LIBRARY)
        assert run("cc", "-c", "-fPIC", "side.c").returncode == 0
        return sanitize(
            f"fn main() {{ unsafe {{\n{body}\n}} }}\n{DECLARATIONS}", "-Clink-arg=side.o"
        )

    return with_c


def test_what_c_does_to_memory_is_never_reported(with_c):
    ran = with_c(
        """use std::mem::MaybeUninit;
        let mut late = MaybeUninit::uninit();
        keep(late.as_mut_ptr());
        poke();
        assert_eq!((*give_back(), late.assume_init()), (7, 7));
        let node = |next| Box::into_raw(Box::new(Node { next, value: MaybeUninit::uninit() }));
        let (old, new) = (node(std::ptr::null_mut()), node(std::ptr::null_mut()));
        let head = node(old);
        relink(head, new);
        assert_eq!(((*head).next, (*old).value.assume_init()), (new, 5));
        drop(Box::from_raw((*head).next));
        assert_eq!(*(own_memory() as *const i32), 9);
        static mut COUNT: u32 = 0;
        extern "C" fn count() { unsafe { COUNT += vec![1][0] } }
        on_two_threads(count);
        assert_eq!({ COUNT }, 2);"""
    )
    assert (ran.returncode, ran.stderr) == (0, "")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("let p = Box::into_raw(Box::new(1)); take(p);\nlet _read = *p;", "has been freed"),
        ("let mut b = Box::new(1); keep(&mut *b); drop(b);\n*give_back() = 2;", "has been freed"),
        ("let mut b = Box::new(1); keep(&mut *b);\nlet _p = give_back().add(2);", "out of bounds"),
        ('call_with(f, 2);\nextern "C" fn f(flag: bool) -> u8 { 0 }', "not a value of `bool`"),
    ],
)
def test_a_fault_across_a_call_into_c_is_found(with_c, body, complaint):
    ran = with_c(body)
    assert (ran.returncode, complaint in ran.stderr, "--> mine.rs:3:" in ran.stderr) == (
        1,
        True,
        True,
    )


@pytest.mark.skipif(not which("python3"), reason="needs a host that is not checked")
def test_a_library_is_checked_in_a_host_that_is_not(build, run):
    source = """#[no_mangle] pub unsafe extern "C" fn total(bytes: *const u8, count: usize) -> u64 {
        let copy = std::slice::from_raw_parts(bytes, 3).to_vec();
        (0..count).map(|at| u64::from(*copy.as_ptr().add(at))).sum()
    }"""
    build("sums", source, "--crate-type=cdylib", "-Zsanitizer=undefined")
    host = """import ctypes, threading
total = ctypes.CDLL("./libsums.so").total
workers = [threading.Thread(target=total, args=(b"abc", 3)) for _ in range(4)]
[each.start() for each in workers], [each.join() for each in workers]
print(total(b"abc", 3), flush=True)
total(b"abc", 4)"""
    ran = run("python3", "-c", host)
    assert (ran.returncode, ran.stdout) == (1, "294\n"), ran.stderr
    assert "out of bounds" in ran.stderr


def test_a_project_is_checked_with_its_dependencies(limonite, tmp_path):
    for name, manifest, file, source in (
        ("dep", "", "lib.rs", "pub fn past(a: &[u8]) -> u8 { unsafe { *a.as_ptr().add(1) } }"),
        (".", 'dep = { path = "dep" }', "main.rs", "fn main() { dep::past(&[1]); }"),
    ):
        (tmp_path / name / "src").mkdir(parents=True)
        package = f'[package]\nname = "{name.strip(".") or "top"}"\nedition = "2021"\n'
        (tmp_path / name / "Cargo.toml").write_text(f"{package}[dependencies]\n{manifest}\n")
        (tmp_path / name / "src" / file).write_text(source)
    ran = limonite("run", "--sanitize", "-Zmiri-tree-borrows")
    assert (ran.returncode, "dep::past at " in ran.stderr) == (1, True), ran.stderr
