---
description: Debian 13 (trixie) as a small server.
base: debian12
suite: trixie
packages:
  - login
