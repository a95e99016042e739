---
description: Debian 11 (bullseye) as a small server.
base: debian12
suite: bullseye
