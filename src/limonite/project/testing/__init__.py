"""Running a project's tests, natively or in the interpreter."""
