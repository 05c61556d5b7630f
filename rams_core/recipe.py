"""What a job is made from, and the one way to tell whether that has changed."""

import hashlib
import json
from collections.abc import Mapping, Set
from dataclasses import dataclass, fields, is_dataclass
from datetime import date
from pathlib import PurePath

from pydantic import BaseModel, SecretStr


@dataclass(frozen=True, eq=False)
class Recipe:
    """The inputs of a job, as fields. Its result stands for as long as their fingerprint does."""

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self)


def fingerprint_of(*inputs: object) -> str:
    """Returns a hash of some values, which is the same in every process and on every machine."""
    return hashlib.sha256(json.dumps(_as_json(inputs)).encode()).hexdigest()


def _as_json(value: object) -> object:
    """Returns a value's content, which is the same after the value has been stored as JSON.

    A dataclass's field with `compare=False` is left out, and must not move any result. So is a
    model's field at its default, so that a release which adds one makes nothing again.
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, Mapping):
        return [[_as_json(key), _as_json(item)] for key, item in value.items()]
    if isinstance(value, Set):
        return sorted(map(_as_json, value), key=repr)
    if isinstance(value, date | PurePath | SecretStr):  # a secret's text is only stars
        return str(value)
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, BaseModel):
        return _as_json(value.model_dump(exclude_defaults=True, warnings=False))
    if is_dataclass(value):
        return [_as_json(getattr(value, field.name)) for field in fields(value) if field.compare]

    # A night with nothing new hashes none of these, and never waits for the imports.
    import numpy as np
    import pandas as pd

    from rams_core.hashes import row_hashes

    if isinstance(value, pd.DataFrame):
        return _as_json([list(value.columns), row_hashes(value).to_numpy().tobytes()])
    if isinstance(value, np.ndarray | np.generic):
        return _as_json(value.tolist())
    raise TypeError(f"A recipe cannot hold a {type(value).__name__}, whose content is unknown.")
