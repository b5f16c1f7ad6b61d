"""How close an output is to a reference."""
