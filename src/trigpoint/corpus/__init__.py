"""Sentences, tuples and links: plain data, with no input or output."""
