"""Copying a submission into one folder."""

import os

from arena.league.intake.collecting import collect_upload


def test_a_program_whose_name_is_not_valid_text_is_collected(tmp_path):
    program = tmp_path / os.fsdecode(b"heron.\xff")
    program.write_text("#!/bin/sh\n")
    (work := tmp_path / "work").mkdir()
    assert "command" in (collect_upload(program, work).folder / "bot.toml").read_text()
