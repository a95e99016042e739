---
- name: Check the input and claim a folder for the inventory
  aftermath.lab._plan_lab:
    variables: "{{ __aftermath_variables }}"
  register: __aftermath_planned
  tags: always

- name: Make the lab
  block:
    - name: Start the nodes
      ansible.builtin.import_tasks: start.yml

    - name: Keep the lab and write its inventory
      aftermath.lab._keep_lab:
        variables: "{{ __aftermath_variables }}"
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
      register: __aftermath_kept
  always:
    - name: Destroy the lab that is half made
      aftermath.lab._destroy_labs: {labs: ["{{ __aftermath_lab }}"]}
      when: __aftermath_created.id is defined and __aftermath_kept.inventory is not defined

    - name: Give up the run folder
      aftermath.lab._release_folder: {plan: "{{ __aftermath_plan }}"}
      when: __aftermath_kept.inventory is not defined
