---
name: selinux
kinds:
  - kind: policy_tool
    names: [policycoreutils-python-utils, policycoreutils-python]
    reason: They bring semanage, without which no port or path can be given a label.
noise:
  - subjects:
      - /var/lib/selinux/*/active/**
      - /var/lib/selinux/*/semanage.*.LOCK
      - /var/lib/selinux/final
      - /var/lib/selinux/tmp
      - /etc/selinux/*/active/**
      - /etc/selinux/*/semanage.*.LOCK
      - /etc/selinux/*/contexts/files/file_contexts
      - /etc/selinux/*/contexts/files/file_contexts.bin
      - /etc/selinux/*/contexts/files/file_contexts.homedirs
      - /etc/selinux/*/contexts/files/file_contexts.homedirs.bin
      - /etc/selinux/*/contexts/files/file_contexts.local
      - /etc/selinux/*/contexts/files/file_contexts.local.bin
      - /etc/selinux/*/policy/policy.??
    holds: records
    reason: The policy is compiled from its store. Booleans, labels and modules are judged one by one.
