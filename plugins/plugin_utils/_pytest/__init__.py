"""What pytest offers to a user's own tests."""
