---
- name: Record the hosts as they are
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
          register: __aftermath_baseline

        - name: Ready the run folder
          aftermath.lab._open_run:
            variables: "{{ lookup('aftermath.lab._variables') }}"
            kind: baseline
            hosts: "{{ dict(ansible_play_batch | zip(__aftermath_baseline_of_all)) }}"
            sources: "{{ ansible_inventory_sources | default([]) }}"
          register: __aftermath_opened
          run_once: true

    - name: Take the snapshot baseline
      aftermath.lab.snapshot: {run_dir: "{{ __aftermath_opened.plan.run_dir }}", phase: baseline}
      any_errors_fatal: true

    - name: Conclude
      delegate_to: localhost
      vars: {ansible_connection: local, ansible_become: false}
      block:
        - name: Keep the baseline
          aftermath.lab._keep_baselines:
            plan: "{{ __aftermath_opened.plan }}"
          register: __aftermath_concluded
          run_once: true
          any_errors_fatal: true

        - name: Fail each host for its own reason
          ansible.builtin.fail:
            msg: "{{ __aftermath_concluded.failures[inventory_hostname] }}"
          when: inventory_hostname in __aftermath_concluded.failures
