"""Turns submissions into versions that can play. A bad submission never stops a run here."""
