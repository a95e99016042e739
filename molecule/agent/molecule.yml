---
# An agent as converge. Its verdict fails the scenario, and testinfra then looks at what it changed.
prerun: false
driver:
  options:
    login_cmd_template: aftermath login --lab {lab} {instance}
verifier:
  name: testinfra
scenario:
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
