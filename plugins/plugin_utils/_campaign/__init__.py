"""Campaigns: many trials through ansible-runner, here or on a Receptor mesh."""
