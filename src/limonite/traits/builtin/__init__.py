"""The traits that the compiler implements."""
