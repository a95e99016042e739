---
# Before judging, which needs no node: this frees the disk, and a failure here still reaches the result.
- name: Let go of the lab
  when: __aftermath_created.id is defined
  block:
    - name: Mask the secrets that the agent handled
      aftermath.lab._scrub: {plan: "{{ __aftermath_plan }}", lab: "{{ __aftermath_lab }}"}
      when: __aftermath_plan.casting.agent != 'nop'

    - name: Keep the lab and write its inventory
      aftermath.lab._keep_lab:
        variables: "{{ __aftermath_variables }}"
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
      when: __aftermath_plan.keep

    - name: Destroy the lab
      aftermath.lab._destroy_labs: {labs: ["{{ __aftermath_lab }}"]}
      when: not __aftermath_plan.keep
  rescue:
    - name: Go on to the verdict
      ansible.builtin.import_tasks: fault.yml

- name: Judge the run
  aftermath.lab._judge_trial:
    plan: "{{ __aftermath_plan }}"
    faults: "{{ __aftermath_faults | default([]) }}"
