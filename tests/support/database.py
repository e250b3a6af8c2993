"""What the database holds, for tests that show that nothing changed or that history is whole."""

from contextlib import contextmanager

from django.apps import apps

from handoffs.reads.verify import verify_all


def every_row():
    models = apps.get_app_config("handoffs").get_models()
    return {model.__name__: list(model.objects.order_by("pk").values()) for model in models}


@contextmanager
def unchanged():
    before = every_row()
    yield
    assert every_row() == before


def ledger_problems():
    return [problem for verdict in verify_all() for problem in verdict.problems]
