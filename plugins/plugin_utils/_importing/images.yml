---
# Which of our images stands in for another project's. The first entry whose `names`, a regular expression, fits is taken.
# `differs` is told to the user. `script` runs first in prepare.yml.
infraset:
  - {names: 'debian13', image: debian13}
  - {names: 'debian12', image: debian12}
  - {names: 'ubuntu24\.04', image: ubuntu2404}
  - {names: 'ubuntu16\.04', image: ubuntu1604, differs: "theirs is 32-bit, and ours 64-bit"}
  - {names: 'almalinux9', image: almalinux9}
  - {names: 'centos-stream10', image: centos-stream10}
  - {names: 'alpine', image: alpine, differs: "theirs is 3.23 with bash, and ours 3.22"}
  - {names: 'rhel7\.9', image: rhel7}
  - {names: 'rhel9(\.\d+)?', image: rhel9, differs: the minor version is that of the file that you supply}
  - {names: 'rhel10(\.\d+)?', image: rhel10, differs: the minor version is that of the file that you supply}
  - {names: 'vyos', image: vyos, router: true, differs: the version is that of the file that you supply}
  - {names: 'sonic', image: sonic, router: true, differs: the version is that of the file that you supply}
  - {names: 'openwrt', image: openwrt, router: true, differs: "ours is 24.10, and the task names no version"}
  - {names: 'opnsense', image: opnsense, router: true, differs: "ours is 25.7, and the task names no version"}

docker:
  - {names: 'debian:(11(\.\d+)?|bullseye)(-.*)?', image: debian11}
  - {names: 'debian:(12(\.\d+)?|bookworm)(-.*)?', image: debian12}
  - {names: 'debian:(13(\.\d+)?|trixie)(-.*)?', image: debian13}
  - {names: 'debian:(latest|stable)(-.*)?', image: debian13, differs: "the tag moves, and ours is 13"}
  - {names: 'ubuntu:(24\.04|noble)(-.*)?', image: ubuntu2404}
  - {names: 'ubuntu:(16\.04|xenial)(-.*)?', image: ubuntu1604}
  - {names: 'ubuntu:.*', image: ubuntu2404, differs: ours is 24.04}
  - {names: 'alpine:3\.22(\.\d+)?', image: alpine}
  - {names: 'alpine:.*', image: alpine, differs: ours is 3.22}
  - {names: 'almalinux:9(\.\d+)?(-.*)?', image: almalinux9}
  - {names: 'rockylinux:9(\.\d+)?(-.*)?', image: almalinux9, differs: ours is AlmaLinux}
  - {names: '(.*/)?centos:stream10', image: centos-stream10}
  - {names: '.*/t-bench/ubuntu-24-04:.*', image: ubuntu2404, differs: the tools that Terminal-Bench adds are not installed}
  - names: 'python:3.*-bullseye'
    image: debian11
    differs: Python is Debian's 3.9, and there is no compiler
    script: &python |
      export DEBIAN_FRONTEND=noninteractive
      apt-get update -q
      apt-get install -qy --no-install-recommends python3-pip python3-venv python-is-python3
      rm -f /usr/lib/python3*/EXTERNALLY-MANAGED
  - {names: 'python:3.*-bookworm', image: debian12, script: *python, differs: "Python is Debian's 3.11, and there is no compiler"}
  - names: 'python:(3[\d.]*|latest|slim)(-slim)?(-trixie)?|.*/t-bench/python-3-13:.*'
    image: debian13
    differs: Python is Debian's 3.13, and there is no compiler
    script: *python
