import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def test_arrives(nodes):
    """A message on app1 arrives in its file on loghost."""
    mark = secrets.token_hex(4)

    def arrives():
        nodes["app1"].check_output("logger --priority local3.info %s", mark)
        return nodes["loghost"].run("grep %s /var/log/remote/app1.log", mark)

    # An rsyslog that started before the network drops messages until it tries again, after 30 s.
    eventually(arrives, seconds=45)


def test_new_host(nodes):
    """A further host that sends over TCP gets a file of its own."""
    mark = secrets.token_hex(4)
    eventually(lambda: nodes["app2"].run("logger --server loghost --port 514 --tcp --rfc3164 %s", mark))
    prints(nodes["loghost"], f"grep {mark} /var/log/remote/app2.log", mark)
