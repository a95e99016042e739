---
- name: Hand the nodes over to the agent  # noqa: run-once[task]
  aftermath.lab._stage:
    name: hand_over
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  run_once: true
