"""`cleanup.yml` and `restore.yml` on a virtual machine, with a real reboot between them."""

from support.litter import clean_up_and_restore


def test_every_kind_of_step_is_taken_and_undone(lab, tmp_path):
    clean_up_and_restore(lab, tmp_path)
