---
- name: Start to watch what the result uses  # noqa: run-once[task]
  aftermath.lab._stage:
    name: watch_use
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  run_once: true
