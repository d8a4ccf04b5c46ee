"""`-Zsanitizer=undefined`: lowering MIR with the interpreter's checks for undefined behaviour.

Start reading at `function.py`. The run-time is `support/sanitizer/`.
"""
