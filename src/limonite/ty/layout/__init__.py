"""How values are laid out in memory."""
