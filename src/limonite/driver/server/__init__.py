"""The resident process: it holds the compiler's imports, and forks a worker for each command.

Start reading at `client.py`. It and what it imports use only the lightest of Python's modules, not
even `typing`, since every command waits for them.
"""
