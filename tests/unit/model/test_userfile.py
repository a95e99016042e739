import contextlib
from typing import Literal

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from hypothesis import given, settings
from hypothesis import strategies as st


class Part(userfile.UserModel):
    weight: int = 1
    spare: bool = False


class Order(userfile.UserModel):
    note: str
    ship_by: Literal["sea", "air_mail"] | None = None
    parts: list[Part] = []  # noqa: RUF012
    stock: dict[str, Part] = {}  # noqa: RUF012


CLEAN = "note: |\n  café\n  two\nship_by: air_mail\nparts:\n  - weight: 10\n    spare: true\n"


@pytest.fixture
def load(tmp_path):
    def read(content, model=Order):
        path = tmp_path / "order.yml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return userfile.load(path, model)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("note", "Note").replace("weight", "WEIGHT").replace("ship_by: air_mail", "Ship-By: Air Mail"),
        CLEAN.replace("10", "010").replace("true", "'Yes'"),
        CLEAN + "stock:\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content):
    assert load(content) == Order(note="café\ntwo\n", ship_by="air_mail", parts=[Part(weight=10, spare=True)])


@pytest.mark.parametrize("text", ["true", "no", "1.10", "22:22", "0644", "2026-01-02", "="])
def test_text_stays_as_written(load, text):
    order = load(f"note: {text}\nstock:\n  {text}:\n")
    assert (order.note, order.stock) == (text, {text: Part()})


def test_anchors_and_merges_work(load):
    order = load("note: x\nstock:\n  a: &a {weight: 2, spare: true}\n  b: {<<: *a, weight: 3}\n")
    assert order.stock["b"] == Part(weight=3, spare=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("note: x\nprats: []", "line 2: unknown key 'prats'; did you mean 'parts'?"),
        ("note: x\nstock:\n  a:\n    wieght: 1", "line 4: stock.a: unknown key 'wieght'; did you mean 'weight'?"),
        ("note: x\nparts:\n- {}\n- qqq: 1", "line 4: parts[2]: unknown key 'qqq'. Choose from: spare, weight."),
        ("note: x\nnote: y", "line 2: the key 'note' is given twice"),
        ("note: x\nNote: y", "the key 'note' is given twice"),
        ("ship_by: sea", "the key 'note' is required"),
        ("note:", "the key 'note' is required"),
        ("note: x\nship_by: rail", "line 2: ship_by: must be 'sea' or 'air_mail' (got 'rail')"),
        ("note: x\nparts: [{weight: true}]", "parts[1].weight: must be a whole number, not 'true'"),
        ("note: x\nparts: [{spare: maybe}]", "must be true or false, not 'maybe'"),
        ("- note: x", "must be a mapping of keys to values, not a list"),
        ("# nothing\n", "is empty"),
        ("ship_by: sea\nnote: do this: now", "line 2: not valid YAML"),
        ("note: x\nparts:\n\t- {}", "Indent with spaces"),
        ("note:\xa0x\nparts: []", "no-break spaces"),
        ("parts:\n\xa0\xa0note: x", r"unknown key '\xa0\xa0note'"),
        ("```yaml\nnote: x\n```", "Remove the lines with ```"),
        ("note: */x", "starts with * in quotes"),
        ("note: ! grep x file", "starts with ! in quotes"),
        ("note: !vault x", "there is no vault password"),
        ("note: {{ x }}", "starts with { in quotes"),
        ("note: x\n---\nnote: y", "line 3: a second YAML document"),
        ("note: café!".encode("cp1252"), "save it as UTF-8"),
        ("note: &a [*a]", "too large with its aliases expanded"),
        pytest.param("note: " + "[" * 99 + "]" * 99, "nested more than 50 levels", id="deep"),
        pytest.param("note: " + "x" * 2**20, "larger than the limit of 1 MiB", id="large"),
        pytest.param(
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)),
            "too large with its aliases expanded",
            id="aliases",
        ),
    ],
)
def test_a_mistake_is_named_with_its_file(load, content, message):
    with pytest.raises(InputError, match=r"order\.yml") as refusal:
        load(content)
    assert message in str(refusal.value)


def test_an_empty_file_is_fine_when_nothing_is_required(load):
    assert load("", Part) == Part()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.yml: No such file"):
        userfile.load(tmp_path / "absent.yml", Order)


def test_parse_names_the_variable():
    with pytest.raises(InputError, match=r"^my_order: unknown key 'nte'; did you mean 'note'"):
        userfile.parse({"nte": "x"}, Order, "my_order")


def test_strict_bool():
    assert [userfile.strict_bool(value) for value in (True, "True", "yes", 1)] == [True] * 4
    assert [userfile.strict_bool(value) for value in (False, "false", " NO", 0)] == [False] * 4
    for value in ("", "flase", None, 2, []):
        with pytest.raises(InputError, match="aftermath_reboot must be true or false"):
            userfile.strict_bool(value, "aftermath_reboot")


PIECES = ["note", "parts", "stock", "weight", ": ", "- ", "\n", "  ", "&a ", "*a", "<<", *"[]{},?!|'~1\0"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_text_is_read_or_refused_cleanly(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.yml"
    path.write_text("".join(pieces))
    with contextlib.suppress(InputError):
        assert isinstance(userfile.load(path, Order), Order)
