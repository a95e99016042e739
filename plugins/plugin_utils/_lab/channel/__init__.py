"""The control channel: commands over one byte stream, such as a virtio port, that needs no network in the guest."""
