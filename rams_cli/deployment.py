"""The flow as prefect.yaml deploys it, which works from inside any project."""

import sys
from pathlib import Path

from prefect.serializers import JSONSerializer
from pydantic_core import to_jsonable_python

_HOME = Path(__file__).resolve().parents[1]
_COMMON_NAMES = ("config", "flows", "tasks", "warehouse")


def _hides_us(folder: str) -> bool:
    paths = [Path(folder, name + end) for name in _COMMON_NAMES for end in (".py", "/__init__.py")]
    return Path(folder).resolve() != _HOME and any(map(Path.exists, paths))


def as_plain(value: object) -> object:
    return to_jsonable_python(value, fallback=str)


# Prefect puts the project's folder first on the path, and takes it off again by name.
sys.path.sort(key=_hides_us)
for _name in _COMMON_NAMES:
    _file = getattr(sys.modules.get(_name), "__file__", None)
    if _name in sys.modules and _HOME not in Path(_file or "/").resolve().parents[1:2]:
        raise ImportError(
            f"Your module '{_name}' is loaded, and hides that of rams-ratings. "
            "Deploy the ratings with a `prefect deploy` of their own."
        )

from flows.update import update as _update  # noqa: E402

# As plain JSON, the summary can be read by a caller that cannot import our modules.
update = _update.with_options(
    persist_result=True,
    result_serializer=JSONSerializer(object_encoder="rams_cli.deployment.as_plain"),
)
