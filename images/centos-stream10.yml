---
# Never booted by this project.
description: CentOS Stream 10, the generic cloud image.
url: https://cloud.centos.org/centos/10-stream/x86_64/images/CentOS-Stream-GenericCloud-10-latest.x86_64.qcow2
checksum: sha256:https://cloud.centos.org/centos/10-stream/x86_64/images/CentOS-Stream-GenericCloud-10-latest.x86_64.qcow2.SHA256SUM
memory: 1536
cpu_level: 3
