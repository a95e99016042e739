---
aftermath_fail_on: medium
aftermath_reboot: false
aftermath_reboot_timeout: 600
