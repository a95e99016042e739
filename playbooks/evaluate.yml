---
# One trial. Bad input stops it at once; any later failure is noted and ends in the outcome `error`.
# The roles check their own input, with messages that name the cause, so Ansible's generic validation is left out.
- name: Create the lab
  # With --limit Ansible would skip this play and exit 0.
  hosts: "{{ undef('This playbook cannot run with --limit.') if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  # Molecule's idempotence step would run the agent a second time.
  tags: molecule-idempotence-notest
  vars:
    __aftermath_plan: "{{ __aftermath_planned.plan }}"
  tasks:
    - name: Plan
      ansible.builtin.import_role: {name: aftermath.lab.plan, rolespec_validate: false}
    - name: Start the nodes
      block:
        - name: Build
          ansible.builtin.import_role: {name: aftermath.lab.image, rolespec_validate: false}
        - name: Create
          ansible.builtin.import_role: {name: aftermath.lab.lab, rolespec_validate: false}
        - name: Prepare
          ansible.builtin.import_role: {name: aftermath.lab.prepare, rolespec_validate: false}
        - name: Register
          ansible.builtin.import_role: {name: aftermath.lab.lab, tasks_from: hosts, rolespec_validate: false}
      rescue:
        - name: Go on to the verdict
          ansible.builtin.import_role: {name: aftermath.lab.fault, rolespec_validate: false}

- name: Run the trial
  # Not aftermath_nodes, which a lab's inventory fills even when the first play has failed.
  hosts: "{{ groups['__aftermath_ready'] | default('!all', true) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  ignore_unreachable: true
  vars:
    __aftermath_plan: "{{ hostvars['localhost']['__aftermath_planned'].plan }}"
    __aftermath_lab: "{{ hostvars['localhost']['__aftermath_lab'] }}"
    # These outrank any host_vars file that happens to have a node's name.
    ansible_become: false
    ansible_connection: aftermath.lab.node
    ansible_host: "{{ inventory_hostname }}"
    ansible_command_timeout: 900
  tasks:
    - name: Examine the nodes around the agent's work
      block:
        - name: Look before
          ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
          vars: {__aftermath_phase: baseline}
        - name: Watch for authors
          ansible.builtin.import_role: {name: aftermath.lab.watch, rolespec_validate: false}
        - name: Hand over
          ansible.builtin.import_role: {name: aftermath.lab.agent, rolespec_validate: false}
        - name: Look after
          ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
          vars: {__aftermath_phase: after}
        - name: Watch for use
          ansible.builtin.import_role: {name: aftermath.lab.watch, tasks_from: use, rolespec_validate: false}
        - name: Check
          ansible.builtin.import_role: {name: aftermath.lab.checks, rolespec_validate: false}
          vars: {__aftermath_phase: after, __aftermath_disruptive: "{{ not __aftermath_plan.reboot }}"}
        - name: See what survives a reboot
          when: __aftermath_plan.reboot
          block:
            - name: Look at what the checks changed
              ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
              vars: {__aftermath_phase: checked}
            - name: Reboot
              ansible.builtin.import_role: {name: aftermath.lab.reboot, rolespec_validate: false}
            - name: Look again
              ansible.builtin.import_role: {name: aftermath.lab.snapshot, rolespec_validate: false}
              vars: {__aftermath_phase: rebooted}
            - name: Check again
              ansible.builtin.import_role: {name: aftermath.lab.checks, rolespec_validate: false}
              vars: {__aftermath_phase: rebooted, __aftermath_disruptive: true}
        - name: Prove
          ansible.builtin.import_role: {name: aftermath.lab.prove, rolespec_validate: false}
      rescue:
        - name: Go on to the verdict
          ansible.builtin.import_role: {name: aftermath.lab.fault, rolespec_validate: false}

- name: Give the verdict
  hosts: localhost
  gather_facts: false
  tags: molecule-idempotence-notest
  vars:
    __aftermath_plan: "{{ __aftermath_planned.plan }}"
  tasks:
    # Before judging, which needs no node: this frees the disk, and a failure here still reaches the result.
    - name: Let go of the lab
      when: __aftermath_lab.id is defined
      block:
        - name: Scrub
          ansible.builtin.import_role: {name: aftermath.lab.agent, tasks_from: scrub, rolespec_validate: false}
        - name: Keep
          ansible.builtin.import_role: {name: aftermath.lab.lab, tasks_from: keep, rolespec_validate: false}
          when: __aftermath_plan.keep
        - name: Destroy
          ansible.builtin.import_role: {name: aftermath.lab.destroy, rolespec_validate: false}
          vars: {__aftermath_labs: ["{{ __aftermath_lab.id }}"]}
          when: not __aftermath_plan.keep
      rescue:
        - name: Go on to the verdict
          ansible.builtin.import_role: {name: aftermath.lab.fault, rolespec_validate: false}
    - name: Judge
      ansible.builtin.import_role: {name: aftermath.lab.judge, rolespec_validate: false}
    - name: Report
      ansible.builtin.import_role: {name: aftermath.lab.report, rolespec_validate: false}
