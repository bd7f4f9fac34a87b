"""A password or a token in a URL reaches no build, stored file, log or message."""

import base64
import http.client
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from arena.entrants.install.index_proxy import IndexProxies
from arena.safe_text import without_credentials
from tests.entrants.install.test_builds import project
from tests.organiser import BRIEF, bot_source
from tests.season import Season

TOKEN = "s3cr3tT0k3n"


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        login = base64.b64decode(self.headers.get("Authorization", "Basic ").split(" ")[1]).decode()
        if TOKEN in login + self.path:
            return super().send_head()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="test"')
        return self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(organiser):
    """Serves the folder `served` to whoever has the token. Returns its host and port."""
    (served := organiser.folder / "served").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{running.server_port}"
        running.shutdown()


def files_with_the_token(organiser):
    stored = [path for name in ("results", "cache", "feedback") for path in (organiser.folder / name).rglob("*")]
    assert stored
    return [path for path in stored if path.is_file() and TOKEN.encode() in path.read_bytes()]


def run(organiser, *arguments, status=0):
    ran = organiser.arena(*arguments, status=status)
    assert TOKEN not in "".join((ran.stdout + ran.stderr).split())
    return ran


def serve_a_repository(organiser, folder):
    Season(organiser).commit(folder, {})
    for words in (
        ["clone", "-q", "--bare", folder, "served/bot.git"],
        ["-C", "served/bot.git", "update-server-info"],
    ):
        subprocess.run(["git", *words], cwd=organiser.folder, check=True)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (f"git+https://{TOKEN}@host.invalid/a.git@main", "git+https://host.invalid/a.git@main"),
        (f"https://me:{TOKEN}@host.invalid/simple", "https://host.invalid/simple"),
        (f"https://me:a/{TOKEN}@host.invalid/simple", "https://host.invalid/simple"),
        (f"git+ssh://git:{TOKEN}@host.invalid/a.git", "git+ssh://git@host.invalid/a.git"),
        (
            f"https://host.invalid/a.whl?private_token={TOKEN}&b=1",
            "https://host.invalid/a.whl?private_token=****&b=1",
        ),
        ("git+https://host.invalid:8443/a.git@main", "git+https://host.invalid:8443/a.git@main"),
    ],
)
def test_only_the_secret_is_removed_from_a_url(url, shown):
    assert without_credentials(f"fetching {url} failed") == f"fetching {shown} failed"


@pytest.mark.parametrize("form", ["round-robin", "season"])
@pytest.mark.parametrize("login", [f"me:{TOKEN}", f"{TOKEN}:"])
def test_a_token_in_a_git_url_is_stored_and_shown_nowhere(organiser, server, form, login):
    organiser.files({"heron/bot.py": bot_source()})
    serve_a_repository(organiser, "heron")
    keys = {"format": form, "options": BRIEF, **({"max_games": 4} if form == "season" else {})}
    url = f"git+http://{login}@{server}/bot.git@main"
    for _ in range(2):
        run(organiser, "run", organiser.league(bots=["random", url], **keys))
    assert any("bot" in game["seats"] for game in organiser.export())
    run(organiser, "submissions")
    run(organiser, "feedback", "--out", "feedback")
    run(organiser, "versus", url, "random", "--deals", 1, "--no-luck")
    run(organiser, "check", url.replace("bot.git", "absent.git"), status=1)
    assert files_with_the_token(organiser) == []


@pytest.mark.installs
def test_a_token_in_the_url_of_a_package_is_stored_nowhere(organiser, server):
    wheel = organiser.wheel("tea", "1", {"tea.py": bot_source()}, {"tea": "tea:Test"})
    shutil.move(wheel, organiser.folder / "served")
    urls = [f"http://me:{TOKEN}@{server}/{wheel.name}", f"http://{server}/{wheel.name}?token={TOKEN}"]
    bots = [{"name": str(number), "install": f"tea @ {url}"} for number, url in enumerate(urls)]
    run(organiser, "run", organiser.league(bots=bots, options=BRIEF))
    assert files_with_the_token(organiser) == []


LOOK_FOR_IT = f"""
    import glob
    places = [repr(os.environ).encode()]
    patterns = ("/proc/*/environ", "/proc/*/cmdline", "../../**")
    for path in [path for pattern in patterns for path in glob.glob(pattern, recursive=True)]:
        try:
            places.append(open(path, "rb").read(1 << 20) if "/dev/" not in os.path.realpath(path) else b"")
        except OSError:
            pass
    assert not any({TOKEN[::-1].encode()!r}[::-1] in place for place in places), "saw the password"
    import kettle"""


@pytest.mark.installs
@pytest.mark.parametrize("given_in", ["pip.conf", "uv.toml", "UV_DEFAULT_INDEX"])
def test_a_source_build_uses_an_index_and_never_sees_its_password(organiser, server, given_in):
    for name in ("tea", "kettle"):
        (organiser.folder / "served/simple" / name).mkdir(parents=True)
    project(organiser, first=LOOK_FOR_IT, requires=["kettle"])
    shutil.make_archive(organiser.folder / "served/simple/tea/tea-1", "gztar", organiser.folder, "tea")
    shutil.move(organiser.wheel("kettle", "1", {"kettle.py": ""}), organiser.folder / "served/simple/kettle")
    index = f"http://me:{TOKEN}@{server}/simple"
    organiser.files({"pip.conf": "[global]\n" + (f"index-url = {index}" if given_in == "pip.conf" else "")})
    organiser.files({"uv.toml": f'index-url = "{index}"' if given_in == "uv.toml" else ""})
    organiser.env = {name: value for name, value in organiser.env.items() if not name.startswith(("PIP_", "UV_"))}
    organiser.env["PIP_CONFIG_FILE"] = str(organiser.folder / "pip.conf")
    organiser.env["UV_CONFIG_FILE"] = str(organiser.folder / "uv.toml")
    if given_in == "UV_DEFAULT_INDEX":
        organiser.env[given_in] = index
    run(organiser, "run", organiser.league(bots=["random", {"install": "tea==1"}], options=BRIEF))
    run(organiser, "run", organiser.league("failing", bots=["random", {"install": "tea==2"}]), status=2)
    assert files_with_the_token(organiser) == []


def test_the_proxy_lends_the_password_only_for_the_index_and_its_links(organiser, server):
    page = '<a href="../../files/tea.whl#sha256=0">tea</a>'
    organiser.files({"served/simple/tea/index.html": page, "served/files/tea.whl": "", "served/rival.git": ""})
    with IndexProxies({}) as proxies:
        proxy = urlsplit(proxies.hide_passwords(f"http://me:{TOKEN}@{server}/simple"))

        def status(path):
            login = base64.b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
            connection = http.client.HTTPConnection(proxy.hostname, proxy.port)
            connection.request("GET", path, headers={"Authorization": f"Basic {login}"})
            with connection.getresponse() as response:
                response.read()
                return response.status

        paths = ["/simple/tea/", "/files/tea.whl", "/rival.git", "/simple/%2e%2e/rival.git"]
        assert list(map(status, paths)) == [200, 200, 403, 403]


@pytest.mark.installs
def test_an_expired_password_is_the_machines_failure(organiser, server):
    season = Season(organiser, bots=["random", "greedy"])
    project(organiser, requires=["kettle"])
    (organiser.folder / "tea").rename(season.inbox / "tea")
    organiser.env = {name: value for name, value in organiser.env.items() if not name.startswith(("PIP_", "UV_"))}
    organiser.env |= {"PIP_CONFIG_FILE": "/dev/null", "UV_DEFAULT_INDEX": f"http://me:expired@{server}/simple"}
    assert "Renew the password" in season.night(status=1)
