"""Where packages come from: folders, git repositories and registries."""
