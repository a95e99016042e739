"""Shell probes and their parsers, which turn a node into a snapshot."""
