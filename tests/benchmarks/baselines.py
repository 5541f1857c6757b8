"""The two peers, in plain float32 PyTorch with the data already on the device."""

import torch
from torch import nn
from torch.nn import functional


def speedrun(ink, labels):
    """The recipe of tuomaso/train_mnist_fast: one epoch under a one-cycle schedule."""
    mean, deviation = ink.mean(), ink.std()
    network = nn.Sequential(
        *(nn.Conv2d(1, 24, 5), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(24, 32, 3), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(800, 256), nn.ReLU(), nn.Linear(256, 10)),
    ).to(ink.device)
    batches = torch.randperm(len(ink), device=ink.device).split(256)
    optimizer = torch.optim.Adam(network.parameters(), betas=(0.7, 0.9))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 0.01, total_steps=len(batches), cycle_momentum=False
    )
    ink = (ink - mean) / deviation
    for rows in batches:
        _step(network, optimizer, ink[rows], labels[rows])
        schedule.step()
    return lambda unseen: network((unseen - mean) / deviation)


def classic(ink, labels):
    """The textbook CNN: 15 epochs on 28,800 rows. It is spared any validation."""
    network = nn.Sequential(
        *(nn.Conv2d(1, 64, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Dropout(0.4), nn.Flatten()),
        *(nn.Linear(64 * 13 * 13, 128), nn.ReLU(), nn.Dropout(0.4), nn.Linear(128, 10)),
    ).to(ink.device)
    for name, weight in network.named_parameters():
        (nn.init.zeros_ if "bias" in name else nn.init.xavier_uniform_)(weight)
    optimizer = torch.optim.Adam(network.parameters(), 0.002)
    for _ in range(15):
        for rows in torch.randperm(28_800, device=ink.device).split(32):
            _step(network, optimizer, ink[rows], labels[rows])
    return network.eval()


def _step(network, optimizer, ink, labels):
    optimizer.zero_grad()
    functional.cross_entropy(network(ink), labels).backward()
    optimizer.step()
