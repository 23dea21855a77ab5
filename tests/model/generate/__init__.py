"""Random programs that are valid, end, and keep to what the language defines."""
