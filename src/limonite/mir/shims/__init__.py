"""The bodies that the compiler writes itself. Each is made for fully known types."""
