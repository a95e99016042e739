---
- name: Find out what is missing
  ansible.builtin.command:
    argv: "{{ ['sh', '-c', survey, 'sh', 'apt-get'] + __aftermath_setup_wanted.values() | list }}"
    expand_argument_vars: false
  vars:
    survey: |
      PATH=$PATH:/usr/sbin:/sbin
      for need; do
        for name in $need; do
          case $name in /*) test -e "$name" ;; *) command -v "$name" >/dev/null ;; esac && continue 2
        done
        echo "$need"
      done
      test "$(id -u)" = 0 || echo root
  register: __aftermath_setup_survey
  changed_when: false
  check_mode: false

- name: Install what is missing
  ansible.builtin.include_tasks: install.yml
  when: __aftermath_setup_missing | length > 0
