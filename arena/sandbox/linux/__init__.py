"""The Linux sandbox: Landlock, seccomp and the system calls that they need."""
