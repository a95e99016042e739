def test_one_file_holds_the_settings(host, aftermath):
    (path,) = [change.subject for change in aftermath.on(host).changes if change.kind == "files"]
    assert path.startswith("/etc/sysctl.d/")
    assert host.file(path).user == "root"


def test_nothing_is_even_worth_a_note(aftermath):
    assert aftermath.findings == []
