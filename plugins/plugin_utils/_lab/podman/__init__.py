"""Labs of systemd containers, each in user and network namespaces of its own."""
