"""Read a file that the evolver saved, without trusting it. Start at SavedFormat."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import SchemaValidator, core_schema

from evolver.genome import Genome
from mars import MAX_SOURCE_BYTES, Rules

Saved = TypeVar("Saved")

MAX_FILE_BYTES = 64 * 2**20  # a checkpoint with 10,000 opponents of 100 lines has 17 MB
MOST_FIELDS = 100  # of one record
RANDOM_WORDS = 624  # in the state of Python's generator, which ends with an index into them
_LIMITS: dict[str, dict[str, Any]] = {
    "int": {"ge": -(2**63), "le": 2**63 - 1},
    "float": {"ge": -1e12, "le": 1e12, "allow_inf_nan": False},
    "str": {"max_length": MAX_SOURCE_BYTES},
    # Otherwise a million wrong items would make a million errors.
    **{kind: {"fail_fast": True} for kind in ("list", "tuple", "set", "dict")},
}


class DamageError(ValueError):
    """Says what is wrong with a saved file, in words that can follow its name."""


class SavedFormat(Generic[Saved]):
    """A dataclass as JSON. Reading checks types and sizes; the caller checks that the parts agree."""

    def __init__(self, kind: type[Saved]) -> None:
        self._adapter = TypeAdapter(kind)
        self._validator = SchemaValidator(_with_limits(self._adapter.core_schema))

    def dump(self, value: Saved) -> bytes:
        return self._adapter.dump_json(value)

    def read(self, path: Path) -> Saved:
        return self.parse(read_at_most(path, MAX_FILE_BYTES))

    def parse(self, content: bytes) -> Saved:
        try:
            # Python's parser can report a lack of memory. Pydantic's would abort the process.
            value: Saved = self._validator.validate_python(json.loads(content))
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            place = ".".join(map(str, fault["loc"])) or "the file"
            raise DamageError(f"{place:.100}: {fault['msg']:.200}") from None
        except ValueError as error:
            raise DamageError(f"it is not JSON: {error}") from None
        except (RecursionError, MemoryError):
            raise DamageError("it is nested too deeply, or needs more memory than there is") from None
        return value


def _with_limits(schema: Any) -> Any:
    """A copy of a pydantic schema in which every number, text and record is bounded."""
    if isinstance(schema, list):
        return [_with_limits(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kind = str(schema.get("type"))
    limited = _LIMITS.get(kind, {}) | {name: _with_limits(part) for name, part in schema.items()}
    if kind in ("call", "named-tuple", "model"):
        return core_schema.no_info_before_validator_function(_record, limited, ref=limited.pop("ref", None))
    return limited


def _record(value: object) -> object:
    if isinstance(value, list | dict) and len(value) > MOST_FIELDS:
        raise ValueError("too many fields")
    return value


def read_at_most(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        content = file.read(limit + 1)
    require(len(content) <= limit, f"it has more than {limit:,} bytes")
    return content


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DamageError(fault)


def require_counts(counts: Iterable[int], what: str) -> None:
    """They also leave room to count on within 64 bits."""
    require(all(0 <= count < 2**62 for count in counts), f"{what} is out of range")


def require_not_negative(values: Iterable[float | None], what: str) -> None:
    require(all((value or 0) >= 0 for value in values), f"{what} is negative")


def require_genomes(genomes: Iterable[Genome], rules: Rules) -> None:
    require(all(genome.fits(rules) for genome in genomes), "a warrior's code does not fit the rules")


def require_random_state(words: tuple[int, ...]) -> None:
    is_whole = len(words) == RANDOM_WORDS + 1 and all(0 <= word < 2**32 for word in words)
    # A state of mostly zeros gives the same number again and again.
    is_varied = len(set(words)) > RANDOM_WORDS // 2
    require(is_whole and is_varied and words[-1] <= RANDOM_WORDS, "its random state is incomplete")
