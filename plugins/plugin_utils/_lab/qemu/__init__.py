"""The `qemu` provider: full virtual machines, cloned from a memory template, without root."""
