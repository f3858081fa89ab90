"""The keys and the sandbox, in the other browser engine."""

import socket

import pytest

from genrebench.io.label_folder.labelling import Labelling
from genrebench.io.readers.verdicts import read_verdicts
from tests.labelling.sessions import READY, TITLE, TRAPS, auditing, serving, write_inputs

ESCAPE = "\ue00c"


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def type_keys(firefox, keys):
    """Wherever the focus is."""
    firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()


def wait_for_progress(firefox, text):
    firefox.find_element("xpath", f"//*[@data-ready]//*[@id='progress'][contains(., '{text}')]")


def test_the_keys_of_an_audit_and_its_sandbox(firefox, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as witness:
        there = f"http://127.0.0.1:{witness.getsockname()[1]}"
        write_inputs(tmp_path, [TRAPS.format(there=there, title=TITLE)] * 4)
        with auditing(tmp_path) as (_, url):
            firefox.navigate(url)
            find(firefox, READY)
            type_keys(firefox, "rr")
            wait_for_progress(firefox, "Page 2 of 4")
            firefox.switch_to_frame(find(firefox, "#page"))
            assert "SCRIPT RAN" not in find(firefox, "body").text
            assert "Without scripts" in find(firefox, "body").text
            for control in ("#link", "#send", "input"):
                find(firefox, control).click()
            type_keys(firefox, "rur")
            assert find(firefox, "input").get_property("value") == "rur"
            firefox.switch_to_frame()
            type_keys(firefox, f"{ESCAPE}w")
            wait_for_progress(firefox, "Page 3 of 4")
        assert [each.verdict for each in read_verdicts(tmp_path / "labels.verdicts.jsonl")] == [
            "right",
            "wrong",
        ]
        witness.setblocking(False)
        with pytest.raises(BlockingIOError):
            witness.accept()

        # The witness does notice a page that is not guarded.
        firefox.navigate("about:blank")
        firefox.execute_script(f"document.body.innerHTML = '<img src={there}/img>'")
        witness.settimeout(60)
        witness.accept()[0].close()


def test_the_keys_of_a_labelling(firefox, tmp_path):
    write_inputs(tmp_path, [f"<title>Page {n}</title><p>Body of {n}" for n in range(6)])
    with serving(tmp_path, "label", "pages.jsonl", "-o", "mine", "--genres=a,b") as (_, url):
        firefox.navigate(url)
        for done, keys in enumerate(["2", "m12\ue006", "n"]):
            wait_for_progress(firefox, f"{done} labelled")
            type_keys(firefox, keys)
        wait_for_progress(firefox, "3 labelled")
    assert [label.names for label in Labelling.read(tmp_path / "mine").labels().values()] == [
        ["b"],
        ["a", "b"],
        ["none"],
    ]
