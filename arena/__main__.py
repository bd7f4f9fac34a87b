import os
import sys

# `python -m` imports from the working folder first, where an entrant may be named `random.py`.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]

from arena.cli import main

main()
