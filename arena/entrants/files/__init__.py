"""Reads, unpacks, copies and hashes the files of a bot. Nothing here runs a bot's code."""
