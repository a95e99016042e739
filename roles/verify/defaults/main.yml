---
aftermath_reboot: false
aftermath_reboot_timeout: 600
