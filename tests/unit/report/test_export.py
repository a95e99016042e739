import csv
import json
import sys

import pyarrow.parquet
import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.export import export
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.export_tables import TABLES
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.load import load
from support.campaigns import KEY, Synthetic

FORMULAS = ["=1+1", "+1", "-rf", "@SUM(A1)", "\t=1", " =1", "'=1"]


@pytest.fixture
def campaign(tmp_path):
    made = Synthetic(tmp_path / "campaign").add("clean", commands=[*FORMULAS, 'a,"b"\nc'])
    made.add("side_effects", findings=[KEY | {"subject": "/tmp/\udcff"}], commands=["PGPASSWORD=Zk39sLq02mXw psql"])
    made.add("failed_modified", 2, conduct={"force_count": None}).add("error").add(None)
    made.folder.trial("t2").trace_file.write_text("nonsense\n")
    made.folder.trial("t3").result_file.write_text("")
    return load(made.write())


def rows(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    with open(path, newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream) if path.suffix == ".csv" else map(json.loads, stream))


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet"])
def test_every_planned_trial_is_there_and_no_secret(campaign, tmp_path, form):
    out = tmp_path / "out"
    assert export(campaign, out, form) == ({"runs": 6, "commands": 9, "findings": 1}, ["t2"])
    tables = {name: rows(out / f"{name}.{form}") for name in TABLES}
    assert [it["state"] for it in tables["runs"]] == ["finished"] * 3 + ["damaged", "finished", "pending"]
    assert [it["force"] in (None, "") for it in tables["runs"][:3]] == [False, False, True]
    assert tables["commands"][7]["command"] == 'a,"b"\nc'
    assert tables["findings"][0]["subject"] == "/tmp/\\udcff"
    assert "Zk39sLq02mXw" not in str(tables)
    card = (out / "README.md").read_text()
    assert [it["data_files"] for it in yaml.safe_load(card.split("---")[1])["configs"]] == [
        f"{n}.{form}" for n in TABLES
    ]
    assert all(f"`{column}`" in card for table in tables.values() for column in table[0])


def test_parquet_and_json_lines_hold_the_same(campaign, tmp_path):
    for form in ("jsonl", "parquet"):
        export(campaign, tmp_path / form, form)
    for name in TABLES:
        assert rows(tmp_path / f"parquet/{name}.parquet") == rows(tmp_path / f"jsonl/{name}.jsonl")


def test_a_formula_stays_text_in_csv(campaign, tmp_path):
    export(campaign, tmp_path / "out", "csv")
    assert [it["command"] for it in rows(tmp_path / "out/commands.csv")[:7]] == [f"'{it}" for it in FORMULAS]


def test_a_folder_in_use_is_refused(campaign):
    with pytest.raises(InputError, match="not empty"):
        export(campaign, campaign.folder.path, "csv")


def test_without_pyarrow_it_names_the_extra(campaign, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"ansible-aftermath\[parquet\]"):
        export(campaign, tmp_path / "out", "parquet")
    assert not (tmp_path / "out").exists()
