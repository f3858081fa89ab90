from dataclasses import replace

import pytest

from genrebench.analyses.cache import CACHE_FILE
from genrebench.analyses.corpus import AnalysisInput, Extractor, load_corpus, load_test_corpus
from genrebench.analyses.output import open_folder
from genrebench.core.errors import InputError
from genrebench.core.mask import NO_MASK, Mask
from genrebench.core.page import Page

TEXT = Extractor("text", lambda document: document.text)


def pages_of(**counts):
    return [Page(f"{g}{i}", text=f"A {g} numbered {i}", label=g) for g, n in counts.items() for i in range(n)]


def load(pages, folder, extractor=TEXT, mask=NO_MASK):
    return load_corpus(AnalysisInput("sample", pages, mask), extractor, folder, jobs=1)


def test_groups_come_from_the_column_then_the_url_then_the_page(tmp_path):
    pages = pages_of(blog=3, shop=3)
    pages[0] = replace(pages[0], site="given", url="https://other.org/")
    pages[1] = replace(pages[1], url="https://www.example.co.uk/a")
    corpus = load(pages, tmp_path)
    assert corpus.groups.tolist()[:3] == ["given", "example.co.uk", "blog2"]
    assert corpus.labels.tolist() == [0, 0, 0, 1, 1, 1]


def test_unusable_pages_and_scarce_genres_are_counted(tmp_path):
    odd = [
        Page("a", text="no label"),
        Page("b", text=" ", label="blog"),
        Page("c", label="blog", problem="gone"),
    ]
    corpus = load(pages_of(blog=3, shop=3, faq=2) + odd, tmp_path)
    assert corpus.genres == ["blog", "shop"]
    assert corpus.left_out == {
        "without a label": 1,
        "empty": 1,
        "gone": 1,
        "of a genre with under 3 groups ('faq')": 2,
    }


@pytest.mark.parametrize(
    ("pages", "message"),
    [
        ([], "no labelled text"),
        ([Page("a", text="Some text")], "'label' column"),
        ([Page("a", text=" ", label="blog")], "no usable text .*1 empty"),
        (pages_of(blog=5), "only one genre, 'blog'"),
        (
            [replace(page, site=page.label) for page in pages_of(blog=5, shop=5)],
            "fewer than 3 sites or groups",
        ),
    ],
)
def test_input_that_cannot_be_learnt_from_is_refused(tmp_path, pages, message):
    with pytest.raises(InputError, match=message):
        load(pages, tmp_path)


def test_a_rerun_extracts_only_changed_content_and_takes_new_labels(tmp_path):
    pages = pages_of(blog=3, shop=4)
    load(pages, tmp_path)
    pages[0] = replace(pages[0], text="Changed")
    pages[3] = replace(pages[3], id="renamed", label="blog")
    corpus = load(pages, tmp_path, Extractor("text", lambda document: "extracted again"))
    assert corpus.features == ["extracted again", *(page.text for page in pages[1:])]
    assert corpus.labels[3] == 0


def test_another_mask_or_recipe_does_not_reuse_features(tmp_path):
    pages = pages_of(blog=3, shop=3)
    load(pages, tmp_path)
    assert "blog" not in " ".join(load(pages, tmp_path, mask=Mask(words=("blog",))).features)
    assert load(pages, tmp_path, Extractor("other", lambda document: 1)).features == [1] * 6


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / CACHE_FILE).write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"cache\.sqlite .* delete it"):
        load(pages_of(blog=3, shop=3), tmp_path)


def test_a_test_corpus_is_numbered_by_the_training_genres(tmp_path):
    training = load(pages_of(blog=3, shop=3), tmp_path)
    test = load_test_corpus(AnalysisInput("test", pages_of(faq=1, shop=2), NO_MASK), TEXT, tmp_path, training)
    assert test.labels.tolist() == [1, 1]
    with pytest.raises(InputError, match="shares no genre"):
        load_test_corpus(AnalysisInput("test", pages_of(faq=2), NO_MASK), TEXT, tmp_path, training)


def test_no_foreign_folder_is_written_to(tmp_path):
    out = tmp_path / "out"
    with open_folder(out, "core", []):
        (out / "texts.csv").touch()
    with pytest.raises(InputError, match="no genrebench keygrams analysis"), open_folder(out, "keygrams", []):
        pass
    with pytest.raises(InputError, match="replace the input"), open_folder(out, "core", [out / "texts.csv"]):
        pass


def test_the_main_text_is_read_and_masked_unless_all_is_asked_for(tmp_path, capsys):
    pages = [replace(p, html=f"<nav>Home</nav><p>{p.text}".encode()) for p in pages_of(blog=3, shop=3)]
    pages[1] = replace(pages[1], html=b"<nav>Home</nav>")
    given = AnalysisInput("sample", pages, Mask(("blog",)))
    assert load_corpus(given, TEXT, tmp_path, jobs=1).features[:2] == ["A numbered 0", "Home"]
    assert "No main text was found in 1 page;" in capsys.readouterr().err
    assert load_corpus(replace(given, text="all"), TEXT, tmp_path, jobs=1).features[0] == "Home\nA numbered 0"
