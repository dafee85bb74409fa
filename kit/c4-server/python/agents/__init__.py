"""Agents for `c4 serve`."""
