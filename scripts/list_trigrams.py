"""Write the fixed POS trigrams of set 2: python -m scripts.list_trigrams"""

from itertools import groupby
from operator import itemgetter

from genrebench.encoders.santini.profile import CLASS_OF_TAG, trigrams_of
from genrebench.encoders.santini.vocabulary import TRIGRAMS_FILE, commonest_trigrams
from scripts.train_tagger import read_split, tokens_and_tags

HEADER = (
    "# The trigrams found in most documents of UD English-EWT's train split; see scripts/list_trigrams.py."
)

if __name__ == "__main__":
    documents = (tokens_and_tags(list(rows)) for _, rows in groupby(read_split("train"), itemgetter("group")))
    trigrams = commonest_trigrams(trigrams_of(tokens, CLASS_OF_TAG[tags]) for tokens, tags in documents)
    TRIGRAMS_FILE.write_text("\n".join([HEADER, *trigrams, ""]), "utf-8", newline="\n")
