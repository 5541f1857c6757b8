"""Weight updates whose rate is a tensor, so that a CUDA graph can replay them.

They use torch's functional optimizers: the classes import the compiler, which takes over a second.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adam import adam

from digitpad_engine.plans.plan import Method

type Update = Callable[[Tensor], None]

MUON_MOMENTUM = 0.75
MUON_ITERATIONS = 3


def updates_for(network: nn.Module, method: Method, matrix_type: torch.dtype) -> list[Update]:
    weights: list[Tensor] = list(network.parameters())
    if method.optimizer == "sgd":
        return [Sgd(weights)]
    # Muon is for the convolutions after the first. On dense layers it costs more than it gains.
    filters = [weight for weight in weights if weight.ndim == 4 and weight.shape[1] > 1]
    if method.optimizer == "adam" or not filters:
        return [Adam(weights, method.betas, method.weight_decay)]
    others = [weight for weight in weights if all(weight is not other for other in filters)]
    # A GPU's time goes by the number of products, and a CPU's by their size, padding included.
    stacks: dict[torch.Size | None, list[Tensor]] = {}
    for weight in filters:
        stacks.setdefault(None if weight.is_cuda else weight.shape, []).append(weight)
    return [
        Adam(others, method.betas, method.weight_decay),
        *(Muon(stack, method.muon_rate, matrix_type) for stack in stacks.values()),
    ]


def _gradients(weights: list[Tensor]) -> list[Tensor]:
    return [weight.grad for weight in weights if weight.grad is not None]


class Sgd:
    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights

    def __call__(self, rate: Tensor) -> None:
        steps = torch._foreach_mul(_gradients(self.weights), rate)
        torch._foreach_sub_(self.weights, steps)


class Adam:
    def __init__(self, weights: list[Tensor], betas: tuple[float, float], decay: float) -> None:
        self.weights, self.betas, self.decay = weights, betas, decay
        self.means = [torch.zeros_like(weight) for weight in weights]
        self.squares = [torch.zeros_like(weight) for weight in weights]
        self.steps = [weight.new_zeros(()) for weight in weights]

    def __call__(self, rate: Tensor) -> None:
        adam(
            self.weights,
            _gradients(self.weights),
            self.means,
            self.squares,
            [],
            self.steps,
            fused=True,
            decoupled_weight_decay=True,
            amsgrad=False,
            beta1=self.betas[0],
            beta2=self.betas[1],
            lr=rate,
            weight_decay=self.decay,
            eps=1e-8,
            maximize=False,
        )


class Muon:
    """Momentum whose step is made nearly orthogonal (Jordan and others, 2024).

    torch's own needs bfloat16 and works a matrix at a time. Here all matrices are padded with
    zeros into one stack, which changes no result and takes a few products in all.
    """

    def __init__(self, filters: list[Tensor], gain: float, matrix_type: torch.dtype) -> None:
        self.filters, self.gain, self.matrix_type = filters, gain, matrix_type
        self.matrices = [_as_matrix(weight.detach()) for weight in filters]
        rows, columns = (max(matrix.shape[axis] for matrix in self.matrices) for axis in (0, 1))
        self.gradients = filters[0].new_zeros(len(filters), rows, columns)
        self.momentum = torch.zeros_like(self.gradients)

    def __call__(self, rate: Tensor) -> None:
        gradients = [_as_matrix(gradient) for gradient in _gradients(self.filters)]
        torch._foreach_copy_(self._unpadded(self.gradients), gradients)
        self.momentum.lerp_(self.gradients, 1 - MUON_MOMENTUM)
        step = self.gradients.lerp(self.momentum, MUON_MOMENTUM)
        step = functional.normalize(step, dim=(1, 2)).to(self.matrix_type)
        for _ in range(MUON_ITERATIONS):  # Newton-Schulz, with the authors' coefficients
            gram = step @ step.mT
            polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            step = torch.baddbmm(step, polynomial, step, beta=3.4445)
        torch._foreach_sub_(self.matrices, self._unpadded(step.float() * (rate * self.gain)))

    def _unpadded(self, stack: Tensor) -> list[Tensor]:
        pairs = zip(stack, self.matrices, strict=True)
        return [padded[: len(matrix), : matrix.shape[1]] for padded, matrix in pairs]


def _as_matrix(filters: Tensor) -> Tensor:
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)  # a view, as channels are last
