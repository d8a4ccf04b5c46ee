"""Region inference: where each reference of a body must be valid."""
