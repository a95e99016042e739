"""ACLs and capabilities as the kernel stores them, spelt as getfacl and getcap would."""

from __future__ import annotations

import struct
from collections import defaultdict

_ACL_TAGS = {1: "user", 2: "user", 4: "group", 8: "group", 16: "mask", 32: "other"}
_NAMED = (2, 8)
_CAPABILITIES = """chown dac_override dac_read_search fowner fsetid kill setgid setuid setpcap linux_immutable
    net_bind_service net_broadcast net_admin net_raw ipc_lock ipc_owner sys_module sys_rawio sys_chroot sys_ptrace
    sys_pacct sys_admin sys_boot sys_nice sys_resource sys_time sys_tty_config mknod lease audit_write audit_control
    setfcap mac_override mac_admin syslog wake_alarm block_suspend audit_read perfmon bpf checkpoint_restore"""
_FLAGS = {"i": 0x10, "a": 0x20}


def acl_lines(raw: bytes, prefix: str = "") -> list[str]:
    return [
        f"{prefix}{_ACL_TAGS[tag]}:{number if tag in _NAMED else ''}:"
        + "".join(letter if rights & bit else "-" for letter, bit in zip("rwx", (4, 2, 1), strict=True))
        for tag, rights, number in struct.iter_unpack("<HHI", raw[4:])
    ]


def capabilities_text(raw: bytes) -> str:
    magic, *words = struct.unpack("<5I", raw[:20].ljust(20, b"\0"))
    permitted, inheritable = words[0] | words[2] << 32, words[1] | words[3] << 32
    names = [f"cap_{name}" for name in _CAPABILITIES.split()]
    groups = defaultdict(list)
    for bit in range(64):
        if sets := "i" * (inheritable >> bit & 1) + "p" * (permitted >> bit & 1):
            groups["e" * (magic & 1) + sets].append(names[bit] if bit < len(names) else str(bit))
    return " ".join(f"{'' if held == names else ','.join(held)}={sets}" for sets, held in sorted(groups.items()))


def flags_text(raw: bytes) -> str:
    return "".join(letter for letter, bit in _FLAGS.items() if int.from_bytes(raw, "big") & bit)
