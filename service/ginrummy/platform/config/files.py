"""The files that an app's settings name. A ValueError's text says what is wrong with one."""

import re
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct


class ServiceAccount(Struct, frozen=True):
    """What Google's key file holds."""

    project_id: str
    client_email: str
    private_key: str
    token_uri: str
    private_key_id: str | None = None


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise ValueError(f"cannot be read: {str(path)!r}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        place = f"line {line} of {str(path)!r}"
        raise ValueError(f"is not valid UTF-8 at {place}. Save it as UTF-8") from None


def read_words(path: Path) -> frozenset[str]:
    lines = [line.strip() for line in read_text(path).splitlines()]
    words = {line: number for number, line in enumerate(lines, 1) if line and line[0] != "#"}
    # A phrase can have a comma and a space. If most lines do, the file is a table or one long list.
    has_columns = 2 * sum("," in word for word in words) > len(words)
    separator = re.compile("[,;\t]" if has_columns else r",(?!\s)|[;\t]")
    for word, number in words.items():
        if len(word) > 80 or "\0" in word or separator.search(word.strip(",;")):
            raise ValueError(f"must have one word on each line: see line {number} of {str(path)!r}")
    if not words:
        raise ValueError(f"has no words: {str(path)!r}")
    return frozenset(words)


def read_service_account(path: Path) -> ServiceAccount:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    if not (find_spec("google") and find_spec("google.auth")):
        raise ValueError('needs the push extra: pip install ".[push]"')
    try:
        account = msgspec.json.decode(read_text(path), type=ServiceAccount)
    except msgspec.DecodeError as error:
        raise ValueError(f"is not a service account's key file: {error}") from None
    try:
        key = load_pem_private_key(account.private_key.encode(), None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise ValueError("has a private_key that is not an RSA key in PEM format")
    return account
