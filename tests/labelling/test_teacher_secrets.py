"""Nothing of the environment reaches the teacher, but its own key."""

import pytest

from genrebench.core.errors import InputError
from genrebench.core.page import Page
from genrebench.core.palette import Genre, Palette
from genrebench.labelling.piles.teacher import Teacher
from tests.labelling.chat_server import chat_server

PALETTE = Palette("mine", (Genre("shop"), Genre("blog")))
SECRET = "secret-of-another-service"
# What OpenAI's client reads.
KEYS_AND_NAMES = """OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID OPENAI_WEBHOOK_SECRET
    OPENAI_API_VERSION AZURE_OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN AWS_BEARER_TOKEN_BEDROCK""".split()
CUSTOM_HEADERS = f"Authorization: Bearer {SECRET}\nX-Api-Key: {SECRET}\nUser-Agent: {SECRET}"


def ask(url):
    with Teacher(url, "tutor") as teacher:
        return teacher.genres_of(Page("a", text="A mug, $9."), "shop", PALETTE)


@pytest.mark.parametrize("key", ["", "the-teachers-key"])
def test_a_request_is_the_same_whatever_other_services_have_set(monkeypatch, tmp_path, key):
    monkeypatch.setenv("GENREBENCH_TEACHER_KEY", key)
    (tmp_path / "netrc").write_text(f"default login me password {SECRET}")
    with chat_server() as (url, requests):
        assert ask(url) == {"shop"}
        for name in KEYS_AND_NAMES:
            monkeypatch.setenv(name, SECRET)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", CUSTOM_HEADERS)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/{SECRET}")
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        assert ask(url) == {"shop"}
    plain, with_secrets = requests
    assert with_secrets == plain
    path, headers, _ = plain
    assert (path, dict(headers)["Authorization"]) == ("/v1/chat/completions", f"Bearer {key or 'none'}")


def test_a_key_that_no_header_can_hold_is_refused_and_not_shown(monkeypatch):
    monkeypatch.setenv("GENREBENCH_TEACHER_KEY", f"first line\n{SECRET}")
    with chat_server() as (url, _), pytest.raises(InputError, match="the key alone") as refusal:
        ask(url)
    assert SECRET not in str(refusal.value)
