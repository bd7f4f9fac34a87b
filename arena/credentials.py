"""Removes passwords and tokens from URLs, before they reach a file, a log or a message."""

import re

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
