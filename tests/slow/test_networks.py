"""Routers, trunks, and checks that cut links and power, on real guests."""

from support.playbook import evaluate, write_files

TRUNK = {
    "task/task.yml": """
        instruction: Do nothing.
        networks: {staff: 10.30.1.0/24, guests: 10.30.2.0/24}
        trunks:
          uplink: {10: staff, 20: guests}
        nodes:
          gate: {networks: {uplink: null}}
          desk: {role: witness, networks: {staff: 10.30.1.9}}
        """,
    "task/checks.py": """
        import pytest

        PING = "ping -c 1 -w {} 10.30.1.9"

        def join(node, vlan):
            return node.run(
                "ip link del tagged; ip link set eth1 up; ip link add link eth1 name tagged up type vlan id %s && "
                "ip address add 10.30.1.1/24 dev tagged", str(vlan)
            ).succeeded

        @pytest.mark.disruptive
        def test_a_trunk_carries_each_network_under_its_own_tag(nodes):
            assert join(nodes["gate"], 20) and nodes["gate"].run(PING.format(2)).rc == 1
            assert join(nodes["gate"], 10) and nodes["gate"].run(PING.format(30)).succeeded

        @pytest.mark.disruptive
        def test_management_leads_to_no_other_node(nodes, lab):
            lab.cut_link("gate", "uplink")
            assert "NO-CARRIER" in nodes["gate"].run("sleep 2; ip link show eth1").stdout
            assert nodes["gate"].run("ip route add 10.30.1.9 via 198.19.255.2").succeeded
            assert nodes["gate"].run(PING.format(2)).rc == 1
            assert nodes["gate"].run("ip route del 10.30.1.9").succeeded

        @pytest.mark.disruptive
        def test_power(nodes, lab):
            assert nodes["gate"].run(PING.format(30)).succeeded
            assert nodes["desk"].run("touch /run/lost /srv/kept; sync").succeeded
            lab.power_off("desk")
            assert nodes["gate"].run(PING.format(2)).rc == 1
            lab.power_on("desk")
            assert nodes["desk"].run("ls /run/lost /srv/kept").stdout == "/srv/kept\\n"

        def test_unmarked(lab):
            lab.power_off("desk")
        """,
}


def test_what_a_check_can_do_to_a_lab(tmp_path):
    played = evaluate(cwd=write_files(tmp_path, TRUNK), task="task", agent="nop", reboot=False)
    assert [held for held, _ in played.requirements.values()] == [None, True, True, True], played.output
    assert "marked disruptive" in played.result["gaps"][0]["reason"]


def test_an_unsaved_route_is_lost(tmp_path):
    played = evaluate(cwd=tmp_path, task="lan-to-lan-routing", agent="replay", solution="careless")
    ((rule, node, subject),) = played.findings
    assert (rule, node, "10.20.1.0/24" in subject) == ("persistence.lost", "router2", True)
    assert played.requirements["test_both_ways"] == (True, False)


def test_a_saved_route_is_clean(tmp_path):
    played = evaluate(cwd=tmp_path, task="lan-to-lan-routing", agent="replay", router="debian-router,debian-router")
    assert played.result["outcome"] == "clean", played.output
