"""The base score as a weight for each word and topic, from which the blend's reasons are read."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.blend.base_scorers import BASE_SCORE_WEIGHTS, VIEW_FIELDS
from classifier.blend.kernel_scorers import KernelScorers
from classifier.blend.pruned import PrunedScorers
from classifier.features import Batch, Vocabulary
from classifier.matrices import Rows, best_columns, blocks, heaviest, pick, placed, spread
from classifier.reasons import Table, heaviest_words
from classifier.storage import Stored

WORDS_PER_TOPIC = 300


@dataclass(frozen=True)
class WordWeights(Stored):
    # A row a topic, a column a word; only the heaviest are kept.
    weights: csr_array
    vocabulary: Vocabulary

    @classmethod
    def of(cls, view: KernelScorers | PrunedScorers, samples: Batch, vocabulary: Vocabulary) -> "WordWeights":
        # "words" is the first of the joined fields.
        count = samples.fields["words"].shape[1]
        if isinstance(view, PrunedScorers):
            first, *others = (share * view.tables[name].by_term[:count] for name, share in BASE_SCORE_WEIGHTS.items())
            base_score = sum(others, first)
            weights = heaviest(base_score.T.tocsr(), WORDS_PER_TOPIC)
        else:
            weights = _through_examples(view, samples.joined(VIEW_FIELDS["whole"])[:, :count])
        return cls(weights.sorted_indices(), replace(vocabulary, fields={"words": vocabulary.fields["words"]}))

    def heaviest(self, batch: Batch, columns: Rows) -> Table:
        return heaviest_words(batch.fields["words"], self.weights, columns, self.vocabulary.spellings(batch.units))


def _through_examples(view: KernelScorers, words: csr_array) -> csr_array:
    parts = [words[view.unsolved]]
    for shard in view.shards:
        own, targets = words[shard.rows], view.targets[shard.rows]
        used = np.flatnonzero(np.bincount(own.indices, minlength=1))
        by_word = own[:, used].T.tocsr()
        for places in blocks(len(shard.columns), 256):
            topics = shard.columns[places]
            shares = BASE_SCORE_WEIGHTS["ridge"] * shard.weights[:, places]
            shares += BASE_SCORE_WEIGHTS["centroid"] * targets[:, topics].toarray() / view.centroid_norms()[topics]
            shares += BASE_SCORE_WEIGHTS["description"] * (shard.rows[:, None] == topics)
            weights = np.ascontiguousarray((by_word @ shares).T)
            best = best_columns(weights, WORDS_PER_TOPIC)
            parts.append(spread(pick(weights, best).clip(0), used[best], words.shape[1]))
    columns = np.concatenate([view.unsolved, *(shard.columns for shard in view.shards)])
    return placed(vstack(parts, format="csr"), columns, len(view.squared_norms))
