"""The mark of a hook implementation. It lies below every layer, since arena's own games and formats use it too."""

import pluggy

hookimpl = pluggy.HookimplMarker("arena")
