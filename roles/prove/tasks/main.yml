---
- name: Run the jobs once, and try removals  # noqa: run-once[task]
  aftermath.lab._stage:
    name: prove
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  run_once: true
