"""Running `label` and `audit` as a person would, and a page that tries everything."""

import re
import subprocess
import sys
from contextlib import contextmanager

from genrebench.io.tables import write_rows

READY = "#screen[data-ready]"
TITLE = "<script>document.title='ran'</script> =1+1"
TRAPS = """<head><title>{title}</title><base href="{there}/">
<meta http-equiv="refresh" content="0;url={there}/refresh">
<link rel="stylesheet" href="{there}/css"><link rel="prefetch" href="{there}/prefetch">
<link rel="preconnect" href="{there}"><link rel="preload" as="image" href="{there}/preload">
<style>@import url({there}/import); @font-face {{font-family: f; src: url({there}/font)}}
body {{opacity: 0; font-family: f; background: url({there}/background)}} h1 {{color: rgb(1, 2, 3)}}</style>
</head><body onload="document.body.append('SCRIPT RAN')"><h1 id="addEventListener">Harmless heading</h1>
<script>document.body.append('SCRIPT RAN'); fetch('{there}/fetch')</script>
<img src="{there}/img" srcset="{there}/srcset 2x" onerror="document.body.append('SCRIPT RAN')">
<iframe src="{there}/frame"></iframe><iframe srcdoc="<link rel=preconnect href={there}>"></iframe>
<object data="{there}/object"></object><video poster="{there}/poster" src="{there}/video" autoplay></video>
<svg><image href="{there}/svg"/></svg><noscript><img src="{there}/noscript">Without scripts</noscript>
<a id="link" href="{there}/link" ping="{there}/ping" target="_top">A link</a>
<form action="{there}/form"><input name="q"><button id="send">Send</button></form>"""


def write_inputs(folder, bodies):
    write_rows(folder / "pages.jsonl", ({"id": f"p{n}", "html": html} for n, html in enumerate(bodies)))
    rows = (
        {
            "id": f"p{n}",
            "palette": "mine",
            "label": ("blog", "<b>shop")[n % 2],
            "confidence": 0.9,
            "model": "m",
        }
        for n in range(len(bodies))
    )
    write_rows(folder / "labels.parquet", rows)


@contextmanager
def serving(folder, *arguments):
    command = [sys.executable, "-m", "genrebench", *arguments, "--no-browser", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        try:
            said = ""
            while not (found := re.search(r"http://\S+", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield process, found[0]
        finally:
            process.kill()


def auditing(folder, *options):
    return serving(folder, "audit", "labels.parquet", "--pages", "pages.jsonl", "--per-genre=2", *options)


def press(tab, key, then, where="#progress"):
    from playwright.sync_api import expect

    tab.wait_for_selector(READY)
    tab.keyboard.press(key)
    expect(tab.locator(where)).to_contain_text(then)
