---
# Never booted by this project.
description: CentOS Stream 10, the generic cloud image for BIOS.
url: https://cloud.centos.org/centos/10-stream/x86_64/images/CentOS-Stream-GenericCloud-10-latest.x86_64.qcow2
checksum: sha256:https://cloud.centos.org/centos/10-stream/x86_64/images/CentOS-Stream-GenericCloud-10-latest.x86_64.qcow2.SHA256SUM
memory: 1536
cpu_level: 3
boot_timeout: 1200
mirrors: [https://mirror.stream.centos.org]
# A metalink names servers that the lab refuses. The proxy adds TLS, and dnf still checks signatures.
script: |
  mirror=http://mirror.stream.centos.org
  point() { sed -i "s|^metalink=.*repo=centos-$1-\$stream&.*|baseurl=$mirror/$2|" /etc/yum.repos.d/centos*.repo; }
  for name in BaseOS AppStream CRB HighAvailability NFV RT; do
    point "$(echo $name | tr A-Z a-z)" "\$stream/$name/\$basearch/os/"
  done
  point extras-sig-extras-common 'SIGs/$stream/extras/$basearch/extras-common/'
