"""Runs inside gdb: stops at a line once, and prints the answers to some commands."""

import re

import gdb

stops = {}  # by breakpoint: its line, and the commands


def answer(command):
    try:
        text = gdb.execute(command, to_string=True)
    except gdb.error as error:
        return str(error)
    lines = re.sub(r"^\$\d+ = ", "", text).splitlines()
    return "\n    ".join(sorted(lines) if command == "info locals" else lines)


def stop_at(place, commands):
    stops[gdb.Breakpoint(place)] = place.partition(":")[2], commands


def answer_all():
    """Runs the program to its end."""
    gdb.execute("run")
    while gdb.selected_inferior().pid:
        for breakpoint in [each for each in stops if each.hit_count]:
            line, commands = stops.pop(breakpoint)
            breakpoint.delete()
            for command in commands:
                print(f"[{line}] {command}\n    {answer(command)}\n[end]")
        gdb.execute("continue")


def step_to_inlined_variables():
    for _ in range(500):
        gdb.execute("step", to_string=True)
        if gdb.selected_frame().type() == gdb.INLINE_FRAME and " = " in answer("info locals"):
            print("an inlined call has variables")
            return
