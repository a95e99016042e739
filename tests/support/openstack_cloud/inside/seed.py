"""What an operator would have set up: `seed.py identity`, and once all services answer, `seed.py resources`."""

import sys

from keystoneauth1 import session
from keystoneauth1.identity import v3

KEYSTONE = "http://127.0.0.1:5000/v3"
SERVICES = {
    "compute": "http://127.0.0.1:8774/v2.1",
    "image": "http://127.0.0.1:9292",
    "network": "http://127.0.0.1:9696",
    "placement": "http://127.0.0.1:8778",
}
DOMAINS = {"user_domain_id": "default", "project_domain_id": "default"}
admin = session.Session(
    v3.Password(KEYSTONE, password="admin-of-the-test", username="admin", project_name="admin", **DOMAINS)
)


def make(base, kind, **fields):
    return admin.post(f"{base}/{kind}s", json={kind: fields}).json()[kind]["id"]


def identity():
    for kind, url in SERVICES.items():
        service = make(KEYSTONE, "service", type=kind, name=kind)
        for interface in ("public", "internal"):
            make(KEYSTONE, "endpoint", service_id=service, interface=interface, url=url, region_id="here")
    member = admin.get(f"{KEYSTONE}/roles?name=member").json()["roles"][0]["id"]
    for name in ("team", "neighbour"):
        project = make(KEYSTONE, "project", name=name, domain_id="default")
        user = make(KEYSTONE, "user", name=name, domain_id="default", password=f"{name}-Pw-7c41e9")
        admin.put(f"{KEYSTONE}/projects/{project}/users/{user}/roles/{member}")


def resources():
    glance, neutron = f"{SERVICES['image']}/v2/images", f"{SERVICES['network']}/v2.0"
    for name in ("Debian 12", "unbootable"):
        fields = {"name": name, "visibility": "public", "disk_format": "raw", "container_format": "bare", "min_disk": 8}
        image = admin.post(glance, json=fields).json()["id"]
        admin.put(f"{glance}/{image}/file", data=name.encode(), headers={"Content-Type": "application/octet-stream"})
    flavors = {"diskless": (512, 1, 0), "small": (512, 1, 10), "medium": (2048, 2, 20), "large": (8192, 4, 40)}
    for name, (ram, vcpus, disk) in flavors.items():
        make(SERVICES["compute"], "flavor", name=name, ram=ram, vcpus=vcpus, disk=disk)
    # Ranges that are set aside for documentation.
    public = make(neutron, "network", name="public", **{"router:external": True})
    make(neutron, "subnet", network_id=public, cidr="203.0.113.0/24", ip_version=4, enable_dhcp=False)
    office = make(neutron, "network", name="office", shared=True)
    make(neutron, "subnet", network_id=office, cidr="192.0.2.0/24", ip_version=4)


{"identity": identity, "resources": resources}[sys.argv[1]]()
