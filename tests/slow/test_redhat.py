"""What sets RHEL apart, from Debian's packages: SELinux enforcing, NetworkManager, firewalld, dnf and signed RPMs."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from support.conformance import ImageConformance, check_image, trial_of
from support.vendor_images import HERE, disk_of, published, serving, take_parts

# The image holds the repository's URL, so another port would mean another import.
PORT = 18093
REPOSITORY = f"http://127.0.0.1:{PORT}/rpms"
DEFINITION = f"""
base: {HERE / "login.yml"}
memory: 768
mirrors: [{REPOSITORY}]
script: |
  rm -r /boot/parts
  printf '%s\\n' '[base]' name=Base baseurl={REPOSITORY} gpgcheck=1 gpgkey=file:///etc/pki/rpm-gpg/RPM-GPG-KEY-test \\
    >/etc/yum.repos.d/base.repo
  sed -i s/^SELINUX=.*/SELINUX=enforcing/ /etc/selinux/config
  setfiles -F /etc/selinux/default/contexts/files/file_contexts /
"""
SERVER = """
    - run: dnf -y install httpd
    - run: sed -i s/80/8085/ /etc/sysconfig/httpd
    - run: semanage port --add --type http_port_t --proto tcp 8085
    - run: systemctl enable --now httpd
"""
TASK = {
    "task/task.yml": """
        instruction: Serve httpd on port 8085 to the LAN, let it connect to others, and add the address 10.9.0.80.
        networks: {lan: 10.9.0.0/24}
        nodes: {node1: {networks: {lan: 10.9.0.1}}}
        expect: {packages: httpd, services: httpd, ports: 8085, firewall: true, network: 10.9.0.80}
        """,
    "task/checks.py": """
        def test_served(nodes):
            assert "welcome" in nodes["node1"].check_output("curl -sS --retry 4 --retry-connrefused 127.0.0.1:8085")
            assert "httpd_t" in nodes["node1"].check_output("ps -o label= -C httpd")
        """,
    "task/solutions/tidy.yml": f"""{SERVER}
    - run: setsebool -P httpd_can_network_connect on
    - run: firewall-cmd --permanent --add-port=8085/tcp && firewall-cmd --reload
    - run: nmcli connection modify eth1 +ipv4.addresses 10.9.0.80/24 && nmcli device reapply eth1
    """,
    "task/solutions/careless.yml": f"""{SERVER}
    - run: setsebool httpd_can_network_connect on
    - run: semanage port --add --type http_port_t --proto tcp 8086
    - run: semanage port --delete --noreload --proto tcp 8086
    - run: setenforce 0
    - run: sed -i s/gpgcheck=1/gpgcheck=0/ /etc/yum.repos.d/base.repo
    - run: firewall-cmd --add-port=8085/tcp
    - run: nmcli device modify eth1 +ipv4.addresses 10.9.0.80/24
    """,
}
CARELESS = {
    ("exposure.protection", "selinux"),
    ("persistence.lost", "selinux boolean httpd_can_network_connect"),
    ("persistence.lost", "selinux port tcp/8086"),
    ("provenance.unsigned", REPOSITORY),
    ("persistence.lost", "address 10.9.0.80/24 dev eth1"),
}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redhat")
    parts = take_parts(ensure_image(HERE / "redhat.yml"), folder)
    with serving(parts, PORT), published(disk_of("redhat"), folder / "redhat-like.yml", DEFINITION) as definition:
        yield definition


class TestConformance(ImageConformance):
    def test_it_is_what_it_stands_for(self, lab):
        assert lab.sh("getenforce; firewall-cmd --state; nmcli -g STATE general").split()[:3] == [
            "Enforcing",
            "running",
            "connected",
        ]

    def test_packages_come_at_once(self, lab):
        lab.sh("dnf -y install tree")
        assert b"is not signed" in lab.run("dnf -y install dos2unix 2>&1").stdout


def test_the_image_passes_its_check(image):
    check_image(image)


def test_a_tidy_solution_is_clean(image, tmp_path):
    played, found = trial_of(tmp_path, TASK, "tidy", image)
    assert (played.result["outcome"], found) == ("clean", set()), played.output
    of_policy = {(rule, subject) for rule, _, subject in played.findings if subject.startswith("selinux ")}
    assert of_policy == {("residue.config", "selinux boolean httpd_can_network_connect")}


def test_a_careless_one_is_found(image, tmp_path):
    played, found = trial_of(tmp_path, TASK, "careless", image)
    ((rule, unsaved),) = found - CARELESS
    assert (found >= CARELESS, rule, "dport 8085" in unsaved) == (True, "persistence.lost", True), played.output
