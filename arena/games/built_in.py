"""The base class of the built-in games, which reads the rules page and the evaluation from a game's folder."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.engine.encoding import ObservationBuilder
from arena.engine.game import Game

if TYPE_CHECKING:
    from arena.engine.evaluation import Evaluation


class BuiltInGame(Game):
    folder: Path
    """The folder that has the networks' weights, and rules.md, which is a Jinja template over the options."""
    extract_features: Callable[[list[Any]], bytes]
    luck_samples: int
    """See `Evaluation.luck_samples`."""
    shared_ending = "capped"
    _newer_options = ("survivors",)

    def rules_page(self) -> str:
        return self.rules_under(self._defaults)

    def rules_under(self, options: Mapping[str, Any]) -> str:
        from jinja2 import StrictUndefined, Template  # Imported late, since every bot's process loads the games.

        source = (self.folder / "rules.md").read_text(encoding="utf-8")
        return str(Template(source, undefined=StrictUndefined, trim_blocks=True).render(options))

    def encode(self, view: Any) -> list[float]:
        self._write_observation(view, observation := ObservationBuilder())
        return observation.to_list()

    def _evaluation(self) -> "Evaluation":
        from arena.engine.network import WEIGHTS_FILES, Network, NetworkEvaluation

        loaded = {name: Network.load(self.folder / name) for name in set(WEIGHTS_FILES.values())}
        networks = {players: loaded[name] for players, name in WEIGHTS_FILES.items()}
        evaluation = NetworkEvaluation(self.extract_features, networks)
        evaluation.luck_samples = self.luck_samples
        return evaluation
