"""Carrying annotation over word links: consensus, voting and learning."""
