---
- name: Check the requirements in the phase {{ __aftermath_phase }}
  aftermath.lab._host_stage:
    name: check
    inspection: "{{ __aftermath_plan }}"
    phase: "{{ __aftermath_phase }}"
  when: __aftermath_plan.has_checks
