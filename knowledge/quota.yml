---
name: quota
needs:
  - packages: [quota]
    paths: ["/**/aquota.user", "/**/aquota.group", "/**/aquota.project"]
    reason: The kernel keeps a file system's limits in them, and no process opens them for that.
