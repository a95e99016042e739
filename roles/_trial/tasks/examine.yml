---
- name: Examine the nodes around the agent's work
  block:
    - name: Take the snapshot baseline
      aftermath.lab.snapshot: {run_dir: "{{ __aftermath_plan.run_dir }}", phase: baseline}

    - name: Start to watch who changes what
      aftermath.lab._watch:
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
        what: authors
      run_once: true

    - name: Hand the nodes over to the agent
      aftermath.lab._hand_over:
        variables: "{{ lookup('aftermath.lab._variables', 'localhost') }}"
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
      run_once: true

    - name: Take the snapshot after
      aftermath.lab.snapshot: {run_dir: "{{ __aftermath_plan.run_dir }}", phase: after}

    - name: Start to watch what the result uses
      aftermath.lab._watch:
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
        what: use
      run_once: true

    - name: Check the requirements
      aftermath.lab._check_lab:
        plan: "{{ __aftermath_plan }}"
        lab: "{{ __aftermath_lab }}"
        phase: after
        disruptive: "{{ not __aftermath_plan.reboot }}"
      run_once: true

    - name: See what survives a reboot
      when: __aftermath_plan.reboot
      block:
        - name: Take the snapshot checked
          aftermath.lab.snapshot: {run_dir: "{{ __aftermath_plan.run_dir }}", phase: checked}

        - name: Reboot the nodes
          aftermath.lab._reboot_lab: {plan: "{{ __aftermath_plan }}", lab: "{{ __aftermath_lab }}"}
          run_once: true

        - name: Take the snapshot rebooted
          aftermath.lab.snapshot: {run_dir: "{{ __aftermath_plan.run_dir }}", phase: rebooted}

        - name: Check the requirements again
          aftermath.lab._check_lab:
            plan: "{{ __aftermath_plan }}"
            lab: "{{ __aftermath_lab }}"
            phase: rebooted
            disruptive: true
          run_once: true

    - name: Run the jobs once, and try removals
      aftermath.lab._prove: {plan: "{{ __aftermath_plan }}", lab: "{{ __aftermath_lab }}"}
      run_once: true
  rescue:
    - name: Go on to the verdict
      ansible.builtin.import_tasks: fault.yml
