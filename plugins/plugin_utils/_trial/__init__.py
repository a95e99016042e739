"""What each stage of a trial does. The order of the stages is in the playbooks, and Ansible's wiring in the plugins."""
