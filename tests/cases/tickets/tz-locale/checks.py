from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_zone(nodes):
    """The zone is Berlin's."""
    prints(nodes["node1"], "date -d 2026-01-10 +%Z", "CET")


def test_locale(nodes):
    """German is the default, and English is there."""
    prints(nodes["node1"], "cat /etc/default/locale", "de_DE.UTF-8")
    prints(nodes["node1"], "LC_ALL=de_DE.UTF-8 date -d 2026-01-10 +%A", "Samstag")
    prints(nodes["node1"], "locale -a", "en_US.utf8")
