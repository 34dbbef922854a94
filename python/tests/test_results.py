import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from bots import first_legal, games, play

import harness
from harness._program import executable

DEPTHS = {"game2048": {"runs": 8, "solvers": [{"solver": "dijkstra", "depth": range(1, 3)}]}}
ONE, TWO = "dijkstra(depth=1)", "dijkstra(depth=2)"


def printed(*arguments):
    return json.loads(subprocess.check_output([executable(), *arguments, "--json"]))


def test_results_say_what_the_program_does():
    for results in [harness.run(DEPTHS), harness.open("results/experiment")]:
        assert results.table().equals(pl.read_parquet("results/experiment/game2048.parquet"))
        assert results.summary == json.loads(Path("report/experiment/summary.json").read_text())
        expected = printed("compare", "results/experiment", ONE, TWO, "--margin=2%")
        assert results.compare(ONE, TWO, margin="2%") == expected
        assert results.plots["game2048-ranking"].svg.startswith("<svg")


def test_evaluate_places_a_bot_and_leaves_no_file_behind(folder):
    results = harness.evaluate(first_legal, 3, seed=50)
    assert "first_legal ranks" in repr(results)
    assert [row[0] for row in games(results)] == [50, 51, 52]
    assert set(results.table()["solver"]) == {"python", "dijkstra"}
    assert {path.name for path in folder.iterdir()} == {"results", "report"}


def test_results_outlive_the_next_run_in_their_folder():
    before = play(first_legal)
    rows = games(before)
    after = play(lambda board, legal: legal[-1])
    assert games(before) == rows != games(after)
    gain = after.table()["score"].mean() - before.table()["score"].mean()
    assert before.compare("bot", "bot", against=after)["mean_difference"] == pytest.approx(gain)


def test_results_can_be_pickled_and_hold_none_of_the_users_files(folder):
    play(first_legal)
    (folder / "results/experiment/latest").symlink_to("nowhere")
    (folder / "results/experiment/model.pt").write_bytes(bytes(1 << 20))
    pickled = pickle.dumps(harness.open("results/experiment"))
    assert len(pickled) < 1 << 19
    assert games(pickle.loads(pickled)) == games(play(first_legal))


def test_a_notebook_gets_the_ranking_and_its_plot_with_names_as_text():
    page = play(first_legal, 2, name="<script>é$")._repr_html_()
    assert "<table>" in page and "data:image/svg+xml" in page
    assert "&lt;script&gt;é$" in page and "<script>" not in page


def test_errors_have_the_programs_own_message():
    Path("e.yaml").write_text("game2048:\n  solvers: [{ solver: dijkstra, dept: 1 }]")
    results = harness.run(DEPTHS)
    for call, message in [
        (lambda: harness.run("e.yaml"), "^e.yaml:2: .*did you mean `depth`"),
        (lambda: harness.run({"game2048": {"runs": -1}}), "^`game2048` needs `solvers`"),
        (lambda: harness.run({"game2048": object()}), "cannot hold the type `object`"),
        (lambda: harness.run({"game2048": {"solvers": [first_legal]}}), "goes under `function`"),
        (lambda: harness.evaluate(first_legal, args={"x": np.inf}), "cannot hold infinity"),
        (lambda: harness.evaluate(first_legal, runs=0), "--runs"),
        (lambda: harness.evaluate(first_legal, bacth=8), "did you mean `batch`"),
        (lambda: harness.open("nowhere"), "^nowhere: there is no such folder"),
        (lambda: results.table("slider"), "/results/experiment: it has no `slider` section"),
        (lambda: results.compare(ONE, "-x"), "/results/experiment: .*no variant is `-x`"),
        (lambda: results.moves(ONE, [99]), "no game with seed 99"),
    ]:
        with pytest.raises(harness.Error, match=message):
            call()


def test_moves_are_the_boards_that_the_bot_saw():
    seen = []

    def witness(board, legal):
        seen.append((board, legal[0]))
        return legal[0]

    results = play(witness, 1)
    frame = results.moves("bot")
    boards = frame["board"].to_numpy().reshape(-1, 4, 4).tolist()
    assert list(zip(boards, frame["move"])) == seen[: len(frame)]
    assert (len(frame), frame["reward"].sum()) == results.table().select("moves", "score").row(0)


def test_a_judge_gives_the_values_that_hint_does():
    judge = "expectimax(depth=2)"
    frame = harness.run(DEPTHS).moves(ONE, np.array([2, 5]), judge=judge)
    assert frame["seed"].unique().to_list() == [2, 5]
    for row in frame.gather_every(40).iter_rows(named=True):
        hint = printed("2048", "hint", *map(str, row["board"]), "--solver", judge)
        values = {move: row[f"value_{move}"] for move in "UDLR"}
        assert {move: value for move, value in values.items() if value is not None} == hint[
            "values"
        ]
        assert values[row["best"]] == max(hint["values"].values())


def test_replicates_of_a_callable_are_pooled():
    results = play(lambda board, legal, n: legal[n % len(legal)], 5, replicates={"n": range(3)})
    assert results.summary["game2048"]["ranking"][0]["replicates"] == 3
    assert set(results.moves("bot", 1)["variant"]) == {"bot(n=0)", "bot(n=1)", "bot(n=2)"}
