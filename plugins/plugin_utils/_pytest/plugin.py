"""The pytest plugin. Every pytest run in the environment loads it, so it imports nothing until it is used."""
