"""Options, the standard library's set-up, and the commands."""
