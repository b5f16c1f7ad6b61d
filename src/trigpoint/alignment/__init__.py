"""Word alignment: statistical, by encoder, and both together."""
