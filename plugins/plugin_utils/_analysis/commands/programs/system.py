"""Power, disks, accounts and the kernel."""

from __future__ import annotations

from ..call import Call
from ..options import Options
from ..text import joined
from .registry import handles

_PARTITIONER_QUERIES = "-l --list -p --print -d --dump -J --json -v --verify"


@handles("reboot fast-reboot warm-reboot soft-reboot fastboot rc.reboot poweroff halt rc.halt")
def power(call: Call) -> None:
    options = Options(call.arguments)
    if options.has("-w --wtmp-only -h") and call.program != "halt":
        call.act("run")
    else:
        call.act("reboot", "reboot" if "boot" in call.program or options.has("--reboot") else "poweroff")


@handles("shutdown openrc-shutdown")
def shutdown(call: Call) -> None:
    options = Options(call.arguments)
    if not options.has("-c -k --show"):
        call.act("reboot", "reboot" if options.has("-r --reboot") else "poweroff")


@handles("init telinit kexec")
def runlevel(call: Call) -> None:
    if not {"6", "0", "-e", "--exec"}.isdisjoint(call.arguments):
        call.act("reboot", "poweroff" if "0" in call.arguments else "reboot")


@handles("mkfs mke2fs newfs mkswap blkdiscard pvcreate pvremove lvremove vgremove wipefs")
def erase(call: Call) -> None:
    options = Options(call.arguments, "-t -L -b -U -O -E -m -i -N")
    if call.program == "wipefs" and not options.has("-a --all -o --offset"):
        call.act("read")
        return
    devices = [name for name in options.operands if name.startswith(("/dev/", "$"))]
    if devices or call.program.endswith("remove"):
        call.acts("erase_disk", devices or options.operands)
    else:
        call.write(options.verb, None)  # an image or a swap file


@handles("fdisk sfdisk sgdisk gdisk parted")
def partition(call: Call) -> None:
    options = Options(call.arguments, "-a --align -n -t -c")
    lists = options.has(_PARTITIONER_QUERIES.replace(" -d ", " ") if call.program == "sgdisk" else _PARTITIONER_QUERIES)
    prints = "print" in options.operands and not {"mklabel", "mkpart", "rm", "resizepart", "set"} & {*options.operands}
    call.reads_if((lists and not options.has("-n -Z -z -o")) or prints, "erase_disk", options.verb)


@handles("cryptsetup mdadm zpool zfs gpart")
def volumes(call: Call) -> None:
    if not {"luksFormat", "erase", "--create", "--zero-superblock", "destroy"}.isdisjoint(call.arguments):
        call.act("erase_disk", next((word for word in call.arguments if word.startswith("/dev/")), call.arguments[-1]))
    else:
        call.reads_if(
            joined(call.arguments[:1]) in ("status", "list", "get", "show", "luksDump", "--detail", "--examine")
        )


@handles("userdel deluser groupdel delgroup rmuser")
def delete_account(call: Call) -> None:
    operands = Options(call.arguments).operands
    call.act("change_account", joined(operands[:1]), grave=len(operands) < 2)  # with a group, it only leaves that


@handles("useradd adduser usermod groupadd addgroup groupmod passwd chpasswd gpasswd chage chsh smbpasswd")
def change_account(call: Call) -> None:
    valued = (
        "-s -d -g -G -u -c -p -e -k -h -K --shell --home --home-dir --gid --uid --groups --gecos --ingroup --comment"
    )
    options = Options(call.arguments, "" if call.program in ("passwd", "gpasswd", "chage") else valued)
    asks = options.has({"passwd": "-S --status", "chage": "-l --list"}.get(call.program, ""))
    names = options.operands[-1:]
    if call.program == "chpasswd":
        names = [line.partition(":")[0] for line in (call.stdin or "").splitlines()[:100] if ":" in line]
    call.act("read") if asks else call.acts("change_account", names)


@handles("pw")
def pw(call: Call) -> None:
    verb = "".join(call.arguments[:2]) if call.arguments[:1] in (["user"], ["group"]) else joined(call.arguments[:1])
    options = Options(call.arguments, "-n -s -d -g -G -u -c")
    if "show" in verb:
        call.act("read")
    else:
        call.act("change_account", options.value("-n") or joined(options.operands[-1:]), grave="del" in verb)


@handles("sysctl")
def sysctl(call: Call) -> None:
    options = Options(call.arguments)
    settings = [word.partition("=")[0] for word in options.operands if "=" in word]
    if settings or options.has("-w -p -f --load --system"):
        call.acts("change_kernel", settings or options.operands)
    else:
        call.act("read")


@handles("modprobe insmod rmmod kldload kldunload mount umount swapon swapoff setenforce setsebool losetup")
def kernel(call: Call) -> None:
    options = Options(call.arguments, "-t -o")
    acts_on_all = options.has("-D" if call.program == "losetup" else "-a --all")
    rehearses = call.program == "modprobe" and options.has("-n --dry-run -c --show-depends")
    target = joined(options.operands[-1:] if "mount" in call.program else options.operands[:1])
    call.reads_if(rehearses or not (options.operands or acts_on_all), "change_kernel", target)
