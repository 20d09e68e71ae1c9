"""Each single question beside `knightfast.pure`, on the same names of the *blocked* workload."""

from pathlib import Path
from typing import Any

import knightfast as kf
from knightfast import batch, pure

import workloads
from timing import Call, check, figure, race, ratio, table

ROWS = 5000


def calls_of(twin: Any, questions: workloads.Questions) -> dict[str, Call]:
    """Return the calls of the facade or of `pure`, each with its answers checked."""
    rows = questions.names()
    texts = [(start, end, " ".join(kf.squares(mask))) for start, end, mask in rows]
    lists = [(start, end, kf.squares(mask)) for start, end, mask in rows]
    distances = batch.distance(questions.start, questions.end, blocked=questions.blocked)
    counts = batch.count_paths(questions.start, questions.end, blocked=questions.blocked)

    def asking(function: Any, rows: list[Any]) -> Call:
        return lambda: [function(start, end, blocked=blocked) for start, end, blocked in rows]

    def maps(function: Any = twin.distance_map) -> list[dict[str, int]]:
        return [function(start, blocked=blocked) for start, _, blocked in rows]

    by_distance = {
        "`distance`, blockers as a mask": asking(twin.distance, rows),
        "`distance`, blockers named in a text": asking(twin.distance, texts),
        "`distance`, blockers named in a list": asking(twin.distance, lists),
    }
    path, all_paths = asking(twin.path, rows), asking(twin.all_paths, rows)
    count_paths = asking(twin.count_paths, rows)
    for call in by_distance.values():
        check(call(), distances)
    check([len(each or ()) - 1 for each in path()], distances)
    check([len(each) for each in all_paths()], counts)
    check(count_paths(), counts)
    check([each.get(end) for each, (_, end, _) in zip(maps(), rows, strict=True)], distances)
    return by_distance | {
        "`path`": path,
        "`all_paths`": all_paths,
        "`count_paths`": count_paths,
        "`distance_map`": maps,
    }


def report(data: Path | None) -> str:
    """Measure everything, and return the table. The questions are seeded, so `data` is unused."""
    questions = workloads.blocked(ROWS)
    facade, python = calls_of(kf, questions), calls_of(pure, questions)
    rows = []
    for name in facade:
        ours, theirs = (1e9 * time / ROWS for time in race([facade[name], python[name]]))
        rows.append([name, figure(ours), figure(theirs), ratio(theirs / ours)])
    return table(["Question", "knightfast, ns", "`knightfast.pure`, ns", "Ratio"], rows, 1)


if __name__ == "__main__":
    print(report(None))
