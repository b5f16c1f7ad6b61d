"""Sentence alignment, in time and memory that grow linearly with a document."""
