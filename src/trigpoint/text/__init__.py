"""Tokenising and sentence splitting."""
