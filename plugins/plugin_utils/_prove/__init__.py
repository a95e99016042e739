"""Experiments on nodes that are about to be destroyed: running their jobs, and taking suspects away."""
