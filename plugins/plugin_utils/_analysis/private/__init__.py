"""Files that others may not read. Every value in them is masked, unless it is plainly harmless."""
