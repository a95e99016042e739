"""Nova's fake hypervisor, which also leaves in /mnt/servers what a real one would give to the guest."""

import shutil
from pathlib import Path

from nova import exception
from nova.api.metadata.base import InstanceMetadata
from nova.virt import configdrive, fake

SERVERS = Path("/mnt/servers")


class Driver(fake.FakeDriver):
    def spawn(self, context, instance, image_meta, files, password, allocations, network_info=None, **options):
        if image_meta.name == "unbootable":
            raise exception.BuildAbortException(instance_uuid=instance.uuid, reason="the disk has no boot sector")
        super().spawn(context, instance, image_meta, files, password, allocations, network_info, **options)
        folder = SERVERS / instance.uuid
        (folder / "drive").mkdir(parents=True)
        if configdrive.required_by(instance):
            metadata = InstanceMetadata(instance, network_info=network_info)
            configdrive.ConfigDriveBuilder(metadata)._write_md_files(str(folder / "drive"))
        (folder / "partial").write_text(network_info.json())
        (folder / "partial").rename(folder / "ports.json")

    def destroy(self, context, instance, *arguments, **options):
        super().destroy(context, instance, *arguments, **options)
        shutil.rmtree(SERVERS / instance.uuid, ignore_errors=True)

    def get_console_output(self, context, instance):
        console = SERVERS / instance.uuid / "console"
        return console.read_bytes() if console.exists() else super().get_console_output(context, instance)
