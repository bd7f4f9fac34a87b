"""Makes text from users and bots safe to print: escapes terminal control codes, and removes credentials."""

import re
import unicodedata

# Control codes, line separators, lone surrogates, and the marks that reverse the direction of text.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: object) -> str:
    """Return the text as one line, with control codes escaped."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def normalize_name(name: str) -> str:
    """Return a name from a path or a command line as valid Unicode in NFC form."""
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
