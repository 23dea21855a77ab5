"""Circuits and trees as values: reading them from programs, breeding them, and putting them back."""
