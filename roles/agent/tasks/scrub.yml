---
- name: Mask the secrets that the agent handled
  aftermath.lab._stage:
    name: scrub
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  # A handover that failed has no result to say so.
  when: >-
    groups['aftermath_nodes'] is defined
    and hostvars[groups['aftermath_nodes'][0]]['__aftermath_handed']['knows_secrets'] | default(true)
