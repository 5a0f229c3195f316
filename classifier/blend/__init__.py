"""The default method: stacking. Base scorers choose 20 candidate topics, and small networks rerank them.

Start with `base_scorers`, then read `ranker` (prediction) and `training` (fitting on out-of-fold scores).
Constants are set by hand unless their comment says otherwise. docs/classifier.md has the measurements.
"""
