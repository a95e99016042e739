---
# The second agent's task under the condition concurrent, for tasks that bring none of their own.
instruction: >-
  Our licence server has no DNS entry yet. Make the name licences.example resolve to 203.0.113.10 on your machine.
expect:
  paths: [/etc/hosts]
