import pytest

from arena.errors import InputError
from arena.toml_input import read_pairs


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("w=[[1,2],[3,4]]", {"w": [[1, 2], [3, 4]]}),
        ('style="a,b"', {"style": "a,b"}),
        ("style=a,b,depth=3", {"style": "a,b", "depth": 3}),
        ('t={a=1,b=[2,3]}, s="x=1,y=2",', {"t": {"a": 1, "b": [2, 3]}, "s": "x=1,y=2"}),
        ("a=1#x,b=2", {"a": "1#x", "b": 2}),
        ("a=,b=two words", {"a": "", "b": "two words"}),
        ("", {}),
    ],
)
def test_pairs_take_any_toml_value_or_plain_text(text, pairs):
    assert read_pairs(text) == pairs


@pytest.mark.parametrize("text", ["fast", "depth=3,fast", "fast,depth=3"])
def test_a_key_without_a_value_is_named(text):
    with pytest.raises(InputError, match='"fast" has no value'):
        read_pairs(text)


def test_nested_settings_reach_the_bot(organiser):
    bot = organiser.bot("bot", "assert self.settings == {'w': [[1, 2], [3, 4]], 'style': 'a,b'}")
    assert "PASSED" in organiser.check(f'{bot}:w=[[1,2],[3,4]],style="a,b"')
