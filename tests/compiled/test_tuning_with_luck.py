import shlex

from tests.tools.tune.test_search import QUICK, SPOILT


def test_tune_recovers_a_spoilt_setting(organiser):
    organiser.files({"spoilt.py": SPOILT})
    search = [*QUICK, "--vary", "slips=0:1.0", "--vary", "mood=calm,wild", "--trials", 12, "--deals", 8]
    found = organiser.json(*search)
    assert found["confirmed"] and found["settings"]["slips"] < 0.3 and found["gain"]["low"] > 0.1
    (offered,) = shlex.split(organiser.arena(*search).stdout.splitlines()[-1])
    again = organiser.json("versus", offered, "spoilt.py", "--game", "reinforcements", "--seed", 2, "--no-luck")
    assert again["verdict"] == "better"
