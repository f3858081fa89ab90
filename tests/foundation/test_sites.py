import os
import subprocess
import sys

import pytest

from genrebench.core.sites import platform_of, site_of_url


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://www.shop.c.co.uk/a", "c.co.uk"),
        ("https://a.blogspot.com/2020/", "a.blogspot.com"),
        ("https://b.wordpress.com/", "b.wordpress.com"),
        ("https://wordpress.com/", "wordpress.com"),
        ("https://medium.com/@Writer/post", "medium.com/@writer"),
        ("http://www.cs.example.edu/%7Euser/cv.html", "example.edu/~user"),
        ("http://127.0.0.1:8001/x", "127.0.0.1:8001"),
        ("https://web.archive.org/web/20050301id_/http://www.example.com/", "example.com"),
        ("example.org/page", "example.org"),
        ("http://[broken/", ""),
    ],
)
def test_site(url, site):
    assert site_of_url(url) == site


def test_platform():
    assert [platform_of(site) for site in ("b.wordpress.com", "c.co.uk")] == ["wordpress.com", None]


def test_users_can_add_platforms(tmp_path):
    (tmp_path / "mine.txt").write_text("\ufeffexample.com\r\n", "utf-8")
    code = "from genrebench.core.sites import site_of_url; print(site_of_url('http://a.example.com/'))"
    environment = {**os.environ, "GENREBENCH_PLATFORMS": str(tmp_path / "mine.txt")}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip()
        == "a.example.com"
    )
