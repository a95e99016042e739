"""From the text of a shell script to a small tree."""
