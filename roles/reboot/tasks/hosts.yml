---
- name: Reboot one host at a time
  aftermath.lab._host_stage:
    name: reboot
    inspection: "{{ __aftermath_plan }}"
    timeout: "{{ __aftermath_host.reboot_timeout }}"
  register: __aftermath_reboot
  throttle: 1
