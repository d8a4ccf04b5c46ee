"""The commands on a whole project: their flags, what they print, and what each does."""
