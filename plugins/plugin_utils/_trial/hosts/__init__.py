"""The stages of `baseline` and `verify`, which work on hosts that the user already has."""
