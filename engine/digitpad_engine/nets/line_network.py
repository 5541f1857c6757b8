"""The line reader's network: characters along a strip, and the ink that belongs to each."""

from typing import override

from torch import Tensor, nn
from torch.nn import functional

from digitpad_engine.ink.strips import ALPHABET, FRAME, HEIGHT

WIDE = 192
REACH = 8  # pixels: the unit of the distance from ink to its character's centre


def _layer(
    inputs: int,
    outputs: int,
    kernel: tuple[int, int] = (3, 3),
    stride: int = 1,
    padded: bool = True,
) -> nn.Sequential:
    padding = (kernel[0] // 2 * padded, kernel[1] // 2 * padded)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class LineNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(_layer(1, 24, (5, 5), stride=2), _layer(24, 40))
        self.parts = nn.Sequential(nn.MaxPool2d(2), _layer(40, 80), _layer(80, 80))
        self.columns = nn.Sequential(
            nn.MaxPool2d((2, 1)), _layer(80, 128), _layer(128, WIDE, (HEIGHT // 8, 1), padded=False)
        )
        self.nearby = _layer(WIDE, WIDE, (1, 3))
        self.context = nn.LSTM(WIDE, WIDE // 2, batch_first=True, bidirectional=True)
        self.joined = _layer(WIDE, WIDE, (1, 3))
        self.characters = nn.Conv2d(WIDE, len(ALPHABET), 1)
        self.hints = nn.Conv2d(WIDE, 48, 1)
        self.local = nn.Conv2d(80, 48, 1)
        self.pixels = nn.Conv2d(48, 2 * FRAME**2, 1)

    @override
    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Map (n, 1, 32, w) to logits (n, w / 4, characters), and ink and offsets (n, 32, w)."""
        parts = self.parts(self.strokes(strips))  # (n, 80, 8, w / 4)
        columns = self.columns(parts)  # (n, WIDE, 1, w / 4)
        columns = columns + self.nearby(columns)
        columns = columns + 2 * self.context(columns[:, :, 0].mT)[0].mT[:, :, None]
        columns = columns + self.joined(columns)
        logits = self.characters(columns)[:, :, 0].mT
        pixels = self.pixels((self.local(parts) + self.hints(columns)).relu())
        ink, offsets = functional.pixel_shuffle(pixels, FRAME).unbind(1)
        return logits, ink, offsets * REACH
