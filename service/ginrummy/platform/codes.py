"""Codes that people read aloud and type, in Crockford's base 32: it has no I, L, O or U."""

import re

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS = str.maketrans("OIL", "011")
SHORT = 8


def code_of(random: bytes, length: int = SHORT) -> str:
    return "".join(_ALPHABET[byte % 32] for byte in random[:length])


def as_written(typed: str) -> str:
    """Letter case, spaces and dashes do not matter, and O, I and L are read as digits."""
    return re.sub(r"[\s\-\u2010-\u2015]", "", typed).upper().translate(_MISREADINGS)
