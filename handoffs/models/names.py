from typing import Any

from django.db import models

from handoffs.rules.names import likeness


class LikenessField(models.TextField):  # type: ignore[type-arg]
    """Filled from the field `of` as the row is saved. If it is unique, no two names can be taken for each other."""

    def __init__(self, of: str, **options: Any) -> None:
        self.of = of
        super().__init__(**options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        return name, path, args, {"of": self.of, **options}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, value := likeness(getattr(model_instance, self.of)))
        return value
