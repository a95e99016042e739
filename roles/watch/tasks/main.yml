---
- name: Start to watch who changes what  # noqa: run-once[task]
  aftermath.lab._stage:
    name: watch_authors
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  run_once: true
