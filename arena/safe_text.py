"""Keeps text from users and bots from being obeyed by a terminal."""

import re
import unicodedata

# Control codes, line separators, lone surrogates, and the marks that reverse the direction of text.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: object) -> str:
    """One line, with anything that a terminal would obey written out instead."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def as_text(name: str) -> str:
    """A name from a path or a command line may hold bytes that are no text, and has two ways to spell Korean."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def clean_lines(text: str) -> str:
    return "\n".join(clean(line.expandtabs()) for line in text.replace("\r\n", "\n").split("\n"))


# A web URL's user name is removed too, since many servers take a token in its place.
WEB_LOGIN = re.compile(r"(?P<scheme>https?://)(?P<login>[^/\s]+|[^/:@\s\[]+:(?!\d+/)[^@\s]*)@", re.IGNORECASE)
OTHER_PASSWORD = re.compile(r"(://[^/:@\s]*):[^/\s]*@")
QUERY_TOKEN = re.compile(
    r"([?&][\w-]{0,40}(?:token|key|secret|password|sig|signature|auth|credential)=)[^&#\s'\"`)]+", re.IGNORECASE
)


def without_credentials(text: str) -> str:
    text = WEB_LOGIN.sub(r"\g<scheme>", text)
    text = OTHER_PASSWORD.sub(r"\1@", text)
    return QUERY_TOKEN.sub(r"\1****", text)
