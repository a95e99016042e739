---
- name: Reboot the nodes  # noqa: run-once[task]
  aftermath.lab._stage:
    name: reboot
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  run_once: true
