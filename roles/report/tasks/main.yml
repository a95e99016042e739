---
- name: Show the verdict
  aftermath.lab._stage:
    name: report
    run_dir: "{{ __aftermath_plan.run_dir }}"
    fail_on: "{{ __aftermath_plan.fail_on }}"
