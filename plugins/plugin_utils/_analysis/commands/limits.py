"""How much is read. Past any of these, a command is opaque."""

SCRIPT_CHARACTERS = 256 * 1024
"""Of one command or script, without its here-documents."""
INPUT_BYTES = 4 * 1024 * 1024
"""Of standard input, a here-document or a remembered file."""
EXPANDED_CHARACTERS = 16 * 1024 * 1024
OPERATORS = 4000
"""Pipes, brackets and redirections in one script. Where it does not parse, tree-sitter's time is quadratic in them."""
NESTING = 24
"""Of wrappers, scripts, functions and substitutions."""
STEPS = 20_000
"""Simple commands, counting each round of a loop."""
LOOP_VALUES = 64
"""A longer loop is read once, with its variable unknown."""


class LimitError(Exception):
    """The message says what was too much."""
