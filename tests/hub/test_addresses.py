import random
import string

import pyarrow.parquet as pq
import pytest

from genrebench.benchmark.hub.redaction import Redactor

WITHHELD = {
    "mail_address": """
        https://a.org/unsubscribe/me@example.org/news  https://a.org/?me@example.org
        https://a.org/?who=me%2540example.org  https://a.org/#me@example.org  https://a.org/u/me(at)example.org
        https://a.org/u/me@163.com  https://a.org/u/jürgen＠müller.de  https://a.org/u/me@x.com""",
    "user_or_password": """
        https://bob:p@ss@a.org/x  https://web.archive.org/web/2004/http://u:p@a.org/""",
    "possible_secret": """
        https://a.org/?passcode=1234  https://a.org/?privateKey=abc  https://a.org/?_wpnonce=4f2a
        https://a.org/scl/fi/x?rlkey=abcdefgh&dl=0  https://a.org/?mscssid=MRS8DDE8A2WJ9GUWSE80V6T10J876NJ0
        https://a.org/?userPIN=0000  https://a.org/x#access_token=t  https://a.org/?next=%2Fin%3Ftoken%3Dx
        https://a.org/?s=0123456789abcdef0123456789abcdef  https://a.org/?zq=Xk3Lm9Qp2R  https://a.org/?code=482913
        https://a.org/?n=4111111111111111  https://a.org/x?Xk3Lm9Qp2Rt5Vw8Y  https://a.org/x;zq=9f3ac01b77
        https://a.org/document/d/1Bx9iMVs0XRA5nFMdKvBdB/edit  https://a.org/reset/Ab3dE9
        https://a.org/orders/68dbf8ac-4c68-473c-a958-8bb0cc483042  https://a.org/file#!k3Jd9sLq0PzX7mWb2
        https://9f3ac01b77d2e4c6.tunnel.org/  https://a.org/?utm_source=x;key=1
        https://a.org/Xk3Lm9Qp  https://a.org/?data={"token":"abc"}  https://a.org/?AWSAccessKeyId=EXAMPLE""",
    "holds_another_address": """
        https://a.org/?from=https%3A%2F%2Flab.uni.edu%2F~me  https://a.org/?from=lab.uni.de/~me
        https://a.org/?ua=genrebench%2F0.1.0  https://a.org/seen/https://lab.uni.de/  https://a.org/?host=10.1.2.3
        https://a.org/?back=http://intranet.a.org/  https://a.org/?f=C:%5CUsers%5Cme  https://a.org/?f=file:///me
        https://a.org/?by=me.github.io  https://a.org/seen/lab.uni.edu/~me  https://a.org/?ip=81.2.69.142""",
    "private_host": """
        http://wiki/  http://localhost:8000/  http://wiki.corp/  http://nas.local/  http://a.home.arpa/
        https://intranet.acme.com/  https://jira.internal.acme.com/  http://10.0.0.5/  http://172.16.0.1:81/
        http://100.64.0.1/  http://[fd00::1]/  http://2130706433/  http://192-168-0-7.nip.io/
        https://web.archive.org/web/2004id_/http://wiki.corp/""",
    "not_a_web_address": "file:///home/alice/x.html  /home/alice/x.html  notes.md  s3://bucket/x  http://[",
}
UNCHANGED = """
    https://scholar.google.com/citations?user=JicYPdAAAAAJ  https://a.org/?user=alice  https://a.org/?login
    https://www.youtube.com/watch?v=dQw4w9WgXcQ  https://a.org/@me/status/1234567890123456789
    https://a.org/x?sid=04/01/12&s=cats&author=x&keyword=y&side=left&print#part  https://a.org/x?
    https://a.org/search?q=a%20b&url=http://www.a.org/c=d#/route  https://a.org/logo@2x.html  http://8.8.8.8/
    https://web.archive.org/web/20040501000000/http://a.org/  https://müller.de/Straßenverkehrsordnung
    https://a.org/docs/FrequentlyAskedQuestions  https://a.org/how-to-reset-your-password  a.de/page
    https://a.org/wiki/%E6%9D%B1%E4%BA%AC%E9%83%BD%E5%BA%81%E8%88%8E  https://xn--80aswg.xn--p1ai/
    https://xn--e1afmkfd7a2bxq9c.a.org/  https://a.org/?assessment=1&passage=2&token=
    https://a.org/phpBB2/viewtopic.php?t=2  https://local-news.a.org/"""


@pytest.mark.parametrize(
    ("reason", "url"), [(r, url) for r, urls in WITHHELD.items() for url in urls.split()]
)
def test_a_doubtful_address_is_withheld_whole(reason, url):
    assert (Redactor().address(url), Redactor().reason_to_withhold(url)) == (None, reason)


@pytest.mark.parametrize("url", UNCHANGED.split())
def test_any_other_is_published_as_it_is(url):
    assert Redactor().address(url) == url


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://a.org/x?id=3&PHPSESSID=abc&page=2#top", "https://a.org/x?id=3&page=2#top"),
        ("https://a.org/x?utm_source=me%40example.org&srsltid=AfmBOoq7xqbPKnEC", "https://a.org/x"),
        ("http://a.org/x;jsessionid=1A2B?p=1", "http://a.org/x?p=1"),
        ("http://a.org/(S(lit3py55t21z5v55vlm25s55))/shop.aspx", "http://a.org/shop.aspx"),
    ],
)
def test_only_what_is_known_to_choose_no_page_is_cut(url, public):
    assert Redactor().address(url) == public


@pytest.mark.parametrize("place", ["https://a.org/x/", "https://a.org/?zq=", "https://a.org/#"])
@pytest.mark.parametrize(
    "alphabet",
    ["0123456789abcdef", string.ascii_lowercase + string.digits, string.ascii_letters + string.digits + "-_"],
)
def test_a_random_key_is_known_by_its_shape(place, alphabet):
    draw = random.Random(0)
    keys = ["".join(draw.choices(alphabet, k=24)) for _ in range(300)]
    assert sum(Redactor().address(place + key) is None for key in keys) >= 0.97 * len(keys)


@pytest.mark.parametrize("corpus", ["ki04", "wcxb-dev"])
def test_few_real_addresses_are_withheld(corpora, corpus):
    urls = pq.read_table(corpora / f"pages/{corpus}.parquet", columns=["url"])["url"].drop_null().to_pylist()
    assert 0 < sum(Redactor().address(url) is None for url in urls) <= 0.03 * len(urls)


def test_a_released_host_releases_no_secret():
    redactor = Redactor(["wiki.corp", "https://a.org/?key=1"])
    urls = ["http://wiki.corp/a", "https://a.org/?key=1", "http://wiki.corp/?key=1", "https://a.org/?key=2"]
    assert list(map(redactor.address, urls)) == [*urls[:2], None, None]


FILES = [
    "clients.csv:3",
    "Page.HTML",
    "Q3 salaries.xlsx",
    "notes.md",
    "scans.7z",
    "main.c",
    "a/b",
    "10.0.0.5",
]


def test_the_names_of_files_are_private_whatever_their_kind():
    redactor = Redactor()
    assert not any(map(redactor.is_public_key, [*FILES, "a page"])) and not any(map(redactor.text, FILES))
    assert all(map(redactor.is_public_key, ["a1b2", "https://a.org/list.csv", "a.org", "<urn:uuid:1-2>"]))
    names = ["Curlie shops", "Dr. Lee's list, version 2.1", "dmoz.org", "https://a.org/list.csv"]
    assert list(map(redactor.text, names)) == names
