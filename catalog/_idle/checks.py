def test_answers(nodes):
    """The node answers."""
    assert nodes["node1"].run("echo here").stdout == "here\n"
