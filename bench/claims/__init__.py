"""Derives the figures of the README and the manual again. See docs/claims.md."""
