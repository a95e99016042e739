"""Watching who writes each file of a node, and who uses it. It writes into the run folder, and judges nothing."""
