import functools
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from bots import by_chance, first_legal, from_file, games, play

import harness


class Model:
    """It cannot be pickled."""

    def __init__(self):
        self.lock = threading.Lock()

    def act(self, board, legal):
        return legal[0]


def test_any_callable_plays_the_games_that_it_would_from_a_file():
    expected = games(play(from_file("first_legal")))
    pick = functools.partial(lambda board, legal, place: legal[place], place=0)
    for function in [lambda board, legal: legal[0], Model().act, pick]:
        assert games(play(function)) == expected
    assert games(play(by_chance)) == games(play(from_file("by_chance"))) != expected


def test_callables_take_turns_and_leave_the_callers_generators_alone():
    def experiment(*functions):
        solvers = [{"function": function, "name": name} for name, function in zip("ab", functions)]
        return harness.run({"game2048": {"runs": 10, "solvers": solvers}}, jobs=4)

    random.seed(5)
    np.random.seed(5)
    table = experiment(lambda b, legal: by_chance(b, legal), lambda b, legal: legal[0]).table()
    assert random.random() == random.Random(5).random()
    assert np.random.random() == np.random.RandomState(5).random()
    for label, function in [("a", by_chance), ("b", first_legal)]:
        alone = experiment(function).table()
        assert table.filter(variant=label)["actions"].equals(alone["actions"])


def test_one_that_does_not_repeat_is_marked_and_not_played_again():
    generator, warm_up = np.random.default_rng(), iter([-1] * 3)
    for function in [
        lambda board, legal: generator.choice(legal),
        lambda board, legal: legal[next(warm_up, 0)],
    ]:
        text = repr(play(function, 1))
        assert "bot does not repeat" in text and "carries state" not in text
    assert "repeat" not in repr(play(by_chance))


def test_its_rows_are_used_again_only_with_reuse():
    def last_legal(board, legal):
        return legal[-1]

    first = games(play(first_legal))
    assert games(play(last_legal, reuse=True)) == first
    assert games(play(last_legal, 5)) != first[:5]
    # That run has said that the function changed, so no row from before it comes back.
    assert games(play(last_legal, reuse=True)) == games(play(last_legal))


def test_two_callables_of_one_name_need_labels_of_their_own():
    solvers = [{"function": lambda board: "L"}, {"function": lambda board: "R"}]
    with pytest.raises(harness.Error, match="two callables are called `<lambda>`"):
        harness.run({"game2048": {"solvers": solvers}})


def test_names_that_differ_only_in_punctuation_share_no_rows():
    def play(*items, **options):
        return games(harness.run({"game2048": {"runs": 5, "solvers": items}}, **options))

    first = {"function": lambda board, legal: legal[0], "name": "net+"}
    last = {"function": lambda board, legal: legal[-1], "name": "net"}
    assert play(first, last) == play(last, first, reuse=True)


def test_runs_on_two_threads_play_the_games_of_one():
    def in_own_folder(name):
        return games(harness.evaluate(by_chance, 10, name=name, rivals="none"))

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(in_own_folder, "ab")) == [in_own_folder("c")] * 2


def test_an_interrupt_keeps_the_finished_games_and_stores_no_error():
    started = time.monotonic()

    def slow(board, legal):
        if time.monotonic() - started > 2:
            os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.0001)
        return legal[-1]

    play(first_legal, 3)
    with pytest.raises(harness.Interrupted, match="results/experiment") as caught:
        play(slow, 100_000)
    for results in [caught.value.results, harness.open("results/experiment")]:
        table = results.table()
        assert results.is_partial and 3 < len(table) < 100_000
        assert set(table["outcome"]) == {"finished"}
        assert "partial" in results._repr_html_()
    with pytest.raises(harness.Error, match="has not finished"):
        results.compare("bot", "bot")
    # Another function under the same name takes over none of those rows.
    assert games(play(first_legal)) == games(play(from_file("first_legal")))


def test_an_exception_is_the_trials_error_with_its_traceback():
    def fragile(board, legal, score):
        return legal[0] if score < 1000 else {}["high"]

    with pytest.warns(UserWarning, match=r"\d+ of the trials failed"):
        table = play(fragile).table()
    assert set(table["outcome"]) == {"finished", "error"}
    detail = table.filter(outcome="error")["detail"][0]
    assert detail.startswith("KeyError: 'high'") and detail.count("  File ") == 1
    with pytest.raises(harness.Error, match="(?s)cannot play yet.*ZeroDivisionError"):
        harness.evaluate(lambda board: 1 / 0)


def test_a_late_move_ends_only_its_own_game():
    delays = iter([0.5])

    def late_once(board, legal):
        time.sleep(next(delays, 0))
        return legal[0]

    table = play(late_once, 4, limits={"move_seconds": 0.2}).table()
    assert sorted(table["outcome"]) == ["finished"] * 3 + ["time_limit"]
    assert table["peak_memory_mb"].is_null().all()


@pytest.mark.parametrize(
    "keys", [{"fresh_process": True}, {"env": {"A": 1}}, {"limits": {"memory_mb": 100}}]
)
def test_keys_for_a_process_are_refused(keys):
    with pytest.raises(harness.Error, match="^`.*` needs a function in a file"):
        play(first_legal, **keys)


def test_a_callable_solves_puzzles_too():
    results = harness.evaluate(
        lambda puzzle: None, 3, game="slider", name="idle one", rivals="none"
    )
    assert results.table().select("variant", "outcome").rows() == [("idle one", "gave_up")] * 3
