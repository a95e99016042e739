"""The test cloud as its users see it, through plain openstacksdk and none of the provider's code."""

import json
from contextlib import contextmanager

import openstack
import yaml
from support.openstack_cloud.container import running_container
from support.openstack_cloud.front import Front

PASSWORDS = {"admin": "admin-of-the-test", "team": "team-Pw-7c41e9", "neighbour": "neighbour-Pw-7c41e9"}
NEUTRON = ("networks", "subnets", "ports", "routers", "floatingips", "security-groups")


class Project:
    def __init__(self, front, name):
        names = {"username": name, "project_name": name, "user_domain_id": "default", "project_domain_id": "default"}
        self.auth = {"auth_url": f"{front.url(5000)}/v3", "password": PASSWORDS[name], **names}
        self.sdk = openstack.connect(auth=self.auth, load_yaml_config=False, load_envvars=False)
        self.id = self.sdk.current_project_id

    def neutron(self, path):
        found = self.sdk.network.get(f"/{path}", params={"project_id": self.id}).json()[path.replace("-", "_")]
        # Neutron makes a project's default group by itself.
        return [it for it in found if it.get("name") != "default"]

    def servers(self):
        return self.sdk.compute.get("/servers/detail", microversion="2.52").json()["servers"]

    def holdings(self):
        """Everything in the project, as (kind, name, id)."""
        found = {(path, it.get("name", ""), it["id"]) for path in NEUTRON for it in self.neutron(path)}
        found |= {("servers", it["name"], it["id"]) for it in self.servers()}
        return found | {("keypairs", it.name, it.fingerprint) for it in self.sdk.compute.keypairs()}


class OpenStack:
    """The provider goes through `front`. The test's own requests take another way in, which has no faults."""

    def __init__(self, folder, front, side):
        self.folder, self.front = folder, front
        self.admin, self.team, self.neighbour = (Project(side, name) for name in PASSWORDS)

    def auth(self, project="team"):
        return getattr(self, project).auth | {"auth_url": f"{self.front.url(5000)}/v3"}

    def write_clouds(self, path, project="team", **auth):
        path.write_text(yaml.safe_dump({"clouds": {"test": {"auth": self.auth(project) | auth}}}))
        return path

    def settings(self, folder, **changes):
        """A value for `aftermath_openstack` with which ssh connects to nothing. None takes a key out."""
        settings = {
            "cloud": "test",
            "clouds_file": str(self.write_clouds(folder / "clouds.yaml")),
            "images": {"debian12": {"glance": "Debian 12", "user": "debian"}},
            "external_network": "public",
            "controller": "198.51.100.7",
            "ssh_args": ["-o", "ProxyCommand=false"],
        } | changes
        return {key: value for key, value in settings.items() if value is not None}

    def drive(self, server, name):
        """A file of the config drive that Nova made for a server."""
        text = (self.folder / "servers" / server / "drive/openstack/latest" / name).read_text()
        return json.loads(text) if name.endswith(".json") else text


@contextmanager
def running_openstack():
    with running_container() as folder, Front(folder) as front, Front(folder) as side:
        yield OpenStack(folder, front, side)
