//! Metrics and parameters as columns, in reports, and in `compare`.

use harness::game2048::{Board, Solver};
use harness::{Context, Description, Direction, Experiment, Outcome, RunOptions, Solvers, Stop};
use serde_json::json;

use crate::sandbox::*;

/// Reports `level` on its first two moves, once as given and once as 0.
fn counting_bots() -> Sandbox {
    let sandbox = Sandbox::with(
        "game2048:
           runs: 5
           solvers:
             - solver: external
               name: mine
               command: sh count.sh {level} {rate} {fast}
               args: { level: [-2, 8], rate: 0.50, fast: true }
             - { solver: dijkstra, depth: 4 }",
    );
    sandbox.build_bot("LDRU");
    let script = "./bot | { read a; echo $a level=$1; read a; echo $a level = 0 '<i>=1'; while read a; do echo $a expanded=2; done; }";
    sandbox.write("count.sh", script);
    sandbox.run("run e.yaml").exits(0);
    sandbox
}

#[test]
fn metrics_and_parameters_become_typed_columns() {
    let sandbox = counting_bots();
    let firsts = |name| {
        json!(
            sandbox
                .column("game2048", name)
                .into_iter()
                .step_by(5)
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(firsts("metric_level"), json!([null, -1.0, 4.0]));
    assert_eq!(firsts("param_level"), json!([null, -2, 8]));
    assert_eq!(firsts("param_rate"), json!([null, 0.5, 0.5]));
    assert_eq!(firsts("param_fast"), json!([null, true, true]));
    assert_eq!(firsts("param_propagation"), json!(["max", null, null]));
    let results = sandbox.results("results/e");
    let row = &results.game2048()[5];
    assert_eq!(
        (row.expanded, row.generated),
        (Some(2 * row.game.moves.unwrap() - 4), None)
    );
    assert_eq!(row.metric("level"), Some(-1.0));

    let csv = sandbox.read("report/e/game2048.csv");
    assert!(
        csv.lines()
            .next()
            .unwrap()
            .ends_with(",param_rate,param_spawn,metric_<i>,metric_level"),
        "{csv}"
    );
    assert!(csv.lines().nth(1).unwrap().ends_with(",0.5,,1,-1"), "{csv}");
    let page = sandbox.read("report/e/index.html");
    assert!(page.contains("&lt;i&gt;") && !page.contains("<i>"));
    assert_eq!(sandbox.summary()["game2048"]["best"], "dijkstra(depth=4)");
}

#[test]
fn metrics_survive_the_journals_of_shards() {
    let sandbox = counting_bots();
    let whole = sandbox.column("game2048", "metric_level");
    std::fs::remove_dir_all(sandbox.path("results")).unwrap();
    for shard in ["1/2", "2/2"] {
        sandbox.run(&format!("run e.yaml --shard {shard}")).exits(0);
    }
    sandbox.run("run e.yaml").exits(0).says(" 0 left");
    assert_eq!(sandbox.column("game2048", "metric_level"), whole);
}

#[test]
fn compare_takes_a_metric_without_guessing_which_way_is_better() {
    let sandbox = counting_bots();
    let compare = |flags: &str| {
        sandbox.run(&format!(
            "compare results/e 'mine(level=-2)' 'mine(level=8)' {flags}"
        ))
    };
    for name in ["level", "metric_level"] {
        let json = compare(&format!("--measure {name} --json")).exits(0).json();
        assert_eq!(
            (&json["verdict"], &json["mean_difference"]),
            (&json!("higher"), &json!(5.0))
        );
    }
    compare("--measure level --fail-if-worse")
        .exits(2)
        .says("--better");
    compare("--measure level --better lower --fail-if-worse")
        .exits(1)
        .says("B is worse");
    compare("--measure level --better higher --fail-if-worse").exits(0);
    compare("--measure metric_levl")
        .exits(2)
        .says("did you mean `metric_level`?");

    let json = sandbox
        .run("compare results/e 'mine(level=8)' 'dijkstra(depth=4)' --measure max_tile --json")
        .json();
    let tiles = sandbox.numbers("game2048", "max_tile");
    assert_eq!(json["mean_b"], tiles[..5].iter().sum::<f64>() / 5.0);
}

#[test]
fn nan_and_too_many_names_cost_only_those_metrics() {
    const SOURCE: &str = "
def move(board, legal, how):
    return legal[0], {
        'nan': {'x': float('nan')},
        'text': {'x': 'high'},
        'many': {f'm{number}': 1 for number in range(200 * (how == 'many'))},
    }[how]
";
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, solvers: [{ solver: python, function: 'bot.py:move', args: { how: [nan, text, many] } }] }
tasks: { runs: 300, objective: { maximize: n }, solvers: [{ command: 'echo n=1 m{seed}=1' }] }",
    );
    sandbox.write("bot.py", SOURCE);
    sandbox
        .run("run e.yaml")
        .exits(0)
        .says("(how=nan), the metric `x` is left out")
        .says("(how=text), the metric `x` is left out");
    assert_eq!(sandbox.column("game2048", "outcome"), ["finished"; 3]);
    assert_eq!(sandbox.numbers("tasks", "score"), [1.0; 300]);
    for table in ["game2048", "tasks"] {
        let details = json!(sandbox.column(table, "detail")).to_string();
        assert!(
            details.contains("passes the limit of 100 metric names"),
            "{details}"
        );
    }
    assert_eq!(
        sandbox
            .read("report/e/tasks.csv")
            .matches("metric_")
            .count(),
        100
    );
}

struct Reporter(f64);

impl Solver for Reporter {
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop> {
        context.metric("step", self.0);
        self.0 += 1.0;
        Ok(board.legal_moves().next().unwrap())
    }
}

#[test]
fn a_rust_solver_reports_through_its_context_and_may_be_called_python() {
    let solvers = Solvers::built_in()
        .with_game2048(Description::new("python", ""), |_| Reporter(1.0))
        .with_game2048(Description::new("broken", ""), |_| Reporter(f64::NAN));
    let yaml = "game2048: { runs: 1, solvers: [{ solver: [broken, python] }] }";
    let sandbox = Sandbox::new();
    let mut options = RunOptions::default();
    options.results = Some(sandbox.path("rows"));
    Experiment::from_yaml(yaml, &solvers)
        .unwrap()
        .run(&options)
        .unwrap();
    let results = sandbox.results("rows");
    let [broken, sound] = results.game2048() else {
        panic!()
    };
    assert_eq!(
        (broken.outcome, broken.metric("step")),
        (Outcome::Finished, None)
    );
    assert_eq!(
        sound.metric("step"),
        Some((sound.game.moves.unwrap() + 1) as f64 / 2.0)
    );
}
