"""Running MIR, by translating each instance into a Python function the first time it is called.

A Rust call is a Python call, a local is a Python local, and a panic is an exception. The text only
moves values about and steers control: each rule of the language is a function that it is given.
"""
