"""Turning the trees of other dependency schemes into content-head Universal Dependencies."""
