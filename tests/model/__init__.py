"""A slow, plain model of the language, and random programs that hold the engine to it."""
