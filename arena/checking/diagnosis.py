"""What a fault's words come down to: their cause, and any guard that was in the way."""

import os
import re
import sysconfig

from arena.entrants.entrant import Entrant
from arena.entrants.kinds.loose_file import LooseFile
from arena.entrants.kinds.package import Package
from arena.plugins.loading import MACHINERY
from arena.store.records import Fault

STACK_FRAME = re.compile(r"\s|at |Traceback |Node\.js v|Require stack|- /|[\^{}]|\.\.\.|\[\.\.\. cut|note: |$")
NAMES_AN_ERROR = re.compile(
    r"^(Caused by: )?[\w.$]*(Error|Exception)\b|^Exception in thread|\berror\b|panicked", re.IGNORECASE
)
DENIED = re.compile(r"PermissionError|Permission denied|EACCES|AccessDeniedException|Operation not permitted|EPERM")
NETWORK = re.compile(
    r"socket\.py|SocketException|UnknownHostException|name resolution|getaddrinfo|EAI_AGAIN|(connect|listen) EPERM"
)
WRITING = re.compile(
    r"""open\(.*["'][wax]\+?b?["']|write|Writer|OutputStream|mkdir|makedirs|\bsave|\bdump|FileHandler"""
)
NO_MODULE = re.compile(
    r"ModuleNotFoundError|Cannot find module|Can't locate|ClassNotFoundException|NoClassDefFoundError"
)
NO_FILE = re.compile(r"FileNotFound|No such file or directory|ENOENT|NoSuchFileException")
NO_VARIABLE = re.compile(r"environ.*KeyError", re.DOTALL)
WINDOWS_LINES = re.compile(r"\\r['’]: No such file|cannot be run: No such file|use -\[v\]S to pass options")
SILENT_EXIT = re.compile(r"exited with status [1-9]\d*")
STACK_DUMP = "Stack (most recent call first):"
DUMPED_FRAME = re.compile(r'^ *File "(?P<file>.*)", line (?P<line>\d+) in (?P<function>.*)', re.MULTILINE)

GRANT = '--read PATH grants it another, and so does read = "PATH" in a league.'
OWN_FOLDER = "A bot that is entered as a folder reads all that is in it."


def cause(words: str) -> str:
    """One line. Python and Java tell the deepest cause last, and the others their only one."""
    first, *rest = words.strip().splitlines() or [""]
    lines = [line for line in [first, *rest] if not STACK_FRAME.match(line)]
    output = [line for line in lines if not line.endswith("Its last output:")]
    errors = [line for line in output if NAMES_AN_ERROR.search(line)]
    is_chained = "Traceback " in words or "Caused by: " in words
    return ((errors[-1:] if is_chained else errors[:1]) or output[-1:] or [first])[0].strip()[:300]


def cause_of(fault: Fault) -> str:
    """One line. For a timeout it has the limit, and where the bot was."""
    if not fault.ran_out_of_time:
        return cause(fault.told)
    frames = list(DUMPED_FRAME.finditer(fault.output.rpartition(STACK_DUMP)[2]))
    libraries = (*MACHINERY, sysconfig.get_path("stdlib"), "<")
    for frame in [frame for frame in frames if not frame["file"].startswith(libraries)] or frames:
        return f"{fault.detail}, in {frame['function']} ({os.path.basename(frame['file'])}, line {frame['line']})"
    return fault.detail


def guard(words: str, kind: str = "") -> str:
    """Names the guard and its grant; empty if none seems to be the cause."""
    if WINDOWS_LINES.search(words):
        return "Its #! line names a missing program, or has Windows line endings. Save it with LF endings."
    if NETWORK.search(words):
        return "Guard: a bot has no network. A league grants it with network = true."
    if DENIED.search(words) and ("/dev/shm" in words or "SemLock" in words):
        return "Guard: a bot shares no memory by name. No grant lifts that: use threads or pipes."
    if DENIED.search(words) and WRITING.search(words):
        return (
            "Guard: a bot writes only its working folder. No grant lifts that: use a new name there, or tempfile."
        )
    if re.search("Operation not permitted|EPERM", words):
        return 'Guard: a bot keeps to its own processes and core. Only confinement = "off" lifts that.'
    if DENIED.search(words) or NO_FILE.search(words):
        return f"Guard: a bot reads only its own files. {GRANT} {OWN_FOLDER}"
    if NO_MODULE.search(words):
        return (
            "Guard: a bot imports only its own files, and what is installed beside arena or, for a package, "
            f"listed under `dependencies`. {GRANT} {OWN_FOLDER}"
        )
    if NO_VARIABLE.search(words):
        return 'Guard: a bot sees none of your variables. A league grants one with env = "NAME".'
    if kind == "out-of-memory" or re.search("MemoryError|OutOfMemory|insufficient memory|of memory", words):
        return "Guard: a bot's memory is limited. --memory-mb raises that, and so does memory_mb in a league."
    if SILENT_EXIT.fullmatch(words.strip()):
        return f"It printed no reason. If it runs in a shell, it may need a file that is not its own. {GRANT}"
    return ""


def slip(entrant: Entrant, words: str) -> str:
    """A usual mistake with this kind of bot, which only looks like a guard; empty if none fits."""
    if isinstance(entrant, Package) and NO_MODULE.search(words):
        return (
            "List a library under `dependencies` in pyproject.toml. Import a module of your own through its "
            "package: `from . import NAME`."
        )
    if isinstance(entrant, Package) and NO_FILE.search(words):
        return 'A package finds a file beside its module with `Path(__file__).with_name("NAME")`.'
    if isinstance(entrant, LooseFile) and "cannot read stdin" in words:
        return "A .py file is imported as a Bot. If it speaks JSON lines, give it a #! line and a name without .py."
    if isinstance(entrant, LooseFile) and NO_MODULE.search(words):
        folder = entrant.start_folder()
        if os.path.exists(os.path.join(folder, "__init__.py")):
            return "This file is part of a package. Give the folder that holds its pyproject.toml."
        if os.path.exists(os.path.join(folder, "requirements.txt")):
            return (
                "Its requirements.txt is not installed. Install that beside arena, or make a package with "
                "`arena new`, and list the libraries under `dependencies`."
            )
    return ""
