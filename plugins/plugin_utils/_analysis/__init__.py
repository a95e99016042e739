"""Pure functions over text and bytes: secrets, redaction, shell commands."""
