"""Asks the format what comes next, and refuses what cannot be played."""

from arena.config.tournament_file import Tournament
from arena.errors import ArenaError
from arena.formats.format import Results
from arena.plugins import blame
from arena.store.stages import Stage

MOST_EMPTY_ROUNDS = 500


def too_few(tournament: Tournament) -> str:
    """A reason for stopping, or nothing."""
    return "too few bots are left for a table" * (len(tournament.plan.bots) < tournament.plan.players)


def next_stage(tournament: Tournament, results: Results) -> Stage | str:
    """At the end, the reason for stopping, which is empty where there is only one."""
    stage = too_few(tournament) or tournament.format.next_stage(tournament.plan, results)
    if stage is None or isinstance(stage, str):
        return stage or ""
    if problem := _problem(stage, tournament.plan.players, results):
        raise ArenaError(f"the format {tournament.format.name} {problem}. {blame.WAY_OUT}")
    return stage


def _problem(stage: object, players: int, results: Results) -> str:
    if not isinstance(stage, Stage):
        return "gave no stage: next_stage must return plan.next_round(...), or None"
    for table in stage.tables:
        if len(table.bots) != players or len(set(table.bots)) != players:
            return f"seated {', '.join(table.bots)} at a table for {players} different bots"
    if not stage.tables and results.rounds > results.games_played + MOST_EMPTY_ROUNDS:
        return "gives round after round with no game in it"
    seated = [bot for meeting in stage.meetings for bot in meeting]
    if strangers := set(seated) - set(results.field):
        return f"seated {min(strangers)}, which is no entrant"
    if len(set(seated)) < len(seated):
        return "gave a bot two meetings in one round"
    return ""
