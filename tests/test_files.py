"""Which file a path means, and how outputs reach theirs."""

import os
import subprocess

import pytest

from limonite.base.files import write_whole

pytestmark = pytest.mark.usefixtures("library")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def printed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_each_crate_has_its_own_text_of_a_path(build, tmp_path):
    part = "pub const N: u8 = {}; pub fn at<T>() -> u32 {{ std::panic::Location::caller().line() }}"
    write(tmp_path, {"part.rs": part.format(1)})
    build("old", "pub mod part;", "--crate-type=lib")
    write(tmp_path, {"part.rs": "\n" + part.format(2)})
    build("new", "pub mod part;", "--crate-type=lib")
    write(tmp_path, {"part.rs": "\n\n" + part.format(3)})
    shown = ", ".join(f"({at}part::N, {at}part::at::<u8>())" for at in ("old::", "new::", ""))
    program = f'mod part; fn main() {{ print!("{{:?}}", [{shown}]) }}'
    build("main", program, "--extern=old", "--extern=new", "-L.")
    assert subprocess.check_output([tmp_path / "main"]) == b"[(1, 1), (2, 2), (3, 3)]"


def test_the_system_resolves_a_path_and_each_spelling_is_its_own_name(limonite, tmp_path):
    module = 'pub const N: (&str, &str) = ("{}", file!());'
    files = {f"{place}/util.rs": module.format(place) for place in ("own", "first", "second")}
    files |= {
        f"{at}/a/mod.rs": '#[path = "../util.rs"] pub mod util;' for at in ("first", "second")
    }
    files["own/main.rs"] = """
        mod a; mod util; #[path = "./util.rs"] mod again;
        fn main() { print!("{:?} {:?} {:?}", a::util::N, util::N, again::N) }
    """
    write(tmp_path, files)
    for target in ("first", "second"):
        (tmp_path / "own/a").unlink(missing_ok=True)
        (tmp_path / "own/a").symlink_to(f"../{target}/a")
        assert printed(limonite("run", "own/main.rs")) == (
            f'("{target}", "own/a/../util.rs") ("own", "own/util.rs") ("own", "own/./util.rs")'
        )


def test_a_folder_whose_name_is_not_utf8(limonite, limonitec, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    library = "pub fn first<T: Copy>(all: &[T]) -> T { all[0] }"
    main = 'mod part; fn main() { let idle = 0; print!("{} {}", part::TEXT, file!()) }'
    part = 'pub const TEXT: &str = include_str!("text");'
    user = 'fn main() { print!("{}", lib::first(&[7])) }'
    write(folder, {"lib.rs": library, "main.rs": main, "part.rs": part, "text": "a", "u.rs": user})
    for _ in ("built", "replayed"):
        result = limonite("run", "-g", "main.rs", cwd=folder)
        assert printed(result) == "a main.rs"
        assert "let idle" in result.stderr
    assert printed(limonite("run", "-g", f"{folder.name}/main.rs")) == "a caf\ufffd/main.rs"
    printed(limonitec("lib.rs", "--crate-type=lib", "-L.", "--emit=link,dep-info", cwd=folder))
    flags = ("-g", "-L", folder, "--extern=lib")
    assert printed(limonite("run", folder / "u.rs", *flags)) == "7"


@pytest.mark.parametrize(
    "assembly",
    [
        r'std::arch::global_asm!(".section .rodata", ".globl N", "N: .incbin \"data\"", ".text");',
        r'std::arch::global_asm!(".section .rodata", ".globl N", "N: .include \"text\"", ".text");',
        r'std::arch::global_asm!(".data", ".globl N", "N: .incbin \"data\", 1 - 1", ".text");',
    ],
    ids=["incbin", "include", "computed"],
)
def test_a_file_that_the_assembler_reads_is_read_again(limonite, tmp_path, assembly):
    main = 'unsafe extern "C" { safe static N: u8; } fn main() { print!("{}", N as char) }'
    for letter in "AB":
        write(tmp_path, {"main.rs": assembly + main, "data": letter, "text": f".byte '{letter}'\n"})
        assert printed(limonite("run", "main.rs")) == letter


def test_a_library_holds_what_its_assembly_read_when_it_was_compiled(build, tmp_path):
    library = r"""
        std::arch::global_asm!(".data", ".globl N", "N: .include \"text\" # a remark", ".text");
        unsafe extern "C" { pub safe static N: [u8; 5]; }
    """
    text = '.incbin "data", 1, 2; .incbin "data", 3\n.ascii "$" // .incbin "data"\n.byte 0x7b'
    write(tmp_path, {"text": text, "data": "abcd"})
    build("lib", library, "--crate-type=lib")
    write(tmp_path, {"text": "", "data": "ABCD"})
    build("main", 'fn main() { print!("{}", lib::N.escape_ascii()) }', "--extern=lib", "-L.")
    assert subprocess.check_output([tmp_path / "main"]) == b"bcd${"


def test_an_included_file_is_known_by_its_contents_and_not_its_time(limonite, tmp_path):
    write(tmp_path, {"main.rs": 'fn main() { print!("{}", include_str!("text")) }'})
    for text in "AB":
        write(tmp_path, {"text": text})
        os.utime(tmp_path / "text", (0, 0))
        assert printed(limonite("run", "main.rs")) == text


def test_include_drops_nothing_in_silence(build, tmp_path):
    write(tmp_path, {"body.rs": 'print!("one");\nprint!("two");\n'})
    main = 'fn main() { include!("body.rs"); }'
    said = build("main", main, "--error-format=short", succeeds=False)
    assert said.startswith("body.rs:1:14: error")
    build("main", main, "-Aincomplete_include")
    assert subprocess.check_output([tmp_path / "main"]) == b"one"


def test_what_a_rival_puts_at_the_output_is_never_kept(limonite, tmp_path):
    linker = '#!/bin/sh\ncc "$@" && echo rival > out\n'
    write(tmp_path, {"main.rs": 'fn main() { print!("own") }', "linker": linker})
    (tmp_path / "linker").chmod(0o755)
    flag = f"-Clinker={tmp_path}/linker"
    printed(limonite("build", "main.rs", flag, "-o", "out"))
    result = limonite("run", "main.rs", flag, "-Zquery-stats")
    assert (printed(result), result.stderr) == ("own", "reused the whole crate\n")


@pytest.mark.parametrize("output", ["part.rs", "text"])
def test_no_output_overwrites_an_input(limonite, tmp_path, output):
    files = {"main.rs": 'mod part; fn main() { include_str!("text"); }', "part.rs": "", "text": "a"}
    write(tmp_path, files)
    for _ in ("built", "replayed"):
        assert "would overwrite" in limonite("build", "main.rs", "-o", output).stderr
        assert (tmp_path / output).read_text() == files[output]
        printed(limonite("build", "main.rs"))


def test_a_full_disk_is_reported_with_the_files_name(limonite, tmp_path):
    write(tmp_path, {"main.rs": "fn main() {}"})
    result = limonite("build", "main.rs", "--emit=mir=/dev/full")
    assert result.returncode == 1
    assert "cannot write `/dev/full`: No space left on device" in result.stderr


def test_a_write_that_fails_leaves_the_folder_as_it_was(tmp_path):
    (tmp_path / "taken" / "inner").mkdir(parents=True)
    with pytest.raises(OSError, match="cannot write `.*/taken`"):
        write_whole(tmp_path / "taken", b"new")
    assert os.listdir(tmp_path) == ["taken"]
