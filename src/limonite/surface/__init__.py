"""What a library crate offers to Python, as `--emit=python` writes it. Start at `nodes.py`."""
