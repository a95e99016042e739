"""`cleanup.yml`: a playbook that undoes the residue which can safely be undone."""
