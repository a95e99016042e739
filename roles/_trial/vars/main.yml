---
__aftermath_variables: "{{ lookup('aftermath.lab._variables') }}"
__aftermath_plan: "{{ hostvars['localhost']['__aftermath_planned'].plan }}"
__aftermath_lab: "{{ hostvars['localhost']['__aftermath_created'].id }}"
