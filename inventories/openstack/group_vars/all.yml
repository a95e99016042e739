---
# Replace the names and the address with your cloud's. See docs/providers.md.
aftermath_provider: openstack
aftermath_image: debian12
aftermath_openstack:
  cloud: mycloud
  external_network: public
  controller: 198.51.100.7
  images:
    debian12:
      glance: Debian 12
      user: debian
      script: apt-get update
# The hosts in the image's own apt sources, unless those are the lab's mirrors.
aftermath_egress:
  allow: [mirror.corp.example]
