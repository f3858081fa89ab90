"""Tie a model to the content of the files that its encoders read."""

from collections.abc import Iterable
from typing import TypeAlias

from genrebench.core.errors import InputError
from genrebench.core.knowledge import Knowledge
from genrebench.encoders.encoder import View

Hashes: TypeAlias = dict[str, str]  # by the name of the knowledge

# Models of formats 1 to 3 record no hashes, and were all trained with these. Never change one.
_RELEASED = {
    "facets.toml": "309422d9263829ff34b09c464339e1e3",
    "subword-lookup.npy": "4b7972d7e71bcb369d5c89248bbb40a0",
    "subword-vectors.npz": "f27772267ec7d83b266a61fb98e11acd",
    "tagger.npz": "af8d736f05426fcbcf8785200b0aa7d0",
    "web.npz": "9e74bbcd7defa1ab2658e9ce1deccdc2",
}


def present_hashes(views: Iterable[View]) -> Hashes:
    return {knowledge.name: knowledge.content_hash for knowledge in _knowledge_of(views)}


def released_hashes(views: Iterable[View]) -> Hashes:
    """Nothing tells what a user's own encoder folder held then, so that is taken as it is now."""
    return {
        knowledge.name: _RELEASED.get(knowledge.name) or _hash_needed_by("The model", knowledge)
        for knowledge in _knowledge_of(views)
    }


def check_hashes(recorded: Hashes, views: Iterable[View], model: str) -> None:
    """`model` names it in the refusal."""
    for knowledge in _knowledge_of(views):
        wanted = recorded[knowledge.name]
        if _hash_needed_by(model, knowledge) == wanted:
            continue
        if wanted == _RELEASED.get(knowledge.name):
            remedy = "reinstall genrebench, which restores that file"
        else:
            remedy = "put back what it was trained with"
        raise InputError(
            f"{model} was trained with other content in {knowledge.path}, and would give wrong labels; "
            f"{remedy}, or train the model again."
        )


def _knowledge_of(views: Iterable[View]) -> list[Knowledge]:
    return list(dict.fromkeys(knowledge for view in views for knowledge in view.encoder.knowledge))


def _hash_needed_by(model: str, knowledge: Knowledge) -> str:
    try:
        return knowledge.content_hash
    except OSError as error:
        remedy = "reinstall genrebench" if knowledge.name in _RELEASED else "put it back"
        raise InputError(
            f"{model} needs {knowledge.path}, which cannot be read ({error.strerror}); {remedy}."
        ) from None
