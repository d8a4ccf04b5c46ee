"""Digests, which name what is kept."""

from hashlib import blake2b


def digest(*parts: bytes) -> bytes:
    return blake2b(b"".join(parts), digest_size=16).digest()


def fingerprint(*facts: object) -> str:
    """Of values whose `repr` says all about them."""
    return digest(ascii(facts).encode()).hex()
