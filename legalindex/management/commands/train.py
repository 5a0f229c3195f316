import time
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.template.defaultfilters import pluralize

from classifier.choices import METHODS
from legalindex.learning.embeddings import embed
from legalindex.learning.material import Material
from legalindex.learning.recipes import learning_of
from legalindex.learning.scheduling import in_the_workers_place
from legalindex.learning.steering import resume_learning
from legalindex.learning.training import train_index
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.recipes import add_recipe_options, recipe_given


class Command(LegalindexCommand):
    help = "Learn from all decisions so far, and give every undecided unit its shortlist."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_recipe_options(parser)
        parser.add_argument("--method", choices=METHODS, help="for this run only; default: the index's own")
        parser.add_argument("--resume", action="store_true", help="end the pause that going back to a model began")

    def handle(self, *, index: str, method: str | None, resume: bool, **options: Any) -> None:
        trained, start = index_named(index), time.perf_counter()
        recipe = recipe_given(trained, options).but(method=method)
        if recipe.embedder_used and (missing := Material.of(trained, recipe.embedder).unembedded):
            self.tell(f"Embedding {len(missing)} texts with {recipe.embedder}. Each is embedded only once.")
            try:
                embed(recipe.embedder, missing, self.show_progress)
            except ValidationError as lack:
                if options["semantic"] or options["semantic_model"]:
                    raise
                self.tell(*lack.messages, "Suggestions go by words alone.")
        if resume:
            resume_learning(index=trained, by=None)
        with in_the_workers_place(trained):
            version = train_index(index=trained, recipe=recipe, progress=self.show_progress)
        self.tell(
            f"Model {version.number} ({version.method}) learned from {version.decided_units} decided "
            f"unit{pluralize(version.decided_units)} in {time.perf_counter() - start:.1f} s."
        )
        if learning_of(trained).paused:
            self.tell("It is not in use, since an admin went back to an earlier model. Add --resume to replace that.")
