"""The commands: each reads its words, makes jobs and runs them."""
