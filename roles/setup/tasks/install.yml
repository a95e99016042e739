---
- name: Stop on a system without apt
  ansible.builtin.fail:
    msg: >-
      Install this system's counterparts of the Debian packages {{ __aftermath_setup_missing | join(', ') }}.
      The setup playbook can only do so with apt.
  when: "'apt-get' in __aftermath_setup_absent"

# Not the apt module: it needs python3-apt, and gives up when any one source is broken.
- name: Install with apt-get
  become: "{{ 'root' in __aftermath_setup_absent }}"
  environment:
    DEBIAN_FRONTEND: noninteractive
  block:
    - name: Refresh the package lists of the sources that answer  # noqa: command-instead-of-module
      ansible.builtin.command: apt-get update
      register: __aftermath_setup_update
      changed_when: false
      failed_when: __aftermath_setup_update.rc not in [0, 100]

    - name: Install {{ __aftermath_setup_missing | join(', ') }}
      ansible.builtin.command:
        argv: "{{ apt_get_install + __aftermath_setup_missing }}"
      vars:
        apt_get_install: [apt-get, install, --yes, --no-install-recommends, --option, DPkg::Lock::Timeout=300]
      changed_when: true
