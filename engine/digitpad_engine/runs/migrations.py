"""Brings an older run.json up to date as it is read. `conversion.py` sees to the other files."""

from typing import Any

FORMAT = 2

type Fields = dict[str, Any]

# How format 1's recipes trained. These describe stored runs, and so must never change.
_MODERN = {
    "optimizer": "muon",
    "initialise": "default",
    "betas": (0.85, 0.99),
    "weight_decay": 0.05,
    "muon_rate": 5.0,
    "schedule": "triangle",
    "warm_up": 0.05,
    "warp_fade": 0.35,
    "label_smoothing": 0.1,
    "mixed_precision": True,
    "calibrate": True,
    "keep_best_epoch": False,
}
_TEXTBOOK = _MODERN | {
    "betas": (0.9, 0.999),
    "weight_decay": 0.0,
    "schedule": "constant",
    "label_smoothing": 0.0,
    "mixed_precision": False,
    "calibrate": False,
}
_CLASSIC = {
    "cnn": _TEXTBOOK | {"optimizer": "adam", "initialise": "glorot"},
    "mlp": _TEXTBOOK | {"optimizer": "sgd", "initialise": "uniform", "keep_best_epoch": True},
}


class NewerFormatError(ValueError):
    pass


def migrated(fields: Fields) -> Fields:
    if fields["format"] > FORMAT:
        raise NewerFormatError
    if fields["format"] == 1:
        fields = _from_format_1(fields)
    return {"knows_styles": _knows_styles(fields)} | fields


def _knows_styles(fields: Fields) -> bool:
    """Before 0.4.0, this was told by a lesson, or by an eleventh output."""
    is_taught = (fields.get("lesson") or {}).get("knows_styles", False)
    return is_taught or all(network["layers"][-1]["width"] > 10 for network in fields["networks"])


def _from_format_1(old: Fields) -> Fields:
    data, arguments = old["data"], old["arguments"]
    settings = old["settings"] | {"split_seed": old["settings"]["seed"]}
    method = _CLASSIC[settings["model"]] if settings["recipe"] == "classic" else _MODERN
    source = {"type": "file", "path": arguments[0]}
    return old | {
        "origin": "refitted" if old["refit_of"] else "trained",
        "parents": [old["refit_of"]] if old["refit_of"] else [],
        "model": settings["model"],
        "networks": [old["architecture"]],
        "plan": {"settings": settings, "architecture": old["architecture"], "method": method},
        "source": {"type": "mnist"} if arguments[0] == "--model" else source,
        "seen": [data | {"rows": old["training_rows"]}],
        "device_kind": "cuda" if "cuda" in arguments else "cpu",
    }
