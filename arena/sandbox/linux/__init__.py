"""Linux's own guards."""
