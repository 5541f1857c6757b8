"""Short ways to ask the engine for work."""

from digitpad_engine.api.pages import Page, ReadPage
from digitpad_engine.api.reading import ReadDrawing
from digitpad_engine.api.scoring import Evaluate
from digitpad_engine.api.training import Train
from digitpad_engine.data.source import TableFile
from digitpad_engine.ink.drawing import Drawing
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import outcome
from digitpad_engine.nets import prediction
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.runs.store import Store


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
