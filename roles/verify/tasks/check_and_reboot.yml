---
- name: Check the requirements
  aftermath.lab._check_host:
    plan: "{{ __aftermath_opened.plan }}"
    phase: after
    forks: "{{ ansible_forks }}"
  when: __aftermath_opened.plan.has_checks

- name: Take the snapshot checked
  aftermath.lab.snapshot: {run_dir: "{{ __aftermath_opened.plan.run_dir }}", phase: checked}
  when: __aftermath_verify.settings.reboot and __aftermath_opened.plan.has_checks

- name: Reboot one host at a time
  aftermath.lab._reboot_host:
    plan: "{{ __aftermath_opened.plan }}"
    timeout: "{{ __aftermath_verify.settings.reboot_timeout }}"
  when: __aftermath_verify.settings.reboot
  register: __aftermath_reboot
  throttle: 1

- name: Take the snapshot rebooted
  aftermath.lab.snapshot: {run_dir: "{{ __aftermath_opened.plan.run_dir }}", phase: rebooted}
  when: __aftermath_reboot.returned | default(false)

- name: Check the requirements again
  aftermath.lab._check_host:
    plan: "{{ __aftermath_opened.plan }}"
    phase: rebooted
    forks: "{{ ansible_forks }}"
  when: __aftermath_opened.plan.has_checks
