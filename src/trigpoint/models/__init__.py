"""The encoder, the tagger and parser, and their decoders."""
