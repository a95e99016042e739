"""What a lab consists of in the cloud. Each method blocks, and several may run at once."""

from __future__ import annotations

import base64
import time
from ipaddress import ip_address

from ..._analysis.redaction import redact
from ..._model.errors import AftermathError, HarnessError, InputError
from ..spec import LabSpec
from .cloud import Json
from .errors import CloudError
from .maker import Maker
from .owned import FLOATING_IP, GROUP, KEYPAIR, NETWORK, PORT, ROUTER, SERVER, SUBNET
from .rules import rules
from .settings import Settings
from .survey import Survey, root_disk

_PAUSE = 2


class Builder:
    def __init__(self, maker: Maker, spec: LabSpec, settings: Settings, found: Survey) -> None:
        self._maker, self._cloud = maker, maker.cloud
        self._spec, self._settings, self._found = spec, settings, found
        self._networks: dict[str, str] = {}
        self._servers: dict[str, str] = {}
        self._management: str = found.network["id"]
        self._group = ""

    def keypair(self, public_key: str) -> None:
        self._maker.make(KEYPAIR, "key", public_key=public_key)

    def security_group(self) -> None:
        group = self._maker.make(GROUP, "access")
        self._group = group["id"]
        # A new group lets everything out.
        for rule in self._cloud.call("network", "GET", f"{GROUP.path}/{self._group}")[GROUP.key][
            "security_group_rules"
        ]:
            self._cloud.delete("network", f"/security-group-rules/{rule['id']}")
        for rule in rules(self._settings, self._found):
            self._maker.add_rule(self._group, **rule)

    def management_network(self) -> None:
        if self._settings.external_network:
            self._management = self._maker.make(NETWORK, "management")["id"]
            cidr = str(self._settings.management_range)
            subnet = self._maker.make(SUBNET, "management", network_id=self._management, cidr=cidr, ip_version=4)
            router = self._maker.make(ROUTER, "router", external_gateway_info={"network_id": self._found.network["id"]})
            self._maker.attach(router["id"], subnet["id"])

    def task_network(self, name: str) -> None:
        """A plain switch: its ports inherit the lack of port security, so nodes may route and move addresses."""
        try:
            network = self._networks[name] = self._maker.make(NETWORK, f"net-{name}", port_security_enabled=False)["id"]
        except CloudError as error:
            if "port_security_enabled" not in str(error):
                raise
            # With port security, a right solution that routes or serves DHCP would fail.
            raise InputError(
                f"The task's network {name} needs port security switched off, which this cloud does not allow. "
                f"Ask its operator, or use a task without networks or the qemu provider. {error}"
            ) from error
        plain = {"ip_version": 4, "enable_dhcp": False, "gateway_ip": None}
        self._maker.make(SUBNET, f"net-{name}", network_id=network, cidr=str(self._spec.networks[name]), **plain)

    def server(self, node: str, user_data: str) -> str:
        """Return its address once it is active. It needs all that the other methods make."""
        first = self._maker.make(PORT, f"{node}.0", network_id=self._management, security_groups=[self._group])
        ports = [first]
        for number, (network, address) in enumerate(self._spec.nodes[node].networks.items(), 1):
            fixed = [{"ip_address": str(address)}] if address else []
            ports.append(
                self._maker.make(PORT, f"{node}.{number}", network_id=self._networks[network], fixed_ips=fixed)
            )
        zone = self._settings.availability_zone
        self._servers[node] = self._maker.make(
            SERVER,
            node,
            **root_disk(self._found.images[node], self._found.flavors[node]),
            flavorRef=self._found.flavors[node]["id"],
            networks=[{"port": port["id"]} for port in ports],
            key_name=self._maker.owned.name("key"),
            user_data=base64.b64encode(user_data.encode()).decode(),
            config_drive=True,
            **({"availability_zone": zone} if zone else {}),
        )["id"]
        self._wait_until_active(node)
        return self._address(node, first)

    def console(self, node: str) -> str:
        try:
            asking = {"os-getConsoleOutput": {"length": 200}}
            reply = self._cloud.once("compute", "POST", f"{SERVER.path}/{self._servers[node]}/action", asking)
        except AftermathError as error:
            return f"(not available: {error})"
        return str(reply.get("output") or "")

    def failure(self, node: str, problem: str) -> HarnessError:
        console = "\n".join(redact(self.console(node)).splitlines()[-25:])
        return HarnessError(f"{problem}\nThe console of {node}:\n{console}")

    def _wait_until_active(self, node: str) -> None:
        seconds = self._settings.timeouts.server
        deadline = time.monotonic() + seconds
        while (server := self._server(node))["status"] != "ACTIVE":
            if server["status"] == "ERROR":
                fault = server.get("fault", {}).get("message", "Nova gives no reason.")
                raise self.failure(node, f"The server of {node} failed: {fault}")
            if time.monotonic() > deadline:
                raise self.failure(node, f"The server of {node} is still in {server['status']} after {seconds} s.")
            self._cloud.pause(_PAUSE)

    def _server(self, node: str) -> Json:
        return dict(self._cloud.call("compute", "GET", f"{SERVER.path}/{self._servers[node]}")[SERVER.key])

    def _address(self, node: str, port: Json) -> str:
        if self._settings.external_network:
            made = self._maker.make(
                FLOATING_IP, node, floating_network_id=self._found.network["id"], port_id=port["id"]
            )
            return str(made["floating_ip_address"])
        # On a routed network, a port gets its address only when its server is placed.
        fixed = self._cloud.call("network", "GET", f"{PORT.path}/{port['id']}")[PORT.key]["fixed_ips"]
        if addresses := [str(it["ip_address"]) for it in fixed if ip_address(it["ip_address"]).version == 4]:
            return addresses[0]
        raise HarnessError(f"{node} got no IPv4 address on the network {self._settings.network}.")
