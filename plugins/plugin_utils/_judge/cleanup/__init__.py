"""Setting litter aside and putting it back: `cleanup.yml`, `restore.yml` and the steps that they run."""
