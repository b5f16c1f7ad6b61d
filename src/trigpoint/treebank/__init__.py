"""Lean parallel treebanking (Kuhn and Jellinghaus 2006): bracket parsers, phrase links and bootstrapping."""
