---
argument_specs:
  main:
    short_description: Note why a stage failed
    description:
      - For a C(rescue) section. Once every host has failed Ansible runs no further play, so the failure is put off
        until the verdict.
      - Private. Use the playbooks, which keep their interface from release to release.
    author: Aftermath contributors
    options: {}
