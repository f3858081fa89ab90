import pytest

import genrebench
from genrebench.io.tables import write_rows

URLS = [f"https://site{number}.example/page?a=1,2" for number in range(5)]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(URLS).encode(),
        URLS[0].encode(),
        "\r\n".join(["URL", "# mine", "", *URLS[:2]]).encode("utf-16"),
        "\n".join(f"- {url}\tblog" for url in URLS).encode(),
        b"example.org\nwww.example.com/about\n",
    ],
    ids=["plain", "one", "notepad", "remarks", "domains"],
)
def test_a_list_is_refused_with_the_remedy(tmp_path, content):
    (tmp_path / "urls.txt").write_bytes(content)
    with pytest.raises(
        genrebench.InputError, match=r"urls\.txt is a list of web addresses.*genrebench crawl"
    ):
        genrebench.predict(tmp_path / "urls.txt")


@pytest.mark.parametrize("pattern", ["", "*.txt"])
def test_a_list_among_pages_is_skipped_and_counted(tmp_path, capsys, pattern):
    (tmp_path / "urls.txt").write_text("\n".join(URLS))
    texts = {
        "post.txt": f"Look at this\n{URLS[0]}",
        "remark.txt": f"{URLS[0]} is down",
        "sources.txt": "\n".join(f"{url} tells how the harbour was built." for url in URLS),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    assert {page.id: page.text for page in genrebench.read(tmp_path / pattern)} == texts
    assert "lists of web addresses, which `crawl` fetches (1)" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["urls.csv", "urls.parquet", "urls.jsonl"])
def test_a_table_of_addresses_is_refused_with_the_remedy(tmp_path, name):
    write_rows(tmp_path / name, ({"url": url, "label": "blog"} for url in URLS))
    with pytest.raises(genrebench.InputError, match=r"To fetch the web addresses.*genrebench crawl"):
        list(genrebench.read(tmp_path / name))
