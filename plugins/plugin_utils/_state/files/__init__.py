"""The files of a node: listing them, reading those that changed, and their further attributes."""
