import os
import subprocess
import sys

import pytest

from genrebench.core.page import Page
from genrebench.core.sites import platform_of, site_of, site_of_url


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
        ("https://www.BÄCKEREI.de/", "xn--bckerei-5wa.de"),
        ("https://ba\u0308ckerei.de/", "xn--bckerei-5wa.de"),
        ("https://b%C3%A4ckerei.de/", "xn--bckerei-5wa.de"),
        ("https://shop.XN--BCKEREI-5WA.de/", "xn--bckerei-5wa.de"),
        ("https://faß.de/", "xn--fa-hia.de"),
        ("https://www.пример。рф/", "xn--e1afmkfd.xn--p1ai"),
        ("https://i❤.ws/", "xn--i-7iq.ws"),
        ("https://my_shop.grün.de/", "xn--grn-ioa.de"),
    ],
)
def test_site(url, site):
    assert site_of_url(url) == site


@pytest.mark.parametrize(
    ("given", "site"),
    [
        ("Bäckerei.de", "xn--bckerei-5wa.de"),
        ("bäckerei.de/~jörg", "xn--bckerei-5wa.de/~jörg"),
        ("WWW.Example.com", "WWW.Example.com"),
        ("José", "José"),
        ("J. Müller", "J. Müller"),
        ("müller.2019", "müller.2019"),
    ],
)
def test_a_given_site_changes_only_if_it_is_a_domain_in_unicode(given, site):
    assert site_of(Page("1", site=given)) == site


def test_platform():
    assert [platform_of(site) for site in ("b.wordpress.com", "c.co.uk")] == ["wordpress.com", None]


def test_users_can_add_platforms(tmp_path):
    (tmp_path / "mine.txt").write_text("\ufeffexample.com\r\ngrün.de\r\n", "utf-8")
    code = "from genrebench.core.sites import *; print(*map(site_of_url, ['a.example.com', 'b.grün.de']))"
    environment = {**os.environ, "GENREBENCH_PLATFORMS": str(tmp_path / "mine.txt")}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip()
        == "a.example.com b.xn--grn-ioa.de"
    )
