---
description: Debian 11 (bullseye) as a small server.
base: debian12
suite: bullseye
# This release is past its end of life, and its security archive lists packages that it no longer serves.
security: false
