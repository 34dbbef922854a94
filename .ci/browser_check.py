"""Opens each kind of report from its file, on a phone's screen and a wide one, and on paper.

usage: browser_check.py HARNESS
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

HARNESS: Path = Path(sys.argv[1]).resolve()
PROJECT: Path = Path(__file__).resolve().parent.parent
EXERCISE: str = (PROJECT / ".ci/exercise.js").read_text()
WIDTHS: list[int] = [390, 1280]
COMMANDS: dict[str, list[str]] = {
    "sweep": ["report", str(PROJECT / "results/reference")],
    "brief": ["report", str(PROJECT / "results/reference"), "--brief"],
    "eval": ["eval", "examples/corner.py:get_move", "--runs", "10"],
    "small": ["eval", "examples/corner.py:get_move", "--runs", "10", "--size", "2x3"],
    "tuning": ["tune", "examples/tune.yaml", "--budget", "60"],
    "task": ["run", "examples/tsp/tsp.yaml"],
    "competition": ["run", "examples/sat/sat.yaml"],
}


def draw_reports(scratch: Path) -> list[Path]:
    shutil.copytree(PROJECT / "examples", scratch / "examples")
    for name, arguments in COMMANDS.items():
        command = [str(HARNESS), *arguments, "--report", name]
        subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    return [scratch / name / "index.html" for name in COMMANDS]


def faults_in_chromium(browser: Browser, report: Path, width: int) -> list[str]:
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme="dark")
    faults: list[str] = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(report.as_uri())
    faults += page.evaluate(f"() => {{ {EXERCISE} return exercise(); }}")

    page.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 200))")
    hides_columns = "(all) => all.some((own) => own.scrollWidth > own.clientWidth)"
    if page.locator(".scroll:not(.is-wide)").evaluate_all(hides_columns):
        faults.append("a table hides columns with no cue")
    for ground in page.locator(".plot svg > rect:first-of-type").all():
        if ground.evaluate("(own) => getComputedStyle(own).fill") == "rgb(255, 255, 255)":
            faults.append("a plot stays white in the dark theme")
    page.close()
    return faults


def faults_in_firefox(firefox: str, report: Path, width: int) -> list[str]:
    """Playwright cannot drive an ordinary Firefox, so a copy of the page exercises itself."""
    listen = "<script>const errors = []; onerror = (message) => errors.push(message);</script>"
    tell = "console.log('faults', JSON.stringify([...exercise(), ...errors, innerWidth]))"
    page = report.read_text().replace("<head>", "<head>" + listen, 1)
    copy = report.with_name("exercised.html")
    copy.write_text(f"{page}<script>{EXERCISE} onload = () => {tell};</script>")
    with tempfile.TemporaryDirectory() as profile:
        Path(profile, "user.js").write_text('user_pref("devtools.console.stdout.content", true);')
        options = ["--headless", "--profile", profile, f"--window-size={width},800"]
        command = [firefox, *options, "--screenshot", f"{profile}/shot.png", copy.as_uri()]
        printed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    told = re.search(r'"faults" (".*")', printed.stdout)
    assert told, printed
    *faults, seen_width = json.loads(json.loads(told[1]))
    assert seen_width == width, seen_width
    return [str(fault) for fault in faults]


def printed_pages(browser: Browser, report: Path, paper: str) -> int:
    page = browser.new_page()
    page.goto(report.as_uri())
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def main() -> None:
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for report in draw_reports(Path(scratch)):
            for width in WIDTHS:
                faults = faults_in_chromium(browser, report, width)
                assert not faults, ("Chromium", report.parent.name, width, faults)
                faults = faults_in_firefox(firefox, report, width) if firefox else []
                assert not faults, ("Firefox", report.parent.name, width, faults)
        for paper in ["A4", "Letter"]:
            assert printed_pages(browser, Path(scratch, "brief/index.html"), paper) in (1, 2)
    print("browser checks passed" + ("" if firefox else ", but there is no Firefox to try"))


if __name__ == "__main__":
    main()
