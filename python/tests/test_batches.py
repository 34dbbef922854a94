import numpy as np
import pytest
from bots import from_file, games, many, play

import harness

pytestmark = pytest.mark.filterwarnings("ignore:.*of the trials failed")


@pytest.mark.parametrize(
    "board, actions, size",
    [("values", "URDL", 7), ("exponents", "LDRU", 256), ("onehot", "UDLR", 1)],
)
def test_the_rows_equal_those_without_batches(board, actions, size):
    keys = {"board": board, "actions": actions}
    plain = games(play(from_file("one"), numpy=True, **keys))
    assert {row[1] for row in plain} == {"finished"}
    assert games(play(from_file("many"), batch=size, **keys)) == plain
    assert games(play(many, batch=size, **keys)) == plain


@pytest.mark.parametrize("rule", ["invalid", "retry", "random"])
def test_a_bad_board_fails_only_its_own_game(rule):
    def endings(name, **keys):
        rows = games(play(from_file(name), 24, illegal_moves=rule, **keys))
        return [(seed, outcome, *rest) for seed, outcome, _, *rest in rows]

    plain = endings("one_careless", numpy=True)
    assert endings("many_careless", batch=8) == plain
    outcomes = {row[1] for row in plain}
    assert outcomes == {"finished", "error"} if rule == "random" else "invalid" in outcomes


def test_batches_stay_full_while_games_are_waiting():
    sizes = []

    def policy(boards, mask):
        assert boards.shape == (len(mask), 4, 4) and mask.dtype == bool
        sizes.append(len(boards))
        return mask.argmax(axis=1)

    table = play(policy, 300, batch=16, actions="UDLR").table()
    assert sizes[0] == 16 and sizes == sorted(sizes, reverse=True)
    assert sizes.count(16) * 16 > 0.9 * table["moves"].sum()
    assert table["seconds"].min() > 0 and table["slowest_move_seconds"].is_null().all()


def test_a_game_under_a_time_limit_is_a_batch_of_its_own():
    sizes = set()

    def policy(boards, legal):
        sizes.add(len(boards))
        return legal.argmax(axis=1).squeeze()

    table = play(policy, 4, batch=16, actions="UDLR", limits={"seconds": 60}).table()
    assert sizes == {1} and set(table["outcome"]) == {"finished"}


def test_the_order_of_actions_is_not_guessed_from_the_mask():
    with pytest.raises(harness.Error, match='Say so with `actions="URDL"`'):
        harness.evaluate(lambda boards, legal=None: legal.argmax(axis=1), batch=8)


def test_a_small_boards_batch_has_its_shape():
    def policy(boards, legal):
        assert boards.shape[1:] == (2, 3)
        return legal.argmax(axis=1), {"value": np.ones((len(boards), 1))}

    results = harness.evaluate(policy, 10, size="2x3", batch=4, actions="UDLR", rivals="none")
    plain = harness.evaluate(lambda board, legal: legal[0], 10, size="2x3", rivals="none")
    assert results.table()["regret"].equals(plain.table()["regret"])
    assert set(results.table()["metric_value"]) == {1}
    assert results.moves("policy")["board"].to_numpy().shape[1] == 6


def test_the_wrong_number_of_moves_is_named():
    with pytest.raises(harness.Error, match="a batch of 7 boards got 1 answer"):
        harness.evaluate(lambda boards: "L", batch=64)
    table = play(lambda boards: np.zeros((len(boards), 4)), 5, batch=64).table()
    assert set(table["outcome"]) == {"invalid"}
    assert "a batch of 5 boards got 20 answers" in table["detail"][0]


def test_chance_in_a_batch_is_marked_and_the_batches_go_on(folder):
    (folder / "bot.py").write_text(
        "import numpy\n"
        "def act(boards, legal):\n"
        "    moves = (legal * numpy.random.uniform(1, 2, legal.shape)).argmax(axis=1)\n"
        "    return moves, {'size': len(boards)}\n"
    )
    results = play("bot.py:act", 40, batch=10, actions="UDLR")
    assert "bot does not repeat" in repr(results)
    assert results.table()["metric_size"].min() > 1
