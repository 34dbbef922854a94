use crate::sandbox::*;

const SOLVED: &str = "filename,moves\n0001.txt,URD\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The ways in which any text file gets saved.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let forms = [
        format!("\u{feff}{text}"),
        text.trim_end().into(),
        text.replace('\n', "  \n"),
        format!("\n{}", text.replace('\n', "\n\n")),
    ];
    forms
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(&crlf), crlf.into_bytes()])
        .collect()
}

#[test]
fn puzzles() {
    let sandbox = Sandbox::new();
    for form in resaved(PUZZLE)
        .into_iter()
        .chain([PUZZLE.replace(' ', "\t").into_bytes()])
    {
        sandbox.write("0001.txt", &form);
        assert_eq!(
            sandbox.run("slider solve 0001.txt").exits(0).stdout,
            SOLVED,
            "{form:?}"
        );
    }
}

#[test]
fn zips_and_folders() {
    let sandbox = Sandbox::new();
    let members: [(&str, &[u8]); 5] = [
        ("data/0001.txt", PUZZLE.as_bytes()),
        ("data/mehr/größe.TXT", PUZZLE.as_bytes()),
        ("data/sample_submission.csv", b"filename,moves\n"),
        ("data/._0001.txt", b"\0\x05"),
        ("__MACOSX/data/0001.txt", b"\0\x05"),
    ];
    sandbox.write("set.ZIP", zip(&members));
    members
        .iter()
        .for_each(|(name, contents)| sandbox.write(&format!("set/{name}"), contents));
    for dataset in ["set.ZIP", "set"] {
        assert_eq!(
            sandbox
                .run(&format!("slider solve {dataset}"))
                .exits(0)
                .stdout,
            format!("{SOLVED}größe.TXT,URD\n")
        );
    }
}

#[test]
fn submissions() {
    let sandbox = Sandbox::new();
    sandbox.write("0001.txt", PUZZLE);
    let forms = [
        "filename;moves\n0001.txt;URD\n",
        "filename\tmoves\n0001.txt\tURD\n",
        "My entry, final\n\n,\nfilename,moves\n0001.txt,URD\n,\n",
        "FileName,MOVES\n0001.TXT,urd\n",
        "\"filename\",\"moves\"\n\"0001.txt\", \"URD\"\n",
        ",filename,moves\n0,0001.txt,URD\n",
        "moves,note,filename\nURD,easy,0001.txt\n",
        "filename,moves\n0001,URD\n",
        "filename,moves\n1,URD\n",
        "filename,moves\n0001.txt,URD\n0001,urd\n",
    ];
    for form in resaved(SOLVED).into_iter().chain(forms.map(Into::into)) {
        sandbox.write("s.csv", &form);
        assert_eq!(
            sandbox
                .run("slider score 0001.txt s.csv --json")
                .exits(0)
                .json()["score"],
            9,
            "{form:?}"
        );
    }
    sandbox.write("s.csv", format!("{SOLVED}0001,URDD\n"));
    sandbox
        .run("slider score 0001.txt s.csv")
        .exits(2)
        .says("s.csv:3: 0001.txt already has a different row, on line 2");
}

#[test]
fn experiments() {
    let sandbox = Sandbox::with(SMALL);
    sandbox.run("run e.yaml").exits(0);
    let shouting = SMALL
        .replace("dijkstra", "Dijkstra")
        .replace("[max, avg]", "[MAX, Avg]")
        .replace("bfs", "BFS");
    let merged = SMALL.replace(
        "    - solver: dijkstra\n      propagation: [max, avg]\n      depth: [1, 2]\n",
        "    - &base { solver: dijkstra, propagation: max, depth: &depths [1, 2] }\n    - { <<: *base, propagation: avg, depth: *depths }\n",
    );
    let expected = sandbox
        .run("run e.yaml --dry-run")
        .says("34 trials: 34 stored, 0 left")
        .stdout;
    for form in resaved(SMALL)
        .into_iter()
        .chain([shouting.into_bytes(), merged.into_bytes()])
    {
        sandbox.write("e.yml", &form);
        assert_eq!(
            sandbox.run("run e.yml --dry-run").exits(0).stdout,
            expected,
            "{form:?}"
        );
    }
}

#[test]
fn a_byte_that_is_not_utf8_costs_nothing_in_a_comment_and_is_named_in_a_value() {
    let sandbox = Sandbox::new();
    let section = b"game2048: { runs: 1, solvers: [{ solver: dijkstra }] }\n";
    let stray_byte = [b"# caf\xe9\n", "name: größe\n".as_bytes(), section];
    sandbox.write("e.yaml", stray_byte.concat());
    sandbox.run("run e.yaml").exits(0);
    assert!(sandbox.path("results/größe").is_dir());

    sandbox.write("e.yaml", [section, &b"name: gr\xf6\xdfe\n"[..]].concat());
    sandbox.write("p.txt", PUZZLE);
    sandbox.write("bad.txt", b"1 2\n.\xb7\n1\n0 0 0 1\n");
    sandbox.write("s.csv", b"caf\xe9\nfilename,moves\n\xe9.txt,URD\n");
    for (command, place) in [
        ("run e.yaml", "e.yaml:2: "),
        ("slider solve bad.txt", "bad.txt:2: "),
        ("slider score p.txt s.csv", "s.csv:3: "),
    ] {
        let ran = sandbox.run(command).exits(2);
        ran.says(place).says("save the file as UTF-8");
    }
}
