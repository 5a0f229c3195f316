"""Command-line options that override an index's learning settings for one run."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from typing import Any

from classifier.choices import BALANCES, COMPRESSORS, LARGEST_SEED
from legalindex.learning.recipes import Recipe, recipe_of, site_embedder
from legalindex.topics.models import Index


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return number


def add_recipe_options(parser: ArgumentParser, *, compression: bool = True) -> None:
    parser.add_argument("--index", required=True, metavar="SLUG")
    group = parser.add_argument_group("settings for this run only; the defaults are the index's own")
    group.add_argument("--seed", type=whole_number(0, LARGEST_SEED), help="the same seed gives the same result")
    if compression:
        group.add_argument("--compressor", choices=COMPRESSORS, help="for amdl, bcn and ncd")
        group.add_argument("--exact", action=BooleanOptionalAction, help="compress against every example (slow)")
        group.add_argument("--balance", choices=BALANCES, help="how amdl evens out the topics' sizes")
    group.add_argument("--semantic", action=BooleanOptionalAction, help="rerank with sentence embeddings")
    group.add_argument("--semantic-model", metavar="NAME", help="a hub name or a folder; implies --semantic")


def recipe_given(index: Index, options: dict[str, Any]) -> Recipe:
    embedder = options["semantic_model"]
    if options["semantic"]:
        embedder = embedder or site_embedder()
    elif options["semantic"] is False:
        embedder = ""
    settings = {name: options.get(name) for name in ("seed", "compressor", "exact", "balance")}
    return recipe_of(index).but(embedder=embedder, **settings)
