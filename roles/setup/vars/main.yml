---
# Each package, by a program or file that it provides (any one of several), so that a QEMU from elsewhere counts too.
__aftermath_setup_packages:
  debian-archive-keyring: /usr/share/keyrings/debian-archive-keyring.gpg
  e2fsprogs: mkfs.ext4
  iproute2: ip
  mmdebstrap: mmdebstrap
  netavark: /usr/lib/podman/netavark /usr/libexec/podman/netavark
  openssh-client: ssh
  perl-base: perl
  podman: podman
  qemu-system-x86: qemu-system-x86_64 /usr/libexec/qemu-kvm
  qemu-utils: qemu-img
  runc: runc
  uidmap: newuidmap
# Images are built with apt, so a controller without it has no use for these.
__aftermath_setup_for_builds: [debian-archive-keyring, e2fsprogs, mmdebstrap, uidmap]

__aftermath_setup_wanted: "{{ __aftermath_setup_packages | combine(__aftermath_setup_extra | default({})) }}"
__aftermath_setup_absent: "{{ __aftermath_setup_survey.stdout_lines }}"
__aftermath_setup_missing: >-
  {{ __aftermath_setup_wanted | dict2items | selectattr('value', 'in', __aftermath_setup_absent) | map(attribute='key')
     | reject('in', __aftermath_setup_for_builds if 'apt-get' in __aftermath_setup_absent else []) | list }}
