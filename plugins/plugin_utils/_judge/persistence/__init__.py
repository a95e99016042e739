"""Where the running system and the next boot disagree because of the agent."""
