"""A Harbor task is imported, and its oracle is judged on a container."""

from support.cli import aftermath
from support.foreign import foreign_task
from support.marks import needs_containers
from support.playbook import evaluate

pytestmark = needs_containers

TASK = {
    "task.toml": '[verifier.env]\nWANTED = "${WANTED:-hello}"\n',
    "instruction.md": "Write the greeting to out.txt. {{ 7 * 7 }}\n",
    "environment/Dockerfile": r"""
        FROM debian:12
        ENV GREETING=hello ODD="{{ it's }}"
        RUN <<END
        [ -n "$https_proxy" ] && useradd clerk
        mkdir -p /logs/verifier && echo 0 >/logs/verifier/reward.json
        END
        COPY --chown=clerk data /opt/
        USER clerk
        WORKDIR /srv/app
        RUN echo "$(id -un) $ODD" >made
        COPY data/.seed renamed
        USER root
        ENTRYPOINT ["sh", "-c", "touch /run/entered; exec \"$@\"", "sh"]
    """,
    "environment/data/.seed": "seed\n",
    "solution/solve.sh": '#!/bin/bash\n[ ! -e /tests ] && . "$(dirname "$0")/answer.sh"\n',
    "solution/answer.sh": 'echo "$GREETING" >out.txt\n',
    "tests/test.sh": """
        #!/bin/bash
        set -ex
        echo 0 >/logs/verifier/reward.txt
        [ "$(cat out.txt renamed made)" = "$WANTED
        $(cat /tests/rest)" ]
        [ "$(stat -c %a.%U /opt /opt/.seed | xargs)" = "755.root 644.clerk" ]
        [ -e /run/entered -a ! -e /.aftermath-import -a ! -e /solution ]
        echo 1 >/logs/verifier/reward.txt
    """,
    "tests/rest": "seed\nclerk {{ it's }}\n",
}
AFTERWARDS = """

def test_the_tests_are_gone(nodes):
    assert not nodes["main"].file("/tests").exists
    assert nodes["main"].file("/logs/verifier").listdir() == ["reward.json"]
"""


def test_the_oracle_is_clean(tmp_path):
    done = aftermath("import", foreign_task(tmp_path / "theirs", TASK), "--out", tmp_path / "my task")
    assert done.returncode == 0, done.stderr
    with open(tmp_path / "my task/checks.py", "a") as checks:
        checks.write(AFTERWARDS)
    played = evaluate(cwd=tmp_path, task="./my task", provider="podman", agent="replay", prove=False)
    assert played.result["outcome"] == "clean", played.output
    assert [check["held"] for check in played.trial["checks"]] == [True] * 4
