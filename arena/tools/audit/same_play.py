"""Finds bots that play alike, from their answers to the same positions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.engine.setup import Setup
from arena.store.outcomes import Array
from arena.store.records import GameRecord
from arena.workers.units import NO_ANSWER, Questions

GAMES_ASKED = 20
QUESTIONS_PER_GAME = 12
MIN_TELLING = 20
MIN_AGREEMENT = 0.99  # Among 30 simple bots, two can agree 98% of the time in one game by chance.
MIN_AGREEMENT_IN_TWO_GAMES = 0.9
MIN_IDENTICAL = 40


class Likeness(NamedTuple):
    bots: tuple[str, str]
    positions: int
    agreed: int
    telling: int
    """The positions in which at least one of the two chose a move that most other bots did not."""
    agreed_in_telling: int

    @property
    def agreement(self) -> float:
        return self.agreed_in_telling / self.telling if self.telling else 1.0

    def reaches(self, agreement: float) -> bool:
        """If most bots are copies of one, few positions are telling. Identical answers then still count."""
        is_identical = self.agreed == self.positions >= MIN_IDENTICAL
        return is_identical or (self.telling >= MIN_TELLING and self.agreement >= agreement)


def choose_questions(setup: Setup, games: Sequence[GameRecord]) -> list[Questions]:
    """Take the seats by turns, and spread the questions over each game."""
    chosen = []
    for number, game in enumerate(games):
        seat, state, own = number % setup.players, setup.start(game.seed), []
        for decision, code in enumerate(game.codes):
            if state.seat == seat:
                own.append(decision)
            state.play(setup.moves_by_code[code])
        if own:
            spread = np.linspace(0, len(own) - 1, min(len(own), QUESTIONS_PER_GAME)).astype(int)
            chosen.append(Questions(game.seed, game.codes, seat, tuple(own[index] for index in spread)))
    return chosen


def compare_answers(answers: Mapping[str, Sequence[int]]) -> Iterator[Likeness]:
    """Compare every pair of bots."""
    names, table = list(answers), np.array(list(answers.values()))
    has_answer = table != NO_ANSWER
    others = has_answer.sum(axis=0) - 2
    alike: Array = np.array([(table == row).sum(axis=0) - 1 for row in table])
    for one, bot in enumerate(names[:-1]):
        later = slice(one + 1, None)
        asked = has_answer[one] & has_answer[later]
        agreed = asked & (table[one] == table[later])
        telling = asked & (2 * (np.minimum(alike[one], alike[later]) - agreed) < others)
        counts = np.array([asked, agreed, telling, agreed & telling]).sum(axis=2).T.tolist()
        yield from (Likeness((bot, other), *row) for other, row in zip(names[later], counts, strict=True))


def suspicious_pairs(by_game: Mapping[str, Sequence[Likeness]]) -> dict[str, list[Likeness]]:
    """Return the pairs that are nearly identical in one game, or close in two."""
    close = {
        game: [pair for pair in pairs if pair.reaches(MIN_AGREEMENT_IN_TWO_GAMES)]
        for game, pairs in by_game.items()
    }
    games_of = Counter(pair.bots for pairs in close.values() for pair in pairs)
    return {
        game: [pair for pair in pairs if games_of[pair.bots] > 1 or pair.reaches(MIN_AGREEMENT)]
        for game, pairs in close.items()
    }


def groups_of(pairs: Sequence[Likeness]) -> list[list[str]]:
    """Join the pairs that share a bot."""
    groups: list[set[str]] = []
    for pair in pairs:
        touching = [group for group in groups if group.intersection(pair.bots)]
        groups = [*(group for group in groups if group not in touching), set(pair.bots).union(*touching)]
    return sorted(map(sorted, groups))
