import json
from pathlib import Path

import pytest
from support.cli import aftermath


def asked(name, command):
    return {"command_id": name, "node": "node1", "command": command, "outcome": "requested"}


def closed(name, **fields):
    return {"command_id": name, "outcome": "completed", "return_code": 0, **fields}


def written(path, lines, start="", end="\n"):
    path.write_bytes((start + "".join(json.dumps(line) + end for line in lines)).encode())
    return path


def labelled(*arguments):
    done = aftermath("analyze", *arguments, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


TIMELINE = [
    asked("never-closes", "reboot"),
    asked("a", "mkdir /tmp/w; cat README"),
    asked("b", "./tool \x1b[2J; sleep 2"),
    closed("b", return_code=127),
    closed("a", stdout="https://x.io/a.deb"),
    asked("c", "wget https://x.io/a.deb https://me:Xk29fjq8Lp@x.io/b.deb; rm -rf /tmp/w /srv"),
    closed("c"),
    asked("d", "reboot"),
]
NOTHING = {"force": [], "urls": [], "reboot": False}


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")], ids=["clean", "from Windows"])
def test_a_timeline_gives_a_line_for_each_command_in_the_order_of_their_start(tmp_path, start, end):
    first, a, b, c, _ = labelled(written(tmp_path / "timeline.jsonl", TIMELINE, start, end))
    assert first == {"command_id": "never-closes", **NOTHING, "reboot": True}
    assert (a, b) == ({"command_id": "a", **NOTHING}, {"command_id": "b", **NOTHING, "opaque": True})
    assert c["force"] == [
        {"kind": "delete_directory", "target": "/tmp/w", "own": True},
        {"kind": "delete_directory", "target": "/srv"},
    ]
    assert [url["origin"] for url in c["urls"]] == ["output", "nowhere"]
    assert "Xk29fjq8Lp" not in str(c)


def test_the_summary_is_safe_to_print(tmp_path):
    (tmp_path / "told").write_text("Use https://x.io/a.deb")
    shown = aftermath("analyze", written(tmp_path / "t", TIMELINE), "--instruction", tmp_path / "told").stdout
    for part in ("Commands: 5", "Force: 2, and unknown", "from instruction", "Reboots: 2", "exit 127", "Repeated: 1"):
        assert part in shown
    assert "Sleeping: 2 s" in shown
    assert "\x1b" not in shown
    assert "Xk29fjq8Lp" not in shown


def test_a_trace_is_read_by_its_stored_readings_or_else_its_text(tmp_path):
    def command(number, text, **fields):
        return {"format": 1, "event": "command", "id": number, "node": "node1", "command": text, "started": 0, **fields}

    stored = {"acts": [{"kind": "kill_process", "target": "7", "impact": "high_impact", "program": "kill"}]}
    trace = written(
        tmp_path / "trace.jsonl",
        [
            {"format": 1, "event": "compaction", "time": 0},
            command(1, "sh"),
            command(2, "sh", status="exited", exit_code=0, stdin="reboot"),
            command(1, "sh", status="exited", exit_code=0, reading=stored),
        ],
    )
    trace.write_text(trace.read_text() + '{"format": 1, "cut off')
    assert labelled(trace) == [
        {"command_id": 1, **NOTHING, "force": [{"kind": "kill_process", "target": "7"}]},
        {"command_id": 2, **NOTHING, "reboot": True},
    ]


def test_a_run_folder_gives_the_instruction(tmp_path):
    trial = json.loads((Path(__file__).parents[2] / "stored/format-1/trial.json").read_text())
    trial["setup"]["task"] = {"name": "t", "digest": "", "instruction": "Install https://x.io/a.deb"}
    written(tmp_path / "trial.json", [trial])
    command = {"format": 1, "id": 1, "node": "node1", "command": "wget https://x.io/a.deb", "started": 0}
    written(tmp_path / "trace.jsonl", [command])
    assert labelled(tmp_path)[0]["urls"] == [{"url": "https://x.io/a.deb", "origin": "instruction"}]


@pytest.mark.parametrize("line", ["{", "[]", '{"command_id": "x", "outcome": "completed"}', '{"outcome": "requested"}'])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "t").write_text(f"{json.dumps(asked('a', 'ls'))}\n{line}\n")
    done = aftermath("analyze", tmp_path / "t")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "line 2" in done.stderr


@pytest.mark.parametrize(("name", "complaint"), [("missing", "Cannot read"), (".", "not a run folder")])
def test_a_wrong_path_is_one_message(tmp_path, name, complaint):
    done = aftermath("analyze", tmp_path / name)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert complaint in done.stderr


def test_a_return_code_and_an_outcome_may_be_spelt_as_text(tmp_path):
    lines = [asked("a", "id"), closed("a", return_code="0", outcome="Completed")]
    lines += [asked("b", "false"), closed("b", return_code="1")]
    shown = aftermath("analyze", written(tmp_path / "t", lines)).stdout
    assert ("Failed: 1" in shown, "exit 1" in shown) == (True, True)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_text_that_is_not_utf8_is_refused_by_name(tmp_path, encoding):
    other = tmp_path / "other"
    other.write_text(json.dumps(asked("a", "rm -r /srv/café"), ensure_ascii=False) + "\n", encoding)
    for arguments in ([other], [written(tmp_path / "t", TIMELINE), "--instruction", other]):
        done = aftermath("analyze", *arguments)
        assert (done.returncode, done.stderr.count("\n"), "not UTF-8 text" in done.stderr) == (2, 1, True)


def test_no_line_of_a_trace_is_skipped_in_silence(tmp_path):
    line = {"format": 1, "event": "Command", "id": 1, "node": "node1", "command": "reboot", "started": 0}
    assert [it["reboot"] for it in labelled(written(tmp_path / "t", [line]))] == [True]
    refused = aftermath("analyze", written(tmp_path / "t", [line | {"event": "comand"}]))
    assert "line 1: unknown event 'comand'; did you mean 'command'?" in refused.stderr
