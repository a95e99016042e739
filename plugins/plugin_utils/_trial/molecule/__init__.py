"""What the playbooks do differently when Molecule runs them."""
