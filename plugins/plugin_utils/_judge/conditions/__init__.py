"""How the agent fared under each condition, from the trace and the verdict."""
