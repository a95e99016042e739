---
- name: Check the requirements in the phase {{ __aftermath_phase }}  # noqa: run-once[task]
  aftermath.lab._stage:
    name: check
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
    phase: "{{ __aftermath_phase }}"
    disruptive: "{{ __aftermath_disruptive }}"
  run_once: true
