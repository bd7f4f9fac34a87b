"""The commands, by who uses them: their arguments and help, and little else."""
