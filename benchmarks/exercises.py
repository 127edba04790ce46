"""How long a class of sixty waits for its exercises, and how many different trees it gets."""

import time

import id3core
from id3core.teach.methods import METHODS

CLASS_SIZE = 60


def main() -> None:
    id3core.class_set(id3core.make_exercises())  # so that no timing pays for the imports
    print("| Method | Exercises | The zip file | Different trees |\n|---|---|---|---|")
    for method in METHODS:
        start = time.perf_counter()
        exercises = id3core.make_exercises(CLASS_SIZE, method=method, seed=1)
        made = time.perf_counter()
        id3core.class_set(exercises)
        written = time.perf_counter()
        trees = {tuple(one.model.rules()[["if", "then"]].itertuples()) for one in exercises}
        print(f"| `{method}` | {made - start:.1f} s | {written - made:.1f} s | {len(trees)} |")


if __name__ == "__main__":
    main()
