"""The card that starts training: the data, the choices, and Start or the progress."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar

from digitpad.state.session import Session
from digitpad.text import sentences
from digitpad.text.wording import counted, pace
from digitpad.train.choices import ChoicesForm
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.parts import (
    Card,
    ElidedLabel,
    Label,
    button_for,
    column,
    command,
    holder,
    plain_tip,
    row,
    tool_button,
)
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import TrainingProgress

STEPS = 1_000
WAITING = {"running": "Training…", "paused": "Paused", "stopping": "Stopping…"}


class SetupCard(Card):
    def __init__(
        self,
        session: Session,
        choices: ChoicesForm,
        open_table: QAction,
        controls: tuple[QAction, QAction, QAction],
    ) -> None:
        super().__init__()
        training = self._training = session.training
        self._session = session
        start, pause, stop = controls
        self.data_name, self.data_detail = ElidedLabel(kind="heading"), ElidedLabel(kind="muted")
        self.start = button_for(start, "Start training", "primary")
        self.pause = button_for(pause, "Pause")
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.bar.setAccessibleName("Training progress")
        self.status = ElidedLabel(kind="muted")
        queue = button_for(start, "Queue")
        queue.setToolTip("Train with the settings above once this has ended.")
        buttons = row(self.pause, button_for(stop, "Stop"), queue)
        self.queued = ElidedLabel(kind="muted")
        clearing = tool_button(command(self, "Clear the queue", training.clear_queue), kind="flat")
        self._queue = holder(row((self.queued, 1), clearing))
        self._running = holder(column(self.bar, self.status, buttons, self._queue, gap=6))
        names = column(self.data_name, self.data_detail, gap=0)
        self._data = holder(row((names, 1), button_for(open_table, "Open…")))
        self.remarks = Label(kind="muted", wrap=True)
        loading = JobBar(session.table.loading)
        self.fill(
            column(self._data, loading, self.remarks, choices, self.start, self._running, gap=10)
        )

        session.table.changed.connect(self._show_data)
        session.table.loading.busy_changed.connect(self._show_data)
        session.edits.changed.connect(self._show_data)
        training.state_changed.connect(self._show_state)
        training.progressed.connect(self._show_progress)
        training.saved.connect(self._show_saved)
        self._show_data()
        self._show_state()

    def _show_data(self) -> None:
        opened, rows = self._session.table.opened, counted(self._session.table.summary.rows, "row")
        name, path, detail = "Built-in MNIST", None, f"{rows} · or drop train.csv"
        if opened:
            name, path, test = (
                opened.table.summary.name,
                opened.source.path,
                self._session.table.test,
            )
            found = "" if test is None else "test table" if test.path == path else test.name
            detail = f"{rows} · {found} found" if found else rows
        self._data.setHidden(self._session.table.loading.busy)
        self.data_name.setText(name)
        self.data_name.setToolTip(plain_tip(str(path)) if path else "")
        self.data_detail.setText(detail)
        summary = self._session.table.summary
        remarks = sentences.remarks(summary, opened.survey.near_copies if opened else 0)
        try:
            if (edits := self._session.edits.of(summary.fingerprint)).changes:
                counts = sentences.edits_counted(edits.relabelled, edits.dropped)
                remarks.append(f"Training uses your edits: {counts}.")
        except DigitpadError as error:
            remarks.append(str(error))
        self.remarks.setText(" ".join(remarks))
        self.remarks.setVisible(bool(self.remarks.text()))

    def _show_state(self) -> None:
        state = self._training.state
        # Hiding first keeps the card from growing for a moment.
        (self._running if state == "idle" else self.start).hide()
        (self.start if state == "idle" else self._running).show()
        self.pause.setText("Resume" if state == "paused" else "Pause")
        self.queued.setText(f"{len(self._training.queue)} queued")
        self._queue.setVisible(bool(self._training.queue))
        if state == "idle":
            self.bar.setValue(0)
        else:
            self.status.setText(WAITING[state])

    def _show_progress(self, progress: TrainingProgress) -> None:
        self.bar.setValue(round(progress.fraction * STEPS))
        if self._training.state == "running":
            self.status.setText(pace(progress))

    def _show_saved(self) -> None:
        self.bar.setValue(STEPS)
        self.status.setText("Saved")
