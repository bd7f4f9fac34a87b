"""Whatever a bot sends, at whichever step, the outcome is a move or its own fault: stored, exported and shown."""

import csv
import io
import json
import os
import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from arena.cli.commands import replay, show
from arena.referee import wire
from arena.store.records import FaultKind

ENTRANTS = 24
# At its step it writes the bytes. Then it either exits, or carries on as if nothing had happened.
COMMAND = r"""
my ($step, $hex, $exits) = @ARGV;
$| = 1;
while (<STDIN>) {
    if (/^\{"type": "$step"/) { print pack("H*", $hex); print STDERR pack("H*", $hex); exit if $exits }
    print /"legal_moves": \[("[^"]+")/ ? "{\"move\": $1}\n" : "{}\n";
}
"""
PYTHON = """
import os
from arena import Bot

def misbehave(step):
    if step == {step!r}:
        {action}
        {exits!r} and os._exit(0)

misbehave("hello")

class Test(Bot):
    def start(self, view): misbehave("start")
    def finish(self, view): misbehave("finish")
    def choose(self, view): return misbehave("choose") or view.legal_moves[0]
"""

AWKWARD = ["\ud83d", "\udcff", "\0", "\x1b[2J", "\r", "\n", "\u202e", "=1+1", "[/bold]", "{}", "%s", "'", " ", "😀"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(st.characters(), max_size=9), max_size=5).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
replies = values | st.fixed_dictionaries({"games": values | st.lists(texts), "move": values | texts})
json_lines = replies.map(lambda reply: json.dumps(reply).encode() + b"\n")


@st.composite
def frames(draw, step):
    """A reply of the private protocol, with the sequence number that is due."""
    sequence = {"hello": 2, "start": 3, "choose": 4, "finish": draw(st.integers(4, 9))}[step]
    kind = draw(st.sampled_from([*FaultKind, "other"]))
    body = f"{kind}\n{draw(texts)}".encode(errors="surrogatepass") + draw(st.binary(max_size=4))
    tag = draw(st.sampled_from([wire.NUMBER, wire.TEXT, wire.FAULT]))
    return wire.reply(tag, sequence, len(body), body * (tag != wire.NUMBER))


def actions(step):
    exceptions = st.sampled_from(["ValueError", "SystemExit", "KeyboardInterrupt", "SyntaxError", "MemoryError"])
    return st.one_of(
        (st.binary(max_size=30) | frames(step) | json_lines).map("os.write(4, {!r})".format),
        st.builds("print({1!a}); raise {0}({1!a})".format, exceptions, texts),
        st.builds("os.write(2, {!r}); os._exit(1)".format, st.binary(max_size=30)),
        st.builds("return {!a}".format, texts),
        st.builds("raise type('Odd', (Exception,), {{'__str__': lambda _: {!a}}})".format, texts | st.integers()),
    )


def examples(strategy):
    """Seeded. One league plays them all, since a league for each would be slow."""
    found = []

    @settings(max_examples=ENTRANTS, derandomize=True, database=None, phases=[Phase.generate])
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


def assert_all_is_stored_exported_and_shown(organiser, bots, capsys):
    keys = {"format": "gauntlet", "challengers": "random", "games": "four-armies", "deals": 1}
    games = organiser.play(bots=["random", *bots], options={"four-armies": {"max_rounds": 1}}, workers=2, **keys)
    assert len(games) == 2 * len(bots)
    assert "random" not in {game["seats"][fault["seat"]] for game in games for fault in game["faults"]}
    assert all(fault["detail"] and FaultKind(fault["kind"]) for game in games for fault in game["faults"])
    table = organiser.arena("export", "--details", "--format", "csv").stdout
    assert [json.loads(row["faults"]) for row in csv.DictReader(io.StringIO(table))] == [g["faults"] for g in games]
    for game in games[::2]:
        replay.command("league", game["id"], results=organiser.folder / "results")
    for bot in {bot for game in games for bot in game["seats"]}:
        show.command(bot, "league", results=organiser.folder / "results")
    shown = capsys.readouterr().out + organiser.ran.stdout + organiser.ran.stderr
    assert not re.search("[\0\x1b\r\u202e\ud800-\udfff]", shown)
    return games


@pytest.mark.statistical
@pytest.mark.parametrize("step", ["hello", "start", "choose", "finish"])
def test_a_command_may_send_anything(organiser, capsys, step):
    (organiser.folder / "bot.pl").write_text(COMMAND)
    sent = [(b'{"games": ["\\ud83d"], "move": "\\ud83d"}\n', False)]
    sent += examples(st.tuples(json_lines | st.binary(min_size=1, max_size=30), st.booleans()))
    bots = [
        {"name": f"bot-{number}", "command": ["perl", "bot.pl", step, data.hex(), str(int(exits))]}
        for number, (data, exits) in enumerate(sent)
    ]
    games = assert_all_is_stored_exported_and_shown(organiser, bots, capsys)
    assert any(game["faults"] for game in games) == (step != "finish")


@pytest.mark.statistical
@pytest.mark.parametrize("step", ["hello", "start", "choose", "finish"])
def test_a_python_bot_may_send_raise_and_print_anything(organiser, capsys, step):
    bots = []
    for number, (action, exits) in enumerate(examples(st.tuples(actions(step), st.booleans()))):
        bots.append(f"bot-{number}.py")
        (organiser.folder / bots[-1]).write_text(PYTHON.format(step=step, action=action, exits=exits))
    games = assert_all_is_stored_exported_and_shown(organiser, bots, capsys)
    assert any(game["faults"] for game in games) or step == "finish"


def test_a_fault_with_no_words_a_deep_reply_and_a_reply_taken_back_are_the_bots_own(organiser, capsys):
    mute = organiser.bot("mute", top=f"os.write(4, {wire.reply(wire.FAULT, 2, 5, b'crash')!r}); os._exit(0)")
    tease = (
        "back = os.open('/proc/self/fd/4', os.O_RDONLY)\nfor _ in range(999): os.write(4, b'x'); os.read(back, 1)"
    )
    (organiser.folder / "bot.pl").write_text(COMMAND)
    deep = (b'{"move": ' + b"[" * 900 + b"]" * 900 + b"}\n").hex()
    bots = [
        mute,
        organiser.bot("tease", tease),
        {"name": "deep", "command": ["perl", "bot.pl", "choose", deep, "0"]},
    ]
    games = assert_all_is_stored_exported_and_shown(organiser, bots, capsys)
    details = " ".join(fault["detail"] for game in games for fault in game["faults"])
    assert ("gave no reason" in details, "no JSON object" in details) == (True, True)


def test_a_file_name_or_a_setting_that_is_no_text_is_stored(organiser):
    bot = organiser.bot(os.fsdecode(b"caf\xe9"))
    organiser.arena("versus", bot, os.fsdecode(b"random:word=\xff"), "--deals", 1, "--save", "odd", "--no-luck")
    assert sorted(organiser.export("odd")[0]["seats"]) == ["caf?", "random:word=?"]
