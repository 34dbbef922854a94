//! A keeper on a thread dies with the harness. This shell lives on, and kills the program.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;

/// Kills the process group that the last line names, once its input ends.
const SCRIPT: &str = r#"while read line; do group=$line; done; [ -z "$group" ] || kill -9 -$group"#;

pub struct Watchdog(Child);

impl Watchdog {
    pub fn start() -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).process_group(0);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.stdin(Stdio::piped()).spawn().map(Self)
    }

    pub fn guard(&mut self, group: Option<Pid>) {
        let line = group.map_or("\n".into(), |group| format!("{group}\n"));
        if let Some(stdin) = &mut self.0.stdin {
            let _ = stdin.write_all(line.as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
