"""What is done to an agent while it works. Each condition watches the commands at the gateway."""
