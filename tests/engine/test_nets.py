from itertools import islice

import numpy as np
import pytest
import torch
from scipy.ndimage import center_of_mass

from digitpad_engine.jobs.models import judging_network
from digitpad_engine.nets.augment import Warp
from digitpad_engine.nets.devices import CPU
from digitpad_engine.nets.merging import Merged
from digitpad_engine.nets.network import as_ink, on_device
from digitpad_engine.nets.optimizers import Muon
from digitpad_engine.nets.prediction import logits_of
from digitpad_engine.nets.sampling import Sampler


def test_a_warp_moves_each_image_its_own_way_in_step_with_its_strength(mnist):
    torch.manual_seed(0)
    ink = as_ink(on_device(mnist.images[[0] * 200], CPU))
    still, gentle, strong = (Warp(CPU)(ink, torch.tensor(each)) for each in (0.0, 0.5, 1.0))
    assert torch.allclose(still, ink, atol=1e-4)
    moves = [
        np.array([center_of_mass(image[0]) for image in each.numpy()])
        - center_of_mass(ink[0, 0].numpy())
        for each in (gentle, strong)
    ]
    assert np.abs(moves[1].mean(axis=0)).max() < 0.25
    assert 0.8 < moves[1].std() < 1.2  # a uniform shift of up to 1.4 pixels alone gives 0.81
    assert moves[1].std() == pytest.approx(2 * moves[0].std(), rel=0.15)
    assert strong.sum().item() == pytest.approx(ink.sum().item(), rel=0.05)


def muon_steps(*gradients):
    filters = [torch.zeros_like(each, memory_format=torch.channels_last) for each in gradients]
    for weight, gradient in zip(filters, gradients, strict=True):
        weight.grad = gradient.contiguous(memory_format=torch.channels_last)
    Muon(filters, 2.0, torch.float32)(torch.tensor(0.5))
    return [-weight.flatten(1) for weight in filters]


def test_muon_steps_along_the_gradients_directions_at_about_equal_size():
    torch.manual_seed(0)
    large, small = (
        torch.randn(8, 4, 3, 3) * torch.logspace(0, 1, 8).view(8, 1, 1, 1),
        torch.randn(3, 2, 3, 3),
    )
    together, padded = muon_steps(large, small)
    left, sizes, right = torch.linalg.svd(large.flatten(1), full_matrices=False)
    along = left.T @ together @ right.T
    assert sizes.max() > 8 * sizes.min()
    assert torch.allclose(along, along.diag().diag(), atol=1e-4)
    assert 0.6 < along.diag().min() < along.diag().max() < 1.3
    assert torch.allclose(padded, muon_steps(small)[0], atol=1e-4)


def test_focus_favours_doubtful_rows_but_not_disbelieved_ones():
    torch.manual_seed(0)
    labels, leads = (
        torch.zeros(3_000, dtype=torch.long),
        torch.tensor([6.0, 1.0, -6.0]).repeat(1_000),
    )
    sampler = Sampler(torch.arange(3_000), labels, size=100, steps=30, focus=True)
    drawn = []
    for rows in islice(sampler.batches(), 130):
        sampler.note(rows, torch.nn.functional.pad(leads[rows, None], (0, 9)))
        drawn.append(rows)
    assert sorted(torch.cat(drawn[:30]).tolist()) == list(range(3_000))
    fair, focused = (
        (part.flatten() % 3).bincount() / part.numel()
        for part in torch.stack(drawn[30:]).tensor_split([sampler.fair], dim=1)
    )
    assert fair.tolist() == pytest.approx([1 / 3] * 3, abs=0.05)
    assert focused[1] > 0.9


def test_a_merged_ensemble_gives_the_ensembles_own_logits(mnist):
    ensemble, images = judging_network(), on_device(mnist.images[:20], CPU)
    assert len(ensemble.members) > 1
    assert torch.allclose(
        logits_of(Merged(ensemble), images), logits_of(ensemble, images), atol=1e-4
    )
