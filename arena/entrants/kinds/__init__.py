"""One module for each kind of entrant, such as a Python file, a program or a package."""
