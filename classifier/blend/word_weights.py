"""The first guess as a weight for each word and topic, from which the blend's reasons are read."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.blend.digest import Digest
from classifier.blend.panel import FIELDS, FIRST_GUESS
from classifier.blend.view import View
from classifier.features import Batch, Vocabulary
from classifier.matrices import Rows, best_columns, blocks, heaviest, pick, spread
from classifier.reasons import Table, heaviest_words
from classifier.storage import Stored

WORDS_A_TOPIC = 300


@dataclass(frozen=True)
class WordWeights(Stored):
    # A row a topic, a column a word; only the heaviest are kept.
    weights: csr_array
    vocabulary: Vocabulary

    @classmethod
    def of(cls, view: View | Digest, memory: Batch, vocabulary: Vocabulary) -> "WordWeights":
        # "words" is the first of the joined fields.
        count = memory.fields["words"].shape[1]
        if isinstance(view, Digest):
            guess = reduce(add, (share * view.tables[name].by_term[:count] for name, share in FIRST_GUESS.items()))
            weights = heaviest(guess.T.tocsr(), WORDS_A_TOPIC)
        else:
            weights = _through_examples(view, memory.joined(FIELDS["whole"])[:, :count])
        return cls(weights.sorted_indices(), replace(vocabulary, fields={"words": vocabulary.fields["words"]}))

    def heaviest(self, batch: Batch, columns: Rows) -> Table:
        return heaviest_words(batch.fields["words"], self.weights, columns, self.vocabulary.spellings(batch.units))


def _through_examples(view: View, words: csr_array) -> csr_array:
    parts = []
    for shard in view.shards:
        own, targets = words[shard.rows], view.targets[shard.rows]
        used = np.flatnonzero(np.bincount(own.indices, minlength=1))
        by_word = own[:, used].T.tocsr()
        for places in blocks(len(shard.columns), 256):
            topics = shard.columns[places]
            shares = FIRST_GUESS["ridge"] * shard.weights[:, places]
            shares += FIRST_GUESS["centroid"] * targets[:, topics].toarray() / view.lengths()[topics]
            shares += FIRST_GUESS["description"] * (shard.rows[:, None] == topics)
            weights = np.ascontiguousarray((by_word @ shares).T)
            best = best_columns(weights, WORDS_A_TOPIC)
            parts.append(spread(pick(weights, best).clip(0), used[best], words.shape[1]))
    return vstack(parts, format="csr")[np.argsort(np.concatenate([shard.columns for shard in view.shards]))]
