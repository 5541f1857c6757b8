"""Short ways to ask the engine for work."""

from engine.api.pages import Page, ReadPage
from engine.api.reading import ReadDrawing
from engine.api.scoring import Evaluate
from engine.api.training import Train
from engine.data.source import TableFile
from engine.ink.drawing import Drawing
from engine.jobs import models
from engine.jobs.dispatch import outcome
from engine.nets import prediction
from engine.plans.recipes import Choices
from engine.runs.store import Store


def do(request):
    return outcome(request, Store.default())


def train_on(data, model="mlp", recipe="quick", device="cpu", **changes):
    source = TableFile(data) if hasattr(data, "exists") else data
    return do(Train(source, Choices(model, recipe, changes), device))


def evaluate(run, path):
    return do(Evaluate(run, TableFile(path), "cpu"))


def predict(run, images, device="cpu"):
    return prediction.predict(models.load(run, device), images)


def read_page(page):
    """Return the writing in a drawing, a picture's file or its bytes."""
    return do(ReadDrawing(page) if isinstance(page, Drawing) else ReadPage(Page(page))).writing
