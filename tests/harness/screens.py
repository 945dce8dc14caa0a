"""The language and size at which the site is tried, such as SCREEN=es-320."""

import json
import os
import re
import subprocess
from functools import cache

from tests.harness.processes import ROOT

DESKTOP, PHONE, NARROW, SIDEWAYS = (1280, 800), (375, 553), (320, 568), (740, 340)
TALL = (390, 760)
STILL = {"reduced_motion": "reduce"}
LANGUAGE, _, _WIDTH = os.environ.get("SCREEN", "en-1280").partition("-")
SIZE = {"1280": DESKTOP, "320": NARROW}[_WIDTH]


@cache
def _catalogue(language):
    words = {}
    for part in ("table", "page"):
        source = (ROOT / f"service/ginrummy/web/{part}/words.{language}.js").read_text()
        program = (
            source.replace("export default", "const all =") + "console.log(JSON.stringify(all))"
        )
        words |= json.loads(subprocess.check_output("node", input=program, text=True))
    forms = {key: each if isinstance(each, list) else [each] for key, each in words.items()}
    return {(key, n): form for key, each in forms.items() for n, form in enumerate(each)}


def wordings(english):
    """Each way in which the site says this English message in the language being tried."""
    if LANGUAGE == "en":
        return [english]
    own = _catalogue(LANGUAGE)
    return sorted({own[key] for key, text in _catalogue("en").items() if text == english})


def say(english, **values):
    [text] = wordings(english)
    return text.format(**values)


def pattern(english, **values):
    """A message as a regular expression. A value is one too, and any text if it is not given."""
    [text] = wordings(english)
    parts = re.split(r"\{(\w+)\}", text)
    return re.compile(
        "".join(values.get(p, ".+") if n % 2 else re.escape(p) for n, p in enumerate(parts))
    )


def named(english):
    """A control's whole name. One that is no message, such as a player's, stays as it is."""
    return re.compile(f"^({'|'.join(map(re.escape, wordings(english) or [english]))})$")
