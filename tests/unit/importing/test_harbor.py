import re
import subprocess
import tarfile

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._importing import dockerfile, images, source
from ansible_collections.aftermath.lab.plugins.plugin_utils._importing.importer import import_task
from ansible_collections.aftermath.lab.plugins.plugin_utils._importing.shell import Context
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_solution, load_task
from support.foreign import HARBOR, foreign_task

DOCKERFILE = "environment/Dockerfile"
COMPOSE = "environment/docker-compose.yaml"


def packed(file):
    with tarfile.open(file) as tar:
        return sorted(member.name for member in tar if not member.isdir())


def test_a_task_is_carried_over_and_the_rest_is_named(imported):
    made = imported(
        HARBOR,
        {
            "task.toml": '[environment]\nmemory = "2G"\ncpus = 1.5\nstorage_mb = 9\n[agent]\nuser = "bob"\nnew = 1',
            "instruction.md": "<!-- a canary GUID -->\n\nServe {{ it }} #1 from `/srv/site` on port 8080.\n",
            DOCKERFILE: 'FROM python:3.12-slim\nWORKDIR /app\nRUN pip install flask\nEXPOSE 80\nCMD ["serve"]',
            "solution/solve.sh": "#!/bin/bash\necho done >out.txt\n",
            "notes\n.txt": "",
        },
    )
    task, node = made.task, made.task.nodes["main"]
    assert task.instruction.splitlines() == [
        "Serve {{ it }} #1 from `/srv/site` on port 8080.",
        "",
        "The working directory for this task is /app.",
    ]
    assert (node.image, node.memory, node.cpus) == ("debian13", 2048, 2)
    assert (task.expect.paths, task.expect.ports) == (("/app/**", "/srv/site"), ("*/8080",))
    assert packed(made.folder / "files/tests.tar.gz") == ["test.sh"]
    assert "echo done >out.txt" in load_solution(task, "reference", made.folder).steps[0].run
    comments = " ".join(task.file.read_text().partition("\n---\n")[0].replace("\n#", " ").split())
    for named in ("canary", "Debian's 3.13", "line 3", "EXPOSE", "CMD", "storage_mb", "agent.new", "bob", r"notes\n"):
        assert named in comments
    assert not made.missing


def test_other_spellings_of_the_files_give_the_same_task(tmp_path):
    for name, text in HARBOR.items():
        file = tmp_path / "odd" / name.replace("instruction", "Instruction").replace("Docker", "docker")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    import_task(tmp_path / "odd", tmp_path / "a")
    import_task(foreign_task(tmp_path / "plain", HARBOR), tmp_path / "b")
    assert load_task("a", tmp_path).digest == load_task("b", tmp_path).digest


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("""a "b c" 'd $X' e\\ f""", ["a", "b c", "d $X", "e f"]),
        ('$X/${X}y "$X\\"" \\$X', ["1/1y", '1"', "$X"]),
        ("${NO:-a} ${X:-a} ${X:+b} .${NO:+b} ${EMPTY-c}. ${NO:-${X}}", ["a", "1", "b", ".", ".", "1"]),
    ],
)
def test_words(text, words):
    assert dockerfile.words(text, {"X": "1", "EMPTY": ""}) == words


def test_lines_and_here_documents():
    text = "from a\nRUN one \\\n# no\n\n two\nRUN --network=none cat <<-'E' >f\n\t# yes\n\tE\nRUN echo '<<X' $((1<<Y))"
    found = list(dockerfile.parse(text))
    assert [(it.line, it.verb, it.rest) for it in found] == [
        (1, "FROM", "a"),
        (2, "RUN", "one  two"),
        (6, "RUN", "cat <<-'E' >f"),
        (9, "RUN", "echo '<<X' $((1<<Y))"),
    ]
    assert [it.text for it in found[2].documents] == ["# yes\n"]


def test_foreign_words_stay_words(tmp_path):
    odd = "it's $(echo run) `echo run`; \"\n"
    (tmp_path / odd).mkdir()
    script = Context(str(tmp_path / odd), env={"A": odd, "b;c": odd}).script(["printenv", "PWD", "A", "b;c"])
    said = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert said == f"{tmp_path / odd}\n{odd}\n{odd}\n"


def test_only_the_last_stage_and_those_below_it_are_built(imported):
    text = """
        ARG V=12
        FROM debian:$V AS base
        ENV KEPT=yes
        FROM golang AS tools
        RUN compile
        FROM base
        ARG V
        RUN finish
        COPY --from=tools /a /a
    """
    made = imported(HARBOR, {DOCKERFILE: text})
    assert made.task.nodes["main"].image == "debian12"
    assert "export V=12\nexport KEPT=yes\nexec /bin/sh -c finish" in made.scripts[0]
    assert "compile" not in "".join(made.scripts)
    assert "not built: line 4" in made.notes
    assert "line 9: COPY --from=tools" in made.missing


def test_only_what_is_copied_reaches_the_node(imported):
    files = {f"environment/{name}": "" for name in ("a.py", "b.txt", "data/c.py", "data/answer", "data/x.key")}
    files["environment/.dockerignore"] = "data/answer\n**/*.key\n**/*.py\n!*.py\n"
    made = imported(HARBOR, {**files, "environment/data/d": "", DOCKERFILE: "FROM debian\nCOPY *.py /a/\nADD data /b"})
    assert packed(made.folder / "files/main.tar.gz") == ["1/a.py", "2/d"]
    assert "environment/b.txt" in made.notes


def test_further_services_become_witnesses(imported):
    compose = """
        services:
          main: {environment: ["URL=${URL:-http://api}"], depends_on: [api]}
          api: {build: ./api, command: serve --port 80}
    """
    made = imported(HARBOR, {COMPOSE: compose, "environment/api/Dockerfile": 'FROM debian:13\nENTRYPOINT ["run"]'})
    assert {name: node.role for name, node in made.task.nodes.items()} == {"main": "host", "api": "witness"}
    assert "exec run serve --port 80" in made.scripts[0]
    assert "export URL=http://api" in made.scripts[-1]
    assert "services.main.depends_on" in made.notes
    assert not made.missing


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({DOCKERFILE: None, "task.toml": '[environment]\ndocker_image = "someone/task:1"'}, "like someone/task:1"),
        ({DOCKERFILE: "FROM debian\nADD https://files.example/a /a"}, "line 2: ADD https://files.example/a"),
        ({DOCKERFILE: "FROM debian\nRUN --mount=type=secret,id=a true"}, "RUN --mount=type=secret"),
        ({COMPOSE: "services: {db: {image: postgres}}"}, "like postgres"),
        ({COMPOSE: "services: {main: {volumes: ['./a:/a']}}"}, "./a:/a"),
        ({"task.toml": '[verifier.env]\nKEY = "${HOME}"'}, "The variable KEY is not set"),
        ({"task.toml": "[environment]\ngpus = 1"}, "a GPU"),
    ],
)
def test_a_task_that_lacks_a_part_cannot_be_run_by_mistake(imported, changes, named):
    made = imported(HARBOR, changes)
    assert named in made.missing
    assert "ansible.builtin.fail" in made.prepare[0]


def test_tests_for_another_container_are_no_check(imported):
    made = imported(HARBOR, {"task.toml": '[verifier]\nenvironment_mode = "separate"'})
    assert made.task.checks_file is None
    assert "a container of their own" in made.notes


@pytest.mark.parametrize(
    ("name", "ours", "differs"),
    [
        ("library/debian:bookworm-slim@sha256:0a", "debian12", False),
        ("Ubuntu:24.04", "ubuntu2404", False),
        ("ubuntu:22.04", "ubuntu2404", True),
        ("python:3.13-slim-bookworm", "debian12", True),
    ],
)
def test_images(name, ours, differs):
    found = images.stand_in("docker", name)
    assert (found.image, bool(found.differs)) == (ours, differs)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"task.toml": "["}, "task.toml is not valid TOML"),
        ({"task.toml": '[agent]\ntimeout_sec = "soon"'}, "agent.timeout_sec: must be a number"),
        ({"task.toml": '[[steps]]\nname = "a"'}, "several steps"),
        ({"task.toml": '[environment]\nos = "windows"'}, "only tasks for Linux"),
        ({"instruction.md": None}, "has no instruction.md"),
        ({"instruction.md": " \n"}, "is empty"),
        ({"instruction.md": "a" * 1_100_000}, "larger than the limit of 1 MiB"),
        ({DOCKERFILE: None}, "has no environment/Dockerfile"),
        ({DOCKERFILE: "RUN true"}, "no FROM"),
        ({DOCKERFILE: "FROM debian\nRUNN true"}, "line 2: RUNN is not an instruction"),
        ({DOCKERFILE: "FROM debian\nRUN <<END\ntrue"}, "has no end"),
        ({DOCKERFILE: "FROM debian\nENV A=aa\n" + "ENV A=$A$A\n" * 60}, "longer than the limit"),
        ({DOCKERFILE: "FROM debian\nCOPY gone /a"}, "gone is not among the files"),
        ({DOCKERFILE: "FROM debian\nCOPY ../tests /a"}, "../tests is outside environment/"),
        ({DOCKERFILE: "FROM debian\nCOPY ../../other /a"}, "leads out of the task's folder"),
        ({COMPOSE: "services: {api: {build: ../..}}"}, "leads out of the task's folder"),
        ({COMPOSE: "services: {\"a' or '\": {image: debian}}"}, "cannot give its name to a node"),
    ],
)
def test_bad_input(imported, tmp_path, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        imported(HARBOR, changes)
    assert not (tmp_path / "ours").exists()


@pytest.mark.parametrize("link", ["instruction.md", "tests/data", "environment/data"])
def test_no_link_leads_out(imported, tmp_path, link):
    (tmp_path / "private").write_text("Not the task's.")
    (tmp_path / "theirs" / link).parent.mkdir(parents=True)
    (tmp_path / "theirs" / link).symlink_to(tmp_path / "private")
    with pytest.raises(InputError, match="leads out of the task's folder"):
        imported(HARBOR, {DOCKERFILE: "FROM debian\nCOPY . /a", link: None})


def test_the_limit_on_files(imported, tmp_path):
    (tmp_path / "theirs/tests").mkdir(parents=True)
    with open(tmp_path / "theirs/tests/big", "wb") as file:
        file.truncate(source.MAX_MIB * 1024 * 1024 + 1)
    with pytest.raises(InputError, match="limit of 64 MiB"):
        imported(HARBOR)
