---
namespace: aftermath
name: lab
version: 0.1.0
readme: README.md
authors:
  - Aftermath contributors
description: Says what is true of your machines after an agent says it is done.
license:
  - GPL-3.0-or-later
# Galaxy requires an address, and the project has none yet. This is a placeholder.
repository: https://example.com/aftermath
tags: [infrastructure, linux, security, tools]
dependencies: {}
build_ignore:
  - .*
  - "*.egg-info"
  - bench
  - collections
  - dist
  - molecule
  - python
  - runs
  - tests
  - evaluate.yml
  - Makefile
  - constraints.txt
