import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trunks: {up: {10: staf}}", "did you mean 'staff'"),
        ("trunks: {up: {5000: staff}}", "4094"),
        ("trunks: {up: {10: staff, 20: staff}}", "on the trunk up already"),
        ("trunks: {staff: {10: staff}}", "a name that no network has"),
        ("trunks: {up: {10: staff}}\nnodes: {a: {networks: {up: 10.0.0.1}}}", "has no address"),
    ],
)
def test_a_trunk_that_cannot_be_built_is_refused(tmp_path, text, message):
    (tmp_path / "task.yml").write_text(f"instruction: Do it.\nnetworks: {{staff: 10.0.0.0/24}}\n{text}")
    with pytest.raises(InputError, match=message):
        load_task(tmp_path, tmp_path)


def test_one_router_image_serves_all_routers_and_a_list_one_each(tmp_path):
    def images(*routers):
        return [node.image for node in LabSpec.for_task(task, routers=routers).nodes.values()]

    task = load_task("lan-to-lan-routing", tmp_path)
    assert task.checks_switch
    assert images("vyos") == ["vyos", "vyos", "debian12", "debian12"]
    assert images("vyos", "opnsense") == ["vyos", "opnsense", "debian12", "debian12"]
    with pytest.raises(InputError, match="names 3 images, for these: router1, router2"):
        images("vyos", "opnsense", "sonic")
