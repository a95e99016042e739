"""How the `model` agent talks to its model."""
