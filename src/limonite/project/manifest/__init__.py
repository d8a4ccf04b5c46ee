"""Reading Cargo.toml: packages, their dependencies and targets, and workspaces."""
