"""Running many worlds, on local processes or on a Ray cluster."""
