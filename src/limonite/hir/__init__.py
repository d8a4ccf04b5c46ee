"""The desugared, resolved tree that type checking reads."""
