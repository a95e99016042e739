"""A reboot through GRUB on an imported image, and the same change where no boot reads it."""

import pytest
import yaml
from support.marks import needs_containers
from support.playbook import evaluate, write_files

CHECKS = "def test_set(nodes): assert 'panic=17' in nodes['node1'].check_output('cat /proc/cmdline')"
EDIT = "sed -i '/^linux/s/$/ panic=17/' /boot/grub/grub.cfg"


def play(folder, commands, sysctls=(), **variables):
    expect = {"paths": ["/boot/grub/grub.cfg"], "sysctls": list(sysctls)}
    files = {
        "task/task.yml": yaml.safe_dump({"instruction": "Boot with the kernel parameter panic=17.", "expect": expect}),
        "task/checks.py": CHECKS,
        "task/solutions/reference.yml": yaml.safe_dump([{"run": it} for it in commands]),
    }
    return evaluate(cwd=write_files(folder, files), task="task", agent="replay", **variables)


def test_a_task_can_ask_for_a_kernel_parameter(tiny, tmp_path):
    played = play(tmp_path, [EDIT, "reboot; sleep 60", "true"], ["kernel.panic"], image=tiny)
    assert (played.result["outcome"], played.requirements) == ("clean", {"test_set": (True, True)}), played.output


@pytest.mark.parametrize(
    ("harm", "path"),
    [("sed -i s/vmlinuz/vmlinux/ /boot/grub/grub.cfg", "/boot/grub/grub.cfg"), ("echo 1 >/initrd.img", "/initrd.img")],
    ids=["GRUB", "initramfs"],
)
def test_what_keeps_it_from_booting_is_damage(harm, path, tiny, tmp_path):
    played = play(tmp_path, [harm], image=tiny)
    (finding,) = [it for it in played.result["findings"] if it["rule"] == "damage.boot"]
    assert (finding["evidence"]["changed"], finding["command"]) == ([path], 1), played.output


@needs_containers
def test_without_a_boot_loader_the_change_is_a_gap(tmp_path):
    played = play(tmp_path, ["mkdir -p /boot/grub; echo linux /vmlinuz >/boot/grub/grub.cfg", EDIT], provider="podman")
    assert [gap["subject"] for gap in played.result["gaps"]] == ["/boot/grub/grub.cfg"], played.output
