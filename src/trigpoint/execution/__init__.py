"""Threads, shards, compiled kernels and progress."""
