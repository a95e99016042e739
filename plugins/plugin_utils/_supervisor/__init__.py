"""The process that owns one lab, and its client."""
