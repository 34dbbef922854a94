"""Drives reports and replays in headless Chromium, compiles their LaTeX, and checks their risks.

usage: report_check.py HARNESS RISK, where the folder RISK may hold a second opinion, risk.py.
"""

import importlib
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

HARNESS: Path = Path(sys.argv[1]).resolve()
ODD_NAME: str = "[*a_b & 50% #$ ~^\\{} \"'</script><img src=x onerror=alert(1)> é 字"
EXPERIMENT: dict[str, object] = {
    "game2048": {
        "runs": 20,
        "solvers": [{"solver": "dijkstra", "name": ODD_NAME, "depth": [2, 0, 4]}],
    },
    "slider": {
        "dataset": {"generate": {"count": 20}},
        "solvers": [{"solver": "greedy", "name": ODD_NAME}, {"solver": "bidirectional"}],
    },
}


def harness(scratch: Path, *args: object) -> str:
    return subprocess.check_output([HARNESS, *map(str, args)], cwd=scratch, text=True)


def open_page(browser: Browser, file: Path, complaints: list[str]) -> Page:
    page = browser.new_page()
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.goto(file.as_uri())
    assert page.locator("img").count() == 0
    return page


def check_sorting(page: Page) -> None:
    table = page.locator("table", has_text="Mean max tile")
    names = table.locator("tbody td:first-child")
    assert names.first.inner_text() == f"{ODD_NAME}(depth=4)"
    # Scores have commas, and node counts have units.
    for heading in ["Mean score", "Total nodes"]:
        for depths in ["024", "420"]:
            table.get_by_role("columnheader", name=heading).click()
            assert "".join(name[-2] for name in names.all_inner_texts()) == depths, heading


def check_numbers_in_text(page: Page) -> None:
    texts = ["a(x=-2)", "a(x=0.15)", "a(x=0.9)", "a(x=10)", "a(x=1,200)", "b-1", "b-2"]
    assert page.evaluate("(texts) => texts.reverse().sort(compareTexts)", texts) == texts


def tiles(page: Page) -> list[int]:
    return [int(text or 0) for text in page.locator(".board b").all_inner_texts()]


def check_game(page: Page, replay: dict[str, object], last_board: list[int]) -> None:
    status = page.locator(".status")
    for key in ["ArrowRight", "ArrowRight", "ArrowLeft"]:
        page.keyboard.press(key)
    assert status.inner_text().startswith("Move 2 of")
    blunders = replay["blunders"]
    assert isinstance(blunders, list) and blunders
    for blunder in blunders:
        page.keyboard.press("n")
        assert tiles(page) == blunder["board"]
        assert page.locator(".current").inner_text().startswith(f"move {blunder['move']}:")
    page.keyboard.press("End")
    assert status.inner_text() == f"The end. Score: {replay['score']:,}"
    assert tiles(page) == last_board
    page.get_by_role("slider").fill("10")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('input').value >= 14")
    page.keyboard.press(" ")
    assert page.locator(".play").inner_text() == "Play"

    page.get_by_role("slider").fill("20")
    page.get_by_role("button", name="One move back").focus()
    page.keyboard.press(" ")
    assert status.inner_text().startswith("Move 20 of")
    page.goto("about:blank")
    page.go_back()
    step = int(page.get_by_role("slider").input_value())
    assert status.inner_text().startswith(f"Move {step + 1} of")


def check_solution(page: Page, trail: list[list[int]]) -> None:
    tile = page.locator(".tiles > g").first
    for row, column in trail:
        assert tile.get_attribute("transform") == f"translate({column},{row})"
        page.get_by_role("button", name="One move on").click()


def check_pages(browser: Browser, scratch: Path) -> None:
    games = [
        ["replay", "results/e", f"{ODD_NAME}(depth=2)", "--seed", seed] for seed in range(1, 21)
    ]
    game = max(
        games, key=lambda each: len(json.loads(harness(scratch, *each, "--json"))["blunders"])
    )
    puzzle = ["replay", "results/e", ODD_NAME, "--puzzle", "0003.txt"]
    replay = json.loads(harness(scratch, *game, "--json", "--html", "game.html"))
    solution = json.loads(harness(scratch, *puzzle, "--json", "--html", "puzzle.html"))

    without_scripts = browser.new_page(java_script_enabled=False)
    without_scripts.goto((scratch / "game.html").as_uri())
    assert without_scripts.get_by_text("chance of ending the game").first.is_visible()
    assert not without_scripts.get_by_role("slider").is_visible()

    complaints: list[str] = []
    report = open_page(browser, scratch / "report/e/index.html", complaints)
    check_sorting(report)
    check_numbers_in_text(report)
    assert "Score" in report.locator(".replay .status").first.inner_text()
    check_game(
        open_page(browser, scratch / "game.html", complaints), replay, tiles(without_scripts)
    )
    check_solution(open_page(browser, scratch / "puzzle.html", complaints), solution["trails"][0])
    assert not complaints, complaints


def check_latex(report: Path) -> None:
    tables = "\n\n".join(rf"\input{{{file.name}}}" for file in sorted(report.glob("*.tex")))
    assert "game2048.tex" in tables and "slider.tex" in tables
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}" + tables
    command = ["pdflatex", "-halt-on-error", "-jobname=paper", paper + r"\end{document}"]
    ran = subprocess.run(command, cwd=report, capture_output=True, check=False)
    assert ran.returncode == 0, ran.stdout.decode(errors="replace")


def check_risks(scratch: Path, folder: Path) -> None:
    sys.path.append(str(folder))
    second_opinion = importlib.import_module("risk")
    draw = random.Random(1)
    for horizon in [1, 2, 3, 4] * 25 + [6] * 5:
        board = tuple(draw.choice([0] + [2**power for power in range(1, 11)]) for _ in range(16))
        hint = ["2048", "hint", *board, "--horizon", horizon, "--json"]
        ours, theirs = (
            json.loads(harness(scratch, *hint))["risks"],
            second_opinion.risks(board, horizon),
        )
        assert ours.keys() == theirs.keys(), board
        assert all(math.isclose(ours[move], theirs[move], abs_tol=1e-12) for move in ours), board


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        (scratch / "e.yaml").write_text(json.dumps(EXPERIMENT))
        harness(scratch, "run", "e.yaml")
        check_pages(playwright.chromium.launch(executable_path=shutil.which("chromium")), scratch)
        check_latex(scratch / "report/e")
        folder = Path(sys.argv[2])
        if folder.is_dir():
            check_risks(scratch, folder)
        else:
            print(f"skipped the second opinion on risks: there is no {folder}")
    print("report checks passed")


if __name__ == "__main__":
    main()
