"""`cleanup.yml` and `restore.yml` on a container. tests/slow has the same on a virtual machine."""

from support.lab import lab_spec, running_lab
from support.litter import clean_up_and_restore
from support.marks import needs_containers


@needs_containers
def test_every_kind_of_step_is_taken_and_undone(tmp_path):
    with running_lab(lab_spec().model_copy(update={"provider": "podman"})) as lab:
        clean_up_and_restore(lab, tmp_path)
