"""Every workload. To add one, put its .etho and .c in workloads/ and list it here."""

from circuits import DISTINCT, write_distinct, write_shared
from crowds import crowd
from workload import Baseline, Workload

MANY, MILLION = 100_000, 1_000_000
HALF_AGAIN_AS_FAST = {MANY: 1.5}
HALF_AGAIN_THE_TIME = {MANY: 1 / 1.5, MILLION: 1 / 1.5}


def by_hand(file: str, needed: dict[int, float], *flags: str) -> tuple[Baseline]:
    return (Baseline(file, needed, flags),)


def interpreter(needed: dict[int, float]) -> Baseline:
    return Baseline("circuit_interpreter.c", needed, ('-DCIRCUITS="{work}/circuits.bin"',), "interpreter")


def steering(name: str, kind: str, random_gusts: bool) -> Workload:
    baselines = by_hand("steering.c", {}, f"-DRANDOM_GUSTS={random_gusts:d}", "-fno-math-errno")
    compare = "statistics" if random_gusts else "bits"
    return Workload(name, "steering.etho", baselines, (10_000, MILLION), kind, compare=("compare", compare))


def events(name: str, pattern: str, needed: dict[int, float]) -> Workload:
    baselines = by_hand("events.c", needed, f"-DFUNNEL={pattern == 'funnel':d}")
    return Workload(name, "events.etho", baselines, warm_up=3, setup=("befriend", "friends", pattern))


# Seed, width and depth.
TREES = [(1, 3, 1), (2, 6, 1), (3, 4, 2), (4, 5, 2), (5, 3, 4), (6, 5, 3), (7, 6, 3), (8, 4, 4)]
CROWDS = [crowd(*tree) for tree in TREES]
TYPICAL_CROWD = CROWDS[3]

OTHER_TREES = [
    steering("steering-draws", "RandomGusts", random_gusts=True),
    steering("steering-exact", "FixedGusts", random_gusts=False),
    Workload("parallels", "parallels.etho", by_hand("parallels.c", {}), (10_000, MILLION), warm_up=40),
]

STRAIGHT_LINE = Baseline("circuit_straight.c", {MANY: 1}, ('-DSTATEMENTS="{work}/statements.inc"',), "straight-line C")
BIRTHS = Workload(
    "births", "births.etho", by_hand("births.c", HALF_AGAIN_THE_TIME), compare=("compare", "bits-in-any-order")
)
WHOLE_AGENTS = [
    Workload("circuit", "{work}/circuit.etho", (interpreter({MANY: 10}), STRAIGHT_LINE), generate=write_shared),
    Workload("machine", "machine.etho", by_hand("machine.c", HALF_AGAIN_AS_FAST), warm_up=60),
    Workload("timeline", "timeline.etho", by_hand("timeline.c", HALF_AGAIN_AS_FAST), warm_up=60),
    events("events", "random", HALF_AGAIN_THE_TIME),
    events("one-receiver", "funnel", {}),
    BIRTHS,
    Workload("attach", "attach.etho", by_hand("attach.c", HALF_AGAIN_THE_TIME)),
]

ADDONS = Workload(
    "addons",
    "seeds.etho",
    (interpreter({DISTINCT: 1}),),
    (DISTINCT,),
    addons="{work}/addons.txt",
    generate=write_distinct,
)

WAITING = [
    Workload("one-wait", "waiting.etho", kind="OneWait"),
    Workload("several-waits", "waiting.etho", kind="SeveralWaits"),
]
