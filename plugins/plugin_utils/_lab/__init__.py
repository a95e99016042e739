"""Images, providers, channels, networks and egress."""
