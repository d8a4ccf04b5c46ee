"""The checks of built-in attributes: their forms, their places, and what they ask of an item."""
