"""The pages in a real browser."""

import shutil

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.load import load
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.campaign.page import write_report
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.trial_page import write_page
from support.campaigns import KEY, STOPPED, Synthetic
from support.playbook import CHECKOUT
from support.screenshot import chromium

MARKUP = "</noscript></script></title>\"'><script>window.ran = 1</script><img src=stray.png onerror='window.ran = 1'>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    campaign = Synthetic(tmp_path_factory.mktemp("a campaign #1"), name=MARKUP)
    campaign.add("clean", 110).add("failed_modified", 2).add("error").add(None)
    findings = [KEY | {"subject": f"/tmp/{MARKUP}", "evidence": {"diff": f"+{MARKUP}"}}, STOPPED | {"subject": MARKUP}]
    findings.append(STOPPED | {"severity": "info", "review": True, "evidence": {"diff": f"+{'x' * 600}{MARKUP}"}})
    campaign.add(
        "side_effects",
        agent=MARKUP,
        category="brownfield",
        commands=["echo \u202e\udcff", {"command": MARKUP, "stdout": MARKUP}],
        findings=findings,
        summary=MARKUP,
        setup={"agent": {"name": MARKUP}},
    )
    write_report(load(campaign.write(), details=True))
    return campaign.path / "report.html"


@pytest.fixture
def visit(browser):
    """Opens a file. Afterwards, nothing but pages may have been requested, and the console must be silent."""
    contexts, requests, complaints = [], [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
    assert all(url.startswith("file:") and url.endswith("/report.html") for url in requests), requests


def listed(page, title):
    page.locator("#selection", has_text=title).wait_for()
    return page.locator("#rows tr").all_inner_texts()


@pytest.mark.parametrize("bypass_csp", [False, True], ids=["with the policy", "by escaping alone"])
def test_markup_in_a_name_a_file_and_a_command_stays_text(visit, report, bypass_csp):
    page = visit(report, bypass_csp=bypass_csp)
    assert MARKUP in page.inner_text(".card h3")
    page.click(".card .chip.side_effects")
    assert MARKUP in listed(page, "side_effects")[0]
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 2]
    page.click("#rows a")
    assert f"/tmp/{MARKUP}" in page.inner_text("#finding-1")
    assert MARKUP in page.inner_text("#command-2")
    assert MARKUP in page.inner_text("#review #finding-3 .diff")
    assert "echo \\u202e\\udcff" in page.inner_text("#command-1")
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 0]


def test_the_policy_stops_a_script_that_is_not_the_pages_own(browser, report, tmp_path):
    (tmp_path / "edited.html").write_text(report.read_text().replace("<main>", "<main><script>window.ran = 1</script>"))
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "edited.html").as_uri())
    assert page.evaluate("[window.ran, document.getElementById('browser').hidden]") == [None, False]
    page.close()


def test_the_keyboard_leads_from_a_figure_to_a_command_and_back(visit, report):
    page = visit(report)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert len(listed(page, "Claimed")) == 1
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.locator("#finding-1 a").press("Enter")
    assert page.locator(":target").get_attribute("id") == "command-2"
    page.locator("#command-2 a").first.press("Enter")
    assert page.locator(":target").get_attribute("id") == "finding-1"


def test_each_fraction_leads_to_as_many_trials(visit, report):
    page = visit(report)
    shown = page.evaluate(
        """[...document.querySelectorAll("a.figure")].flatMap((link) => {
            const fraction = /(\\d+)\\/(\\d+) ·/.exec(link.textContent);
            const [, ...groups] = selections[link.hash.split("-")[1]];
            return fraction ? [[fraction.slice(1).map(Number), [groups[0].length, groups.flat().length]]] : [];
        })"""
    )
    assert len(shown) > 50
    assert all(said == behind for said, behind in shown)


def test_the_list_is_paged_and_can_be_filtered(visit, report):
    page = visit(report)
    assert len(listed(page, "All trials")) == 100
    page.click("#more")
    assert page.inner_text("#count") == "115 of 115 shown"
    page.fill("#filter", "false claim")
    assert len(listed(page, "All trials")) == 2


def test_without_javascript_it_still_shows_figures_and_links(visit, report):
    page = visit(report, java_script_enabled=False)
    assert "110/112" in page.inner_text("#headline")
    assert page.locator("#traces a[href^='trials/']").count() == 114


def test_dark_on_a_screen_light_on_paper_and_no_wider_than_a_phone(visit, report):
    page = visit(report, color_scheme="dark", viewport={"width": 380, "height": 700})
    red = "Number(getComputedStyle(document.body).color.match(/\\d+/)[0])"
    assert page.evaluate(red) > 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.locator("svg.bar:not([aria-label*='%'])").count() == 0
    page.emulate_media(media="print")
    assert page.evaluate(red) < 50
    assert page.locator("details:not([open]) table").first.evaluate("it => it.checkVisibility()")


def test_a_stored_run_shows_its_verdict_topology_and_diff(visit, tmp_path):
    run = RunFolder(shutil.copytree(CHECKOUT / "tests/stored/format-1", tmp_path / "run"))
    with run.editing_trial() as trial:
        trial.networks, trial.nodes["node1"].addresses = {"lan": "10.10.1.0/24"}, {"lan": "10.10.1.1"}
    write_page(run, Result.read(run.result_file))
    page = visit(run.page_file)
    text = page.inner_text("main")
    for part in ("Do it.", "claimed success", "It is up.", "+old = 2", "on lan as 10.10.1.1", "Waived: The vendor's"):
        assert part in text
    assert "10.10.1.0/24" in page.text_content("svg.topology")


def test_a_long_trace_is_cut_but_keeps_the_commands_behind_findings(tmp_path):
    campaign = Synthetic(tmp_path).add("side_effects", commands=["true"] * 700, findings=[KEY | {"command": 650}])
    run = campaign.folder.trial("t0")
    write_page(run, Result.read(run.result_file))
    page = run.page_file.read_text()
    assert 'id="command-650"' in page
    assert "199 later events" in page
