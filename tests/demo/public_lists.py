"""Small files of our own in the formats of the public lists that the bundled recipes name."""

import io
import json
import tarfile
from collections import defaultdict

from genrebench.miniweb.server import Reply, plain_text
from genrebench.miniweb.writer import write_site


class PublicLists:
    """`urls` are the stand-ins by the end of the real address; `pages` are what each source should keep."""

    def __init__(self, host):
        self.host = host
        self.pages = defaultdict(set)
        self.urls = {
            "/directory-dl": Reply(self._curlie(), "application/gzip"),
            "/smallweb.txt": plain_text(self._blog("smallweb")[1] + "\n"),
            "/engineering_blogs.opml": plain_text(self._opml()),
            "/shopping/domains": plain_text(bare(self.site("ut1-shopping")) + "\n"),
            "/press/domains": plain_text(bare(self._newspaper("ut1-press")) + "\n"),
            "/sites.csv": plain_text(self._news_homepages()),
            "/bangs.json": plain_text(self._bangs()),
            "/README.md": plain_text(self._search_engines()),
            "/all.json": plain_text(f'{{"items": ["{self.site("personalsit.es")}"]}}\n'),
            "/feed.json": plain_text(json.dumps([{"name": "A", "url": self.site("developer-portfolios")}])),
            "/examples.html": Reply(self._sphinx().encode()),
            "/registry.json": plain_text(self._intersphinx()),
        }
        self.urls = {end: host.add(end, reply) for end, reply in self.urls.items()}

    def stand_in_for(self, url):
        return next(local for end, local in self.urls.items() if url.endswith(end))

    def site(self, source=None, title="Welcome", extra=""):
        """A new site. Without a source it is a decoy, which none may label."""
        return self._page(f"/~s{len(self.host.replies)}/", source, title, extra)

    def _page(self, path, source, title="Welcome", extra=""):
        body = write_site("blog", path)[1].partition("<body>")[2]
        url = self.host.add(path, f"<html><title>{title}</title><body>{extra}{body}")
        self.pages[source].add(url)
        return url

    def _inner(self, home, name, *rest):
        return self._page(home.removeprefix(self.host.url) + name, *rest)

    def _feed(self, path, home, entries):
        items = "".join(f"<item><link>{entry}</link></item>" for entry in entries)
        feed = f"<rss version='2.0'><channel><link>{home}</link>{items}</channel></rss>"
        return self.host.add(path, Reply(feed.encode(), "application/rss+xml"))

    def _blog(self, source):
        """Its feed is on another site, as with FeedBurner."""
        home = self.site(f"{source} home")
        entry = self._inner(home, "entry", f"{source} entry")
        return home, self._feed(f"/~feeds/{source}", home, [entry])

    def _newspaper(self, source):
        link = f"<link rel=alternate type=application/rss+xml href=/~feeds/{source}>"
        home = self.site(source, extra=link)
        markup = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>'
        report = self._inner(home, "report", f"{source}-entries", "Storm", markup)
        self._feed(f"/~feeds/{source}", home, [report, self._inner(home, "crossword", None)])
        return home

    def _opml(self):
        home, feed = self._blog("engineering-blogs")
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="1.0"><head><title>B</title></head><body>'
            f'<outline text="B" title="B"><outline type="rss" text="A" xmlUrl="{feed}" htmlUrl="{home}"/>'
            "</outline></body></opml>"
        )

    def _news_homepages(self):
        row = f"post,{self._newspaper('news-homepages')},Post,,,,Ottlewick,Europe/London,"
        return f"handle,url,name,width,height,wait,location,timezone,bundle\n{row}\n"

    def _bangs(self):
        sites = [self._inner(self.site(), "forums.html", "bangs-forums"), self.site()]
        bangs = [{"s": "A", "d": bare(url), "t": "a", "u": "/?q={{{s}}}", "sc": "Forum"} for url in sites]
        return json.dumps(bangs, indent=2)

    def _search_engines(self):
        row = f"| [Seek]({self.site('search-engines')}) \\(UK) | [\\#1]({self.site()}) | 08/2022 |"
        return f"| Search Engine | Rank | Verified |\n{row}\n\n* [An article]({self.site()})\n"

    def _sphinx(self):
        def section(name, links):
            return f'<section id="{name}"><ul class="simple"><li><p>{links}</p></li></ul></section>'

        project = f'<a href="{self.site("sphinx-examples")}">A</a> (<a href="{self.site()}">its theme</a>)'
        return section("documentation-using-a-theme", project) + section(
            "books-produced-using-sphinx", f'<a href="{self.site()}">A book</a>'
        )

    def _intersphinx(self):
        manual = self.site("intersphinx-registry")
        return json.dumps({"a": [manual, None], "b": [manual, self._inner(self.site(), "_objects/", None)]})

    def _curlie(self):
        def linking_to(name, source, title):
            home = self.site(extra=f"<a href={name}>More</a>")
            self._inner(home, name, source, title)
            return home

        sites = [
            ("Computers/Internet/On_the_Web/Weblogs/Personal/C", self.site("curlie-weblogs")),
            ("Shopping/Crafts", self.site("curlie-shopping")),
            ("Shopping/Crafts/Directories", self.site()),
            ("Society/People/Personal_Homepages/P", self.site("curlie-personal")),
            ("Computers/Internet/Searching/Search_Engines", self.site("curlie-search")),
            ("Computers/Internet/Searching/Search_Engines/Google/News", self.site()),
            ("Computers/XML/FAQs,_Help,_and_Tutorials", self.site("curlie-help", "XML FAQs")),
            ("Computers/XML/FAQs,_Help,_and_Tutorials", self.site(None, "A tutorial")),
            ("Business/Energy", linking_to("FAQ.html", "curlie-faq-links", "Frequently Asked Questions")),
            ("Arts/Directories", self.site("curlie-directories", "Moths Hotlist")),
            ("Science/Biology", linking_to("site-map", "curlie-listing-links", "Site map")),
            ("Arts/Chats_and_Forums", self.site("curlie-forums")),
            ("Adult/Chats_and_Forums", self.site()),
            ("Sports/Rowing", self.site("curlie-random")),
        ]
        tables = {
            "s": "".join(f"{n}\t{category}\t1\tAbout it\t\t\n" for n, (category, _) in enumerate(sites)),
            "c": "".join(f"{url}\tA title\tA description\t{n}\n" for n, (_, url) in enumerate(sites)),
        }
        dump = io.BytesIO()
        with tarfile.open(fileobj=dump, mode="w:gz") as archive:
            for letter, table in tables.items():
                entry = tarfile.TarInfo(f"curlie-rdf/rdf-Top-{letter}.tsv")
                entry.size = len(table)
                archive.addfile(entry, io.BytesIO(table.encode()))
        return dump.getvalue()


def bare(url):
    return url.removeprefix("http://")
