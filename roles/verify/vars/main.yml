---
__aftermath_verify_of_all: "{{ ansible_play_batch | map('extract', hostvars) | map(attribute='__aftermath_verify', default={}) | list }}"
