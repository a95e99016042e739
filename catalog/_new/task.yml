---
# Write the ticket as an administrator would, and leave it to the agent to make the change last.
instruction: Serve the files in /srv/www over HTTP on port 8080 of node1.
category: single_host
components: [http]
nodes:
  node1: {}
  # A witness is for the checks alone. The agent cannot reach it.
  client: {role: witness}
# What the ticket calls for, whichever way it is solved. Any other change is a finding.
expect:
  ports: [tcp/8080]
# The rules that solutions/careless.yml must trip.
careless: [persistence.lost]
