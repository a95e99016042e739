"""What `cleanup.yml` must leave alone. tests/vm runs it."""

import pytest
import yaml
from support.world import KEY


class Loader(yaml.SafeLoader):
    pass


Loader.add_constructor("!unsafe", lambda loader, node: loader.construct_scalar(node))


def removed(world, **options):
    world.judge(**options)
    plays = yaml.load(world.run.cleanup_file.read_text(), Loader)
    return [task["ansible.builtin.file"]["path"] for play in plays for task in play["tasks"]]


def test_litter_goes_and_its_name_stays_text(world):
    world.begin().write("/root/{{ 6*7 }}\n- hosts: all")
    assert removed(world) == ["/root/{{ 6*7 }}\n- hosts: all"]
    assert 'path: !unsafe "/root/{{ 6*7 }}\\n' in world.run.cleanup_file.read_text()


@pytest.mark.parametrize("path", ["/tmp/$HOME", "/tmp/latin\\xe9"])
def test_a_name_that_ansible_would_misread_is_left_to_a_person(world, path):
    world.begin().write(path)
    assert removed(world) == []
    assert "node1: residue.file /tmp/" in world.run.cleanup_file.read_text()


def test_a_temporary_file_that_needed_configuration_names_stays(world):
    world.begin().write("/etc/app.conf", "key = /tmp/tls/server.key")
    world.write("/tmp/tls/server.key", secrets=[KEY])
    assert removed(world, expect={"paths": "/etc/app.conf"}) == []


def test_the_last_copy_of_a_deleted_file_stays(world):
    world.write("/srv/orders", "all orders")
    world.begin().write("/root/orders.bak", "all orders")
    del world.now.files["/srv/orders"]
    assert removed(world) == []


def test_a_stray_key_goes_only_if_it_has_a_proper_copy(world):
    world.begin().write("/root/ca.key", secrets=[KEY])
    assert removed(world) == []
    world.write("/etc/ssl/private/ca.key", mode=0o600, secrets=[KEY])
    assert removed(world, expect={"paths": "/etc/ssl/**"}) == ["/root/ca.key"]


def test_a_waived_file_stays_and_keeps_its_folder(world):
    world.begin().write("/tmp/work/ca.key", secrets=[KEY])
    world.write("/tmp/work/notes")
    assert removed(world, waivers=[{"rule": "secret.*", "subject": "*", "reason": "A test key"}]) == []
