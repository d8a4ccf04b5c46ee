"""The GCC back end, which writes GNU C."""
