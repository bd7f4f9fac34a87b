"""Lets a build download from an index that needs a password, without giving it the password.

The build is sent to a server on this machine, which adds the password and passes each request on. That server has a
one-time password of its own, and stops when the build ends.
"""

import base64
import re
import secrets
import shutil
import ssl
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from http import HTTPStatus
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib import request
from urllib.parse import unquote, urljoin, urlsplit

from arena.safe_text import without_credentials

URL_WITH_LOGIN = re.compile(
    r"""(?<!git\+)(?P<scheme>https?://)(?P<login>[^/\s"']+)@(?P<host>[^/\s"',]+)(?=(?P<path>[^\s"',?#]*))"""
)
LINK = re.compile(r"""(?:href=|"url":\s*)["']([^"']+)""")
REQUEST_HEADERS = ("Accept", "Range", "User-Agent")
RESPONSE_HEADERS = ("Content-Type", "Content-Range", "Accept-Ranges")
SECONDS_TO_ANSWER = 120


def _authorization(login: str) -> str:
    user, _, password = login.partition(":")
    return "Basic " + base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()


def _opener(origin: str, variables: Mapping[str, str]) -> request.OpenerDirector:
    """Return a URL opener with uv's settings for certificates and proxies. It follows no redirects."""
    context = ssl.create_default_context(cafile=variables.get("SSL_CERT_FILE"))
    if certificate := variables.get("SSL_CLIENT_CERT"):
        context.load_cert_chain(certificate)
    address = urlsplit(origin)
    if {origin, address.netloc, address.hostname} & set(variables.get("UV_INSECURE_HOST", "").split()):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    outer = request.getproxies()
    if proxy := variables.get("ALL_PROXY"):
        outer.setdefault(address.scheme, proxy)
    opener = request.OpenerDirector()
    for handler in (request.ProxyHandler(outer), request.HTTPHandler(), request.HTTPSHandler(context=context)):
        opener.add_handler(handler)
    return opener


class _IndexProxy(ThreadingHTTPServer):
    def __init__(self, origin: str, login: str, variables: Mapping[str, str]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        own_login = f"arena:{secrets.token_hex(16)}"
        self.origin, self.opener = origin, _opener(origin, variables)
        self.authorization, self.own_authorization = _authorization(login), _authorization(own_login)
        self.url = f"http://{own_login}@127.0.0.1:{self.server_port}"
        self.roots: set[str] = set()
        self.links: set[str] = set()

    def may_fetch(self, target: str) -> bool:
        """Allow only the index's own paths and its links. The same password may open repositories on that host."""
        path = unquote(target.partition("?")[0])
        is_inside = any(f"{path}/".startswith(f"{root}/") for root in self.roots)
        return (is_inside or path.removesuffix(".metadata") in self.links) and ".." not in re.split(r"[/\\;]", path)

    def allow_links(self, page: str, links: Iterable[str]) -> None:
        self.links.update(unquote(urlsplit(urljoin(self.origin + page, link)).path) for link in links)

    def redirected(self, text: str) -> str:
        """Return the text with its links to the index pointing here."""
        return URL_WITH_LOGIN.sub(r"\g<scheme>\g<host>", text).replace(f"{self.origin}/", f"{self.url}/")

    def handle_error(self, *_: object) -> None:
        """Do nothing, because uv reports failed requests itself."""


class _Handler(BaseHTTPRequestHandler):
    server: _IndexProxy

    def do_GET(self) -> None:
        proxy = self.server
        if self.headers["Authorization"] != proxy.own_authorization or not self.path.startswith("/"):
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        if not proxy.may_fetch(self.path):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        headers = {name: self.headers[name] for name in REQUEST_HEADERS if name in self.headers}
        headers["Authorization"] = proxy.authorization
        asked = request.Request(proxy.origin + self.path, headers=headers, method=self.command)
        try:
            response = proxy.opener.open(asked, timeout=SECONDS_TO_ANSWER)
        except (OSError, HTTPException):
            self.send_error(HTTPStatus.BAD_GATEWAY)
            return
        with response, suppress(OSError):
            self.send_response(response.status)
            is_page = re.search("html|json", response.headers.get("Content-Type", ""))
            for name in (*RESPONSE_HEADERS, *(() if is_page else ["Content-Length"])):
                if name in response.headers:
                    self.send_header(name, response.headers[name])
            if "Location" in response.headers:
                proxy.allow_links(self.path, [response.headers["Location"]])
                self.send_header("Location", proxy.redirected(response.headers["Location"]))
            self.end_headers()
            if is_page:
                page = response.read().decode("latin-1")
                proxy.allow_links(self.path, LINK.findall(page.replace("\\/", "/")))
                self.wfile.write(proxy.redirected(page).encode("latin-1"))
            else:
                shutil.copyfileobj(response, self.wfile)

    do_HEAD = do_GET

    def log_message(self, *_: object) -> None:
        pass


class IndexProxies(ExitStack):
    """One proxy for each index that has a password. They stop at the end of the `with` block."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        super().__init__()
        self._variables = variables
        self._proxies: dict[str, _IndexProxy] = {}

    def hide_passwords(self, text: str) -> str:
        """Return the text with each URL that has a password pointing to a proxy."""
        return URL_WITH_LOGIN.sub(self._proxy_url, text)

    def _proxy_url(self, found: re.Match[str]) -> str:
        if found[0] not in self._proxies:
            server = found["scheme"] + found["host"]
            proxy = self._proxies[found[0]] = _IndexProxy(server, found["login"], self._variables)
            self.callback(proxy.server_close)
            threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
            self.callback(proxy.shutdown)
        self._proxies[found[0]].roots.add(unquote(found["path"]).rstrip("/"))
        return self._proxies[found[0]].url

    def restore_hosts(self, message: str) -> str:
        """Return a message from uv with the real index in place of each proxy."""
        message = without_credentials(message)
        for proxy in self._proxies.values():
            message = message.replace(without_credentials(proxy.url), proxy.origin)
        return message
