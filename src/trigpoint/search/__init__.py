"""Files opened for random access, queries over them, and concordances."""
