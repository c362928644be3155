"""Sequences depth first, by projecting on ever longer prefixes."""
