"""An organiser's folder of submissions, and the entrants that fill it."""

import json
import shutil
import subprocess
import tarfile
import zipfile

from tests import runs
from tests.organiser import BRIEF, ROOT, bot_source

BROKEN = "def choose(:\n"
PROGRAM = (ROOT / "bots/any-language/pushy.pl").read_text()


def source(mark=""):
    return f"{bot_source()}# {mark}\n"


class Season:
    def __init__(self, organiser, **keys):
        self.organiser, self.inbox = organiser, organiser.folder / "inbox"
        self.inbox.mkdir(exist_ok=True)
        self.keys = {
            "format": "season",
            "submissions": "inbox",
            "bots": ["random"],
            "games": "four-armies",
            "options": {"four-armies": BRIEF["four-armies"]},
            "deals": 1,
            "max_games": 20,
        }
        self.change(**keys)

    def change(self, **keys):
        self.keys = {key: value for key, value in (self.keys | keys).items() if value is not None}
        self.file = runs.write(self.organiser.folder, "term", **self.keys)

    def submit(self, files):
        self.organiser.files({f"inbox/{name}": text for name, text in files.items()})

    def zip(self, name, files, date=(2020, 1, 1, 0, 0, 0)):
        with zipfile.ZipFile(self.inbox / name, "w") as archive:
            for file, text in files.items():
                archive.writestr(zipfile.ZipInfo(file, date), text)

    def tar(self, name, files):
        self.organiser.files({f"packing/{file}": text for file, text in files.items()})
        with tarfile.open(self.inbox / name, "w:gz") as archive:
            archive.add(self.organiser.folder / "packing", "project")
        shutil.rmtree(self.organiser.folder / "packing")

    def wheel(self, name, version, text):
        path = self.organiser.wheel(name, version, {f"{name}_bot.py": text}, {name: f"{name}_bot:Test"})
        return path.rename(self.inbox / path.name)

    def commit(self, repository, files):
        """Gives its URL."""
        self.organiser.files({f"{repository}/{file}": text for file, text in files.items()})
        git = ["git", "-C", self.organiser.folder / repository, "-c", "user.name=x", "-c", "user.email=x@localhost"]
        for words in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-q", "-m", "change"]):
            subprocess.run([*git, *words], check=True)
        return f"git+{(self.organiser.folder / repository).as_uri()}@main"

    def night(self, *more, status=0):
        """Gives the log."""
        return self.organiser.arena("run", "term.toml", *(more or ("--workers", 1)), status=status).stderr

    def receipts(self):
        return {row["bot"]: row for row in self.organiser.json("submissions", "term")}

    def playing(self):
        return {bot: row["version"] for bot, row in self.receipts().items() if row["state"] == "playing"}

    def overall(self, *more):
        return self.organiser.json("leaderboard", "term", "--game", "overall", *more)

    def games(self, *more):
        return list(map(json.loads, self.organiser.arena("export", "term", *more).stdout.splitlines()))
