---
- name: Mask the secrets that the agent handled
  aftermath.lab._stage:
    name: scrub
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  when: __aftermath_plan.casting.agent != 'nop'
