"""Running the compiler and build scripts, and keeping what they make."""
