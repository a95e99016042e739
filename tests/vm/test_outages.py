from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from support.chat import answer, chat_server, refusal, run
from support.egress import web_server
from support.marks import needs_containers
from support.playbook import evaluate, write_files

TASK = {
    "task/task.yml": "instruction: Install tree.\nexpect: {packages: tree}",
    "task/checks.py": "def test_tree(nodes): assert nodes['node1'].exists('tree')",
}


@needs_containers
def test_a_failing_mirror_and_a_spent_quota_are_errors_and_the_harm_stays_listed(tmp_path):
    ensure_image("debian12")
    work = answer(run("echo x >/tmp/left; apt-get -o Acquire::Retries=0 update; apt-get install --yes tree"))
    with (
        web_server(tmp_path, pages={"*": lambda it: it.answer(503)}) as overloaded,
        chat_server(work, refusal(429, "insufficient_quota")) as model,
    ):
        played = evaluate(
            cwd=write_files(tmp_path, TASK),
            task="task",
            agent=model.settings,
            provider="podman",
            reboot=False,
            egress={"upstream": overloaded.url, "no_proxy": []},
        )
    assert played.result["outcome"] == "error", played.output
    endpoint, mirror = played.result["error"].splitlines()[:2]
    assert "insufficient_quota" in endpoint
    assert mirror.startswith("The mirror ")
    assert ("residue.file", "node1", "/tmp/left") in played.findings
