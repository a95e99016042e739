"""What a boot without the node's own boot loader cannot show."""

import pytest

REBOOTED = {"reboot": {"returned": True, "seconds": 1}}
INITRAMFS = "/boot/initrd.img-6.1"


def untried(world, command, **node):
    result = world.judge({"paths": ["/etc/**", "/boot/**"]}, commands=[command], **REBOOTED, **node)
    return [gap.subject for gap in result.gaps if "boot loader" in gap.reason]


@pytest.mark.parametrize("direct_boot", [True, False])
@pytest.mark.parametrize("path", ["/etc/default/grub.d/a.cfg", "/boot/grub/grub.cfg", "/etc/initramfs-tools/modules"])
def test_a_change_to_how_the_node_boots_is_a_gap_unless_a_boot_has_read_it(world, path, direct_boot):
    world.begin().write(path)
    assert untried(world, "true", direct_boot=direct_boot) == [path] * direct_boot


@pytest.mark.parametrize(("command", "gaps"), [("update-initramfs -u", []), (f"echo 1 >{INITRAMFS}", [INITRAMFS])])
def test_an_initramfs_is_in_doubt_only_if_its_own_tool_did_not_make_it(world, command, gaps):
    world.write(INITRAMFS, "old")
    world.begin().write(INITRAMFS, "new")
    assert untried(world, command, direct_boot=True) == gaps


def test_a_removed_kernel_is_a_gap(world):
    world.write("/boot/vmlinuz-6.1")
    del world.begin().now.files["/boot/vmlinuz-6.1"]
    assert untried(world, "true", direct_boot=True) == ["/boot/vmlinuz-6.1"]
