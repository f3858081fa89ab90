"""Recognise a script shell that comes with its site's menus and footer.

Its own part must hold a placeholder, and nothing that is not known to belong to a shell.
Whatever is in doubt counts as content: a page that is lost costs more than a shell that passes.
"""

import re
from functools import cached_property
from itertools import chain, compress

from genrebench.document.bareness import MOST_LINKS_OF_AN_UNMARKED_MENU, may_be_a_shell
from genrebench.document.document import Document
from genrebench.document.layout import LINK
from genrebench.document.outline import PARENT, TAG
from genrebench.document.own_part import OwnPart
from genrebench.document.waiting import is_filler, is_waiting_message

_LONGEST_HEADING, _LONGEST_MENU_ITEM, _LONGEST_BAR, _LONGEST_SCRIPT_HINT = 120, 35, 200, 400
_MOST_ELEMENTS_OF_AN_EMPTY_BOX = 3

_HEADINGS = "h1 h2 h3".split()
_PICTURES = "img svg canvas".split()
_MEDIA_AND_FIELDS = "iframe embed object applet video audio frame map textarea select input".split()

_MOUNT_ID = r"(?:(?:react|vue|ember|q)[-_]?)?(?:root|app|app-?root|application)|_+(?:next|nuxt|gatsby)|svelte"
_SPINNER_NAME = r"spinner|skeleton|shimmer|(?<![a-z])(?:spin|(?:pre)?loader|loading)(?![a-z])"
_BAR_NAME = r"breadcrumb|(?:announcement|promo|top)[-_]?(?:bar|banner|strip)"
_SIDE_BOX_NAME = r"newsletter|subscribe|error|warning"


def is_furnished_shell(document: Document) -> bool:
    if not document.has_markup or not may_be_a_shell(document.outline):
        return False
    page = _Suspect(document)
    placeholder = page.first_placeholder()
    if placeholder is None:
        return False
    page.set_extras_aside(placeholder)
    return not (page.has_text() or page.has_links(placeholder) or page.has_media_or_fields())


class _Suspect:
    def __init__(self, document: Document) -> None:
        self.document, self.own = document, OwnPart(document.outline)
        self.text_of, self.parents = document.outline.text_of, document.outline.elements[:, PARENT]

    def first_placeholder(self) -> int | None:
        """An element that keeps the place of the content."""
        own = self.own
        if message := next(filter(is_waiting_message, own.lines(LINK)), None):
            return own.innermost_with(message)
        if all(kind == "application/ld+json" for kind in own.values("type", own.with_tags("script"))):
            return None  # no script could fill anything
        spinners = [box for box in own.named(_SPINNER_NAME) if not self.text_of(box)]
        empty_mounts = filter(self._is_empty, self._mount_points)
        stand_ins = filter(self._stands_for_content, spinners + self._script_hints())
        return next(chain(empty_mounts, stand_ins), None)

    def set_extras_aside(self, placeholder: int) -> None:
        """What a site puts on each page, outside its menus and footer."""
        own = self.own
        extras = [bar for bar in own.named(_BAR_NAME) if not own.holds(bar, *_HEADINGS, "img")]
        for mount in self._mount_points:
            # These could be the content, unless the place for that says that it is still to come.
            if own.contains(mount, placeholder) and self.text_of(mount):
                frames = [frame for frame in own.shown("iframe") if frame > mount and self._is_in_body(frame)]
                extras += [box for box in own.named(_SIDE_BOX_NAME) + frames if not own.contains(mount, box)]
        for extra in extras:
            if len(self.text_of(extra)) <= _LONGEST_BAR and not own.holds(extra, "h1"):
                own.set_aside(extra)
        for hint in self._script_hints():
            own.set_aside(hint)

    def has_text(self) -> bool:
        """More than one heading, the site's name and what any shell may say."""
        headings = [self.text_of(heading) for heading in self.own.shown(*_HEADINGS)]
        allowed = [heading for heading in headings[:1] if len(heading) <= _LONGEST_HEADING]
        allowed += re.split(r" [-–—|·] ", self.document.title)
        return not all(
            line in allowed or is_waiting_message(line) or is_filler(line) for line in self.own.lines(LINK)
        )

    def has_links(self, placeholder: int) -> bool:
        """Short ones above or below the placeholder are a menu, if the page has marked none there."""
        own = self.own
        heading = min(own.shown(*_HEADINGS), default=len(own.tags))
        marked = [link for link in own.with_tags("a") if not own.has_element[link]]
        if any(heading < link < placeholder for link in marked):
            return True  # a table of contents, though it is marked as a menu
        links = [link for link in own.shown("a") if not self._leads_nowhere(link)]
        if not links:
            return False
        if own.is_main or heading < links[-1] or max(map(len, map(self.text_of, links))) > _LONGEST_MENU_ITEM:
            return True
        above = [link for link in links if link < placeholder]
        below = links[len(above) :]
        if not above or not self._is_one_menu(above) or any(link < placeholder for link in marked):
            return True
        return bool(below) and (not self._is_one_menu(below) or any(link > placeholder for link in marked))

    def has_media_or_fields(self) -> bool:
        """One picture may be the site's logo, and one the spinner."""
        own = self.own
        # In `<noscript>`, a picture with a description stands in for one that is loaded late.
        images = [image for image in own.with_tags("img") if own.has_element[image]]
        pictures = sorted({*own.shown(*_PICTURES), *compress(images, own.values("alt", images))})
        content_start = min(own.shown("main", *_HEADINGS), default=len(own.tags))
        logos = [each for each in pictures if each < content_start and "logo" in own.names_of(each)]
        spinners = list(filter(self._is_spinner, pictures))
        if set(pictures) - {*logos[:1], *spinners[:1]}:
            return True
        return any(kind != "hidden" for kind in own.values("type", own.shown(*_MEDIA_AND_FIELDS)))

    @cached_property
    def _mount_points(self) -> list[int]:
        boxes = self.own.shown("div", "section")
        ids = zip(boxes, self.own.values("id", boxes), strict=True)
        return self.own.shown("main") + [box for box, name in ids if re.fullmatch(_MOUNT_ID, name)]

    def _script_hints(self) -> list[int]:
        hints = {hint: self.text_of(hint).lower() for hint in self.own.shown("noscript")}
        return [
            hint for hint, text in hints.items() if "javascript" in text and len(text) <= _LONGEST_SCRIPT_HINT
        ]

    def _is_empty(self, box: int) -> bool:
        inside = self.own.inside(box)
        return not self.text_of(box) and inside.stop - inside.start <= _MOST_ELEMENTS_OF_AN_EMPTY_BOX

    def _stands_for_content(self, element: int) -> bool:
        """A spinner that opens or ends a page covers it while it loads, whatever it holds."""
        span = self.own.span_of(element)
        is_between_texts = self.document.body_start < span.start and span.stop < len(self.own.outline.text)
        return is_between_texts or any(self.own.contains(mount, element) for mount in self._mount_points)

    def _is_one_menu(self, links: list[int]) -> bool:
        boxes = self.parents[links].tolist()
        lists = {self.parents[box] if self.own.tags[box] == TAG["li"] else box for box in boxes}
        return len(lists) == 1 and len(links) <= MOST_LINKS_OF_AN_UNMARKED_MENU

    def _is_in_body(self, element: int) -> bool:
        return bool(self.own.tags[self.parents[element]] == TAG["body"])

    def _leads_nowhere(self, link: int) -> bool:
        """As an anchor, "Skip to content" or the link on a logo."""
        (address,), text = self.own.values("href", [link]), self.text_of(link).lower()
        return address == "/" or not (address or text) or (address.startswith("#") and "skip" in text)

    def _is_spinner(self, picture: int) -> bool:
        own, box = self.own, int(self.parents[picture])
        (description,) = own.values("alt", [picture])
        if description:
            return description == "spinner" or is_waiting_message(description)
        if own.inside(box) == slice(box, box + 2) and is_waiting_message(self.text_of(box)):
            return True
        # A photograph that is loaded late is often named "loading" or "skeleton".
        return "spin" in own.names_of(picture)
