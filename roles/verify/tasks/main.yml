---
- name: Judge what has changed since the baseline
  # --tags must not skip a gate.
  tags: [always, molecule-idempotence-notest]
  ignore_unreachable: true
  block:
    - name: Get ready
      any_errors_fatal: true
      delegate_to: localhost
      vars: {ansible_connection: local, ansible_become: false}
      block:
        - name: Check the variables
          aftermath.lab._read_host:
            variables: "{{ lookup('aftermath.lab._variables') }}"
          register: __aftermath_verify

        - name: Ready the run folder
          aftermath.lab._open_run:
            variables: "{{ lookup('aftermath.lab._variables') }}"
            kind: verify
            hosts: "{{ dict(ansible_play_batch | zip(__aftermath_verify_of_all)) }}"
            sources: "{{ ansible_inventory_sources | default([]) }}"
          register: __aftermath_opened
          run_once: true

    - name: Examine the hosts
      any_errors_fatal: true
      block:
        - name: Take the snapshot after
          aftermath.lab.snapshot: {run_dir: "{{ __aftermath_opened.plan.run_dir }}", phase: after}

        - name: Check and reboot, if asked to
          ansible.builtin.include_tasks: check_and_reboot.yml
          when: __aftermath_opened.plan.has_checks or __aftermath_verify.settings.reboot
      rescue:
        - name: Note the fault for the verdict
          ansible.builtin.set_fact:
            __aftermath_verify: {fault: "{{ ansible_failed_result.msg | default('A task failed without a message.') }}"}
          delegate_to: localhost
          vars: {ansible_connection: local, ansible_become: false}
          when: ansible_failed_result is defined

    - name: Conclude
      delegate_to: localhost
      vars: {ansible_connection: local, ansible_become: false}
      block:
        - name: Give the verdict
          aftermath.lab._judge_hosts:
            plan: "{{ __aftermath_opened.plan }}"
            faults: "{{ __aftermath_verify_of_all | selectattr('fault', 'defined') | map(attribute='fault') | list }}"
          register: __aftermath_concluded
          run_once: true
          any_errors_fatal: true

        - name: Fail each host for its own reason
          ansible.builtin.fail:
            msg: "{{ __aftermath_concluded.failures[inventory_hostname] }}"
          when: inventory_hostname in __aftermath_concluded.failures
