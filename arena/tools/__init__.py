"""The work behind versus, check, debug, tune, balance, feedback and dry runs. Nothing here prints."""
