"""Judging the configuration of a network operating system, and telling its effects from changes made round it."""
