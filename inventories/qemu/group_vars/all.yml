---
aftermath_provider: qemu
aftermath_image: debian12
