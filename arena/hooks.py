"""The marker for hook implementations. It has its own module because every layer uses it."""

import pluggy

hookimpl = pluggy.HookimplMarker("arena")
