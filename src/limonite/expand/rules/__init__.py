"""Declarative macros: reading their rules, matching a call, and transcribing the result."""
