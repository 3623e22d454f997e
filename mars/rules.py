"""The settings of a match, and the classic named sets of them. Start at Rules.named()."""

from dataclasses import dataclass
from typing import Literal, get_args

from mars.checks import whole_number

Dialect = Literal["94", "94nop", "88"]

MAX_CORE_SIZE = 65_535  # the simulator keeps an address in 16 bits
MAX_LENGTH = 1000  # as in pMARS
MAX_WARRIORS = 36  # as in pMARS
MAX_PROCESSES = 1_000_000  # two copies of 36 full process queues stay under 300 MB
MAX_CYCLES = 2**31 - 1


class RulesError(ValueError):
    """Settings that no match can be fought under."""


@dataclass(frozen=True)
class Rules:
    """A setting left at 0 takes pMARS's default, which depends on the others."""

    core_size: int = 8000
    max_cycles: int = 80_000
    max_processes: int = 8000
    max_length: int = 100
    min_distance: int = 0
    pspace_size: int = 0
    read_limit: int = 0
    write_limit: int = 0
    dialect: Dialect = "94"
    """What the assembler takes: "94nop" is "94" without LDP, STP and PIN, and "88" is `pmars -8`."""

    def __post_init__(self) -> None:
        self._check_types()
        self._check("core_size", 1, MAX_CORE_SIZE)
        self._check("max_cycles", 1, MAX_CYCLES)
        self._check("max_processes", 1, MAX_PROCESSES)
        self._check("max_length", 1, MAX_LENGTH)
        pspace_share = next(share for share in range(16, 0, -1) if self.core_size % share == 0)
        self._default("min_distance", self.max_length)
        self._default("pspace_size", self.core_size // pspace_share)
        if self.max_length > self.core_size:
            raise RulesError(f"max_length {self.max_length} does not fit a core of {self.core_size}")
        self._check("min_distance", self.max_length, self.core_size)
        self._check("pspace_size", 1, self.core_size)
        for limit in ("read_limit", "write_limit"):
            self._default(limit, self.core_size)
            self._check(limit, 1, self.core_size)
            if self.core_size % getattr(self, limit):
                raise RulesError(f"{limit} {getattr(self, limit)} must divide core_size {self.core_size}")
        if self.dialect not in get_args(Dialect):
            choices = ", ".join(map(repr, get_args(Dialect)))
            raise RulesError(f"unknown dialect {self.dialect!r}. Choose from {choices}")

    def _check_types(self) -> None:
        if isinstance(self.core_size, str) and self.core_size.lower() in NAMED_RULES:
            raise RulesError(f"core_size must be a whole number. Write Rules.named({self.core_size!r})")
        for setting, value in vars(self).items():
            if type(value) is not int and setting != "dialect":
                try:
                    object.__setattr__(self, setting, whole_number(value, setting))
                except TypeError as error:
                    raise RulesError(str(error)) from None

    def _default(self, setting: str, value: int) -> None:
        if getattr(self, setting) == 0:
            object.__setattr__(self, setting, value)

    def _check(self, setting: str, lowest: int, highest: int) -> None:
        value = getattr(self, setting)
        if not lowest <= value <= highest:
            raise RulesError(f"{setting} must be a whole number from {lowest} to {highest}, not {value!r}")

    @staticmethod
    def named(name: str) -> "Rules":
        try:
            return NAMED_RULES[str(name).lower()]
        except KeyError:
            raise RulesError(f"unknown rules {name!r}. Choose from {', '.join(NAMED_RULES)}") from None

    @property
    def placements(self) -> int:
        """How many rounds it takes two warriors to meet at every distance, with each starting once."""
        return 2 * (self.core_size - 2 * self.min_distance + 1)

    @property
    def has_limits(self) -> bool:
        return min(self.read_limit, self.write_limit) < self.core_size

    def check_room(self, warriors: int) -> None:
        """Refuse a number of warriors that cannot share this core."""
        if not 1 <= warriors <= MAX_WARRIORS:
            raise RulesError(f"a match takes 1 to {MAX_WARRIORS} warriors, not {warriors}")
        if warriors * self.min_distance > self.core_size:
            raise RulesError(
                f"{warriors} warriors that are {self.min_distance} cells apart "
                f"do not fit a core of {self.core_size}"
            )

    def pmars_options(self) -> list[str]:
        """The options that give `pmars` and `mars` these rules."""
        options = [
            f"-s {self.core_size}",
            f"-c {self.max_cycles}",
            f"-p {self.max_processes}",
            f"-l {self.max_length}",
            f"-d {self.min_distance}",
            f"-S {self.pspace_size}",
        ]
        if self.has_limits:
            options += [f"-R {self.read_limit}", f"-W {self.write_limit}"]
        if self.dialect == "88":
            options.append("-8")
        return " ".join(options).split()

    def match_options(self, rounds: int, position: int | str, permute: bool) -> str:
        """All the options that reproduce one match."""
        match = ["-r", str(rounds), "-F", str(position), *(["-P"] if permute else [])]
        return " ".join([*self.pmars_options(), *match])


NAMED_RULES = {
    "nano": Rules(80, 800, 80, 5),
    "tiny": Rules(800, 8000, 800, 20),
    "94nop": Rules(dialect="94nop"),
    "94": Rules(),
    "94b": Rules(),
    "88": Rules(dialect="88"),
    "icws": Rules(8192, 100_000, 8000, 300, dialect="88"),
    "lp": Rules(max_processes=8, max_length=200),
    "tinylp": Rules(800, 8000, 8, 50),
    "94x": Rules(55_440, 500_000, 10_000, 200),
    "94m": Rules(),
    "94xm": Rules(55_440, 500_000, 10_000, 200),
}
