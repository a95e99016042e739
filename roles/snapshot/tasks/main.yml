---
- name: Take the snapshot {{ __aftermath_phase }}
  aftermath.lab.snapshot:
    run_dir: "{{ __aftermath_plan.run_dir }}"
    phase: "{{ __aftermath_phase }}"
