"""Real OpenStack services in a container of the test's own. `inside/` is what runs there."""
