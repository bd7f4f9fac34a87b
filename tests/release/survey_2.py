"""A program written against the release of results format 2. It uses what the docs added after survey_1.py.

It prints what it found, and the answers are pinned, so never change what it asks. It runs in the folder that
scripts/pin_release.py makes. That folder also installs this file as a plugin, with a game, a format and a bot.
"""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from random import Random

import arena
from arena import (
    Board,
    Bot,
    Column,
    Event,
    Format,
    Game,
    Keys,
    Move,
    Plan,
    Results,
    Row,
    Stage,
    State,
    Tile,
    hookimpl,
)
from arena.games import four_armies as armies
from arena.games import reinforcements as kingdoms

found = {}


@dataclass(frozen=True)
class Take(Move):
    count: int

    def __str__(self):
        return f"take {self.count}"


@dataclass(frozen=True)
class Heap:
    left: int
    hand: tuple[int, ...]


class HeapState(State):
    def start(self):
        self.left = self.options["size"] + self.luck.die() + self.luck.below(3, stream=1)
        self.secrets, self.last = self.luck.shuffled(list(range(self.players))), 0

    def moves(self):
        return [Take(count) for count in (1, 2, 3) if count <= self.left]

    def apply(self, move):
        self.announce(Event("take", self.seat, f"@{self.seat} takes {move.count}."), Event("take", self.seat, "?"))
        self.left, self.last, self.seat = self.left - move.count, self.seat, (self.seat + 1) % self.players

    def scores(self):
        return [(seat == self.last) == (self.options["last"] == "wins") for seat in range(self.players)]

    def seen_by(self, seat):
        return Heap(self.left, (self.secrets[seat],))

    def fill_in(self, seat, table):
        others = self.luck.shuffled([card for card in range(self.players) if card not in table.hand])
        self.left, self.last, self.secrets = table.left, 0, [*others[:seat], *table.hand, *others[seat:]]

    def shuffle_unseen(self):
        pass

    @property
    def figures(self):
        return {"left": self.left}


class HeapGame(Game):
    """Take up to three."""

    id, title, state, players, rules_version = "heap", "Heap", HeapState, (2, 3), 2
    moves = (Take(1), Take(2), Take(3))
    options = {"size": 9, "last": ("wins", "loses")}  # noqa: RUF012
    chapters, highlights, shared_ending, streams = ("take",), ("take",), "shared", 2

    def board(self, view):
        tile = Tile(
            face="1", colour="red", badge="2", badge_colour="blue", hidden=False, rank="A", suit="H", faded=True
        )
        row = Row(label="heap", cards=[tile], text=str(view.left), badge_label="size")
        return Board(seats=[[row]] * view.players, caption="the heap")

    def write_position(self, state):
        return {"left": state.left}

    def read_position(self, state, given):
        state.left, state.last, state.secrets = given.whole("left", 1, 99, default=5), 0, list(range(state.players))

    def evaluate(self, states):
        return [[1 / state.players] * state.players for state in states]

    def encode(self, view):
        return [view.left / 100]


class Pairs(Format):
    name, keys, deals, is_seeded, takes_newcomers = "pairs", ("turns", "pace", "style"), 2, True, False
    is_open_ended, way_to_more_games = False, "Raise turns"
    columns = (Column(name="total", heading="total", meaning="all its scores"),)

    def read_keys(self, given: Keys, plan: Plan):
        if plan.players != 2:
            given.refuse("players", "it is for two seats.")
        return {
            "turns": given.whole("turns", 1, 9, default=2),
            "pace": given.positive("pace", 9, default=1.5),
            "style": given.choice("style", ("calm", "bold"), default="calm"),
        }

    def next_stage(self, plan: Plan, results: Results) -> Stage | str:
        found["plan"] = [list(plan.bots), list(plan.games), plan.players, plan.deals, dict(plan.keys)]
        found[f"results after {results.rounds}"] = {
            "field": {bot: list(results.field[bot]) for bot in results.bots},
            "games": results.games_played,
            "scores": [dict(meeting) for meeting in results.scores],
            "rated": {bot: len(rating) for bot, rating in results.ratings.items()},
        }
        if results.rounds == plan.keys["turns"]:
            return "it had its turns"
        return plan.next_round(results, [results.bots[:2], results.bots[2:]])

    def planned_games(self, plan, results):
        return plan.keys["turns"] * plan.deals * 2

    def refused_changes(self, before, now, results):
        yield from ()

    def standings(self, plan, results):
        return {bot: {"total": sum(meeting.get(bot, 0) for meeting in results.scores)} for bot in results.bots}

    def order(self, plan, results):
        return sorted(results.bots)

    def hours(self, plan):
        return None

    def can_play(self, plan, bots):
        return len(bots) >= 2

    def most_tables(self, plan):
        return plan.keys["turns"]


class Last:
    def choose(self, view):
        return view.legal_moves[-1]


@hookimpl
def arena_game():
    return HeapGame


@hookimpl
def arena_format():
    return Pairs


@hookimpl
def arena_new_bot(rng, settings, limits):
    return Last()


@hookimpl
def arena_games():
    return "*"


def survey_bot():
    from arena_bots.champion import Champion

    class Careful(Bot):
        def choose(self, view):
            self.note("by place", place=self.settings["place"])
            assert 0 < self.time_left() <= self.limits.move_seconds
            return view.legal_moves[self.settings["place"]]

    limits = arena.Limits(move_seconds=2, start_seconds=30, memory_mb=512, game_seconds=60)
    bot, view = (
        Careful.by_hand(settings={"place": -1}, seed=1, limits=limits),
        arena.new_game("four-armies", seed=1).view(0),
    )
    found["by_hand"] = [
        str(bot.choose(view)),
        bot.rng.random(),
        bot.limits.game_seconds,
        arena.Limits().game_seconds,
    ]
    champion = Champion.by_hand({"effort": 20}, seed=1)
    champion.start(view)
    found["champion"] = champion.choose(view) in view.legal_moves
    match = arena.versus(
        bot,
        "random",
        game="four-armies",
        deals=2,
        players=2,
        options={"max_rounds": 5},
        seed=4,
        margin=0.1,
        luck=False,
        limits=limits,
        read=[],
        workers=1,
        save="match",
        results="surveyed",
    )
    assert isinstance(match, arena.MatchResult)
    fields = "a b verdict score low high games wins draws losses by_game faults margin"
    fields += " false_alarm_rate miss_rate adjusted"
    found["versus"] = {name: getattr(match, name) for name in fields.split()}


def survey_views():
    options = {"hands": "deck", "defence": "blind", "revive": "optional", "powers": "off"}
    state, rng = arena.new_game("four-armies", players=3, seed=2, **options), Random(2)
    for _ in range(40):
        state.play(rng.choice(state.legal_moves))
    view = pickle.loads(pickle.dumps(state)).view(state.to_move)
    decks = [
        [deck.size, *(list(map(str, cards)) for cards in (deck.used, deck.known_cards))] for deck in view.decks
    ]
    found["decks"] = [isinstance(view.decks[0], armies.Deck), decks, [view.full_health(card) for card in view.hand]]
    found["events_since"] = list(map(str, view.events_since(len(view.history) - 3)))
    found["Pass"] = str(armies.Pass())
    view = arena.new_game("reinforcements", seed=2, deck={"7": 3, "mage": 0}).view(0)
    found["deck"] = [view.options["deck"]["7"], view.options["deck"][kingdoms.Face.MAGE]]
    samples = view.sample_states(Random(1), 3)
    chances = arena.winning_chances(samples)  # A later evaluation may give other values.
    found["samples"] = [[str(card) for card in sample.view(1).hand] for sample in samples]
    found["winning_chances"] = [chances.shape, chances.sum(axis=1).round(3).tolist()]


def survey_positions():
    armies_position = {
        "game": "four-armies",
        "phase": "attack",
        "round": 3,
        "armies": [
            {"suit": "hearts", "hand": "JH 2H", "health": {"KH": 4}},
            {"suit": "clubs", "hand": ["3C", "4C"]},
        ],
    }
    stacks = [
        {"hand": ["red-7", "blue-1"], "stacks": [["blue-2"]]},
        {"stacks": [["green-1", "green-2", "green-3"]]},
    ]
    for position in (armies_position, {"game": "reinforcements", "kingdoms": stacks}, {"game": "heap", "left": 7}):
        state = arena.load_position(position, seed=1)
        found[f"position of {position['game']}"] = [arena.dump_position(state), list(map(str, state.legal_moves))]


def survey_training():
    import arena.training

    table = arena.training.env(
        "reinforcements", players=2, render_mode="ansi", opponents={1: "greedy"}, max_turns=9
    )
    table.reset(seed=1)
    table, steps = pickle.loads(pickle.dumps(table)), []
    for agent in table.agent_iter():
        seen, reward, over, _, _ = table.last()
        steps.append([agent, table.view(agent).turn, float(reward)])
        table.step(None if over else int(seen["action_mask"].argmax()))
    found["training"] = [steps, isinstance(table.render(), str)]


def survey_leagues():
    import cardbot_survey

    keys = (
        'format = "pairs"\ngames = "heap"\nseed = 3\nbots = ["last", "random", { name = "idle", bot = "random" }]'
    )
    Path("pairs.toml").write_text(f'{keys}\nstyle = "bold"\n[options.heap]\nlast = "loses"')
    league = arena.run("pairs.toml", results="surveyed", name="paired", workers=1, fresh=True)
    assert isinstance(league, arena.League)
    found["run"] = [league.name, league.folder.name, league.standings, list(league.games(events=True))]
    found["format"] = cardbot_survey.found
    season = arena.open_league("season", results="finished")
    found["open_league"] = [season.standings, next(season.games())]
    found["stored_view"] = list(
        map(str, arena.stored_view("paired", game=1, decision=1, results="surveyed").history)
    )
    try:
        arena.open_league("nothing", results="finished")
    except arena.ArenaError as error:
        found["bad input is a ValueError"] = isinstance(error, ValueError)


def survey_test_classes():
    import arena.testing

    found["GameContract"] = {name: True for name in dir(arena.testing.GameContract) if name.startswith("test_")}
    found["names"] = dict.fromkeys(arena.__all__, True)


if __name__ == "__main__":
    survey_bot()
    survey_views()
    survey_positions()
    survey_training()
    survey_leagues()
    survey_test_classes()
    print(json.dumps(found, indent=0))
