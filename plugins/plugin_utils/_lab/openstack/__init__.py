"""Labs of servers in an OpenStack project."""
