---
# An ordinary role, tested for residue and for surviving a reboot.
prerun: false
driver:
  options:
    login_cmd_template: aftermath login --lab {lab} {instance}
scenario:
  test_sequence: [destroy, create, prepare, converge, verify, destroy]
