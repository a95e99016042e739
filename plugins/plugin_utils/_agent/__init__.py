"""The gateway to the nodes, and the agents that use it."""
