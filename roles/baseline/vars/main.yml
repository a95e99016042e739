---
__aftermath_baseline_of_all: "{{ ansible_play_batch | map('extract', hostvars) | map(attribute='__aftermath_baseline', default={}) | list }}"
