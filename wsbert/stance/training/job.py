"""A training job as the user states it, what follows from that, and what is recorded about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from modeling_wsbert.designs_wsbert import DESIGNS
from wsbert.errors import WsbertError
from wsbert.hub.records import base_model
from wsbert.knowledge import KnowledgeSource
from wsbert.stance import loading
from wsbert.stance.training.data import DataSource, TrainingData
from wsbert.stance.training.fitting import Outcome
from wsbert.stance.training.recipes import ARCHITECTURE, RECIPES, Recipe

FEW_SHOT = "few-shot"
#: From so many rows on, `finetune` is the default. New labels have no trained classifier to start from, and need more.
FINETUNE_ROWS = 200
FINETUNE_ROWS_WITH_NEW_LABELS = 1000


@dataclass(frozen=True)
class TrainingJob:
    """What to train.

    Attributes:
        data: The labelled rows.
        output: The model folder to write.
        start: A trained model to go on from.
        recipe: A name in `RECIPES`, or `few-shot`. By default it follows from the number of rows.
        settings: Fields of the recipe to override.
        knowledge: The source for rows that bring no knowledge.
        pins: The `pins` and `texts` of `open_knowledge`.
        precision: As for `training_accelerator`.
        batch_tokens: How many tokens go through the model at once.
        overwrite: Whether an earlier model, or a different unfinished run, may be replaced.
        labels: The new model's labels, as for `label_scheme`. By default those of `start`, or else the usual ones.
        trackers: The names of Accelerate's trackers to report to. They keep their files in `OUTPUT.logs`.
    """

    data: DataSource
    output: Path
    start: str | None = None
    recipe: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    knowledge: str | KnowledgeSource | None = None
    pins: dict[str, Any] = field(default_factory=dict)
    precision: str = "auto"
    batch_tokens: int | None = None
    overwrite: bool = False
    labels: str | Sequence[str] | None = None
    trackers: Sequence[str] = ()

    def plan(self) -> tuple[str | None, Recipe]:
        """The trained model to start from, if any, and the recipe."""
        if self.recipe not in (None, FEW_SHOT, *RECIPES):
            raise WsbertError(f"There is no recipe {self.recipe}. Choose from {', '.join([FEW_SHOT, *RECIPES])}.")
        start = self.start or (loading.DEFAULT if self.recipe in (None, FEW_SHOT, "finetune") else None)
        if self.start and self.recipe not in (None, FEW_SHOT, "finetune"):
            raise WsbertError(
                f"The recipe {self.recipe} builds a new model from public encoders. "
                "Leave out --from, or pass --recipe finetune to go on from that model."
            )
        if start and self.settings.keys() & set(ARCHITECTURE):
            raise WsbertError("A trained model brings its own encoders. To choose them, pass --recipe without --from.")
        if self.recipe == FEW_SHOT and self.settings.keys() - {"seed"}:
            raise WsbertError("The few-shot recipe picks its own settings. To choose them, pass --recipe finetune.")
        recipe = RECIPES.get(self.recipe or "", RECIPES["finetune"])
        return start, replace(recipe, **self.settings)

    def recipe_name(self, data: TrainingData) -> str:
        """The recipe that was named, or else the one that suits this many rows."""
        enough = FINETUNE_ROWS if self.labels is None else FINETUNE_ROWS_WITH_NEW_LABELS
        few = data.rows_to_learn_from < enough and not self.settings.keys() - {"seed"}
        return self.recipe or (FEW_SHOT if few else "finetune")

    def facts(self, data: TrainingData, outcome: Outcome) -> dict[str, Any]:
        """What `new_record` stores about the finished job."""
        start, recipe = self.plan()
        settings = dict(outcome.settings)
        summary = data.summary()
        earlier = loading.training_record(start) if start else {}
        if start:
            bases = [] if loading.is_built_in(start) else [base_model(start)]
            bases += earlier.get("base_models", [])
            settings = {key: value for key, value in settings.items() if key not in ARCHITECTURE}
            settings |= {"from": start, "kept_starting_model": outcome.kept_start}
            if learnt := earlier.get("data"):
                summary["datasets"] = list(dict.fromkeys([*summary["datasets"], *learnt.get("datasets", ())]))
                summary["terms"] += f" The starting model learnt from {learnt['name']}: {learnt['terms']}"
        else:
            encoders = [recipe.encoder]
            if DESIGNS[recipe.variant].second_encoder:
                encoders.append(recipe.knowledge_encoder or recipe.encoder)
            bases = [base_model(encoder) for encoder in dict.fromkeys(encoders)]
        return {
            "recipe": self.recipe_name(data),
            "settings": settings,
            "base_models": bases,
            "data": summary,
            **({"languages": earlier["languages"]} if "languages" in earlier else {}),
            "knowledge": data.knowledge,
            "results": [outcome.kept],
            "history": outcome.history,
        }
