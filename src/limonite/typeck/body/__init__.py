"""Type checking of bodies: inference, coercions, methods, patterns and captures."""
