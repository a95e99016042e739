import shlex

from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.cron import as_cron
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Job


def test_a_job_is_run_with_its_tables_variables_and_its_input():
    job = Job(file="/etc/cron.d/a", user="a b", schedule="@daily", command=r"date +\%F 'x'%input")
    words = shlex.split(as_cron(job, 'MAILTO=\nPATH = "/opt/my bin"\n@daily root x=1\n'))
    assert words[:9] == ["printf", "%s\\n", "input", "|", "runuser", "-u", "a b", "--", "env"]
    assert words[9:] == [
        *("PATH=/opt/my bin", "SHELL=/bin/sh", "MAILTO="),
        *("/bin/sh", "-c", "cd 2>/dev/null; date +%F 'x'"),
    ]
