//! Compares the list with what bash really runs: every call of a stub program is listed, or the
//! list says that it is incomplete.
//!
//! `SHELL_TEST_SEED` and `SHELL_TEST_LINES` choose other or more generated lines.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use agent_hooks::toolkit::shell::Commands;
use fastrand::Rng;

/// Ways to run, or only seem to run, the code at `§`. At `«` it stands in single quotes.
const FRAMES: &[&str] = &[
    "§; stub",
    "stub && §",
    "false || §",
    "stub | §",
    "§ &\nwait",
    "! §",
    "( § )",
    "{ §\n}",
    "if §\nthen stub; fi",
    "if false; then :; elif true; then §\nfi",
    "for x in a; do §\ndone",
    "for x in $( § ); do :; done",
    "for ((i=0;i<1;i++)) { §\n}",
    "until §\ntrue; do :; done",
    "case x in y) ;; x) §\nesac",
    "case x in $( § )) ;; esac",
    "case $( § ) in (esac|x) ;; esac",
    "(f() { §\n}; f)",
    "(function f { §\n}; f)",
    "time §",
    "echo $( § )",
    "echo \"a $( § ) b\"",
    "cat <( § )",
    "echo ${u:-$( § )}",
    "echo \"${u:-\"$( § )\"}\"",
    "echo \"${u:-'$( § )'}\"",
    "cat ${u:-<( § )}",
    "echo ${PATH/$( § )/x}",
    "echo $(( $( § ) + 0 ))",
    "echo $[ $( § ) + 0 ]",
    "(( $( § ) + 1 ))",
    "[[ -n $( § ) ]]",
    "[[ a =~ (b|$( § )) ]]",
    "x=$( § )",
    "a[0$( § )]=1",
    "a=(b # )\n $( § ))",
    "echo ${a[0$( § )]}",
    "declare -a a=($( § ))",
    ": >/dev/null$( § )",
    "cat <<< $( § )",
    "{ cat <<E¤\n' $( § )\nE¤\n}",
    "{ cat <<'E¤'\n$( § )\nE¤\n}",
    "{ cat <<-E¤; §\n\tstub\n\tE¤\n}",
    "{ bash <<'E¤'\n§\nE¤\n}",
    "{ # ' \\\n§\n}",
    "echo «",
    "eval «",
    "sh -c «",
    "bash -ec « name",
    "bash <<< «",
    "echo « | sh",
    "(trap « EXIT)",
    "env A=1 nice -n1 bash -c «",
    "command nohup bash -c «",
    "(exec bash -c «)",
    "echo a | xargs -n1 bash -c «",
    "find . -maxdepth 0 -exec bash -c « \\;",
    "echo `‹`",
    "echo \"`‹`\"",
];

/// Lines that each run the stub in some bash, and are easy to misread.
const CORPUS: &[&str] = &[
    r"s\tub 1",
    r"$'\x73tub' 1",
    r"$'\x{73}tub' 1",
    "st\\\nub 1",
    "{stub,1}",
    "./st?b 1",
    "./stu[b] 1",
    "c=stub; $c 1",
    "$u stub 1",
    "set -- stub 1; \"$@\"",
    "f() { \"$@\"; }; f stub 1",
    "set -- stub /; \"$@/x\"",
    "echo $\\\n(stub 1)",
    "i\\\nf stub 1; then :; fi",
    "<&-stub 1",
    "2>&1 x=1 stub 1",
    "a[1 + 1]=x stub 1",
    "a[1<<2]=x\nstub 1\n2]=x",
    "echo a#b; stub 1",
    "echo $(:)#; stub 1",
    "echo ${u:- #}; stub 1",
    "echo $((1<<2))\nstub 1\n2",
    "!(stub 1)",
    "f+() { stub 1; }; f+",
    "coproc stub 1; wait",
    "coproc N { stub 1; }; wait",
    "time -p ! x=$PATH stub 1",
    "time ! stub 1",
    "for x do :; done; stub 1",
    "cat <<E\nE \n'\nE\nstub 1 #'",
    "cat <<E\nE\\\n\nstub 1\nE",
    "cat <<'E'\n\\\nE\nstub 1\nE",
    "cat <<E\n\\\\\nE\nstub 1\nE",
    "cat <<A <<B\nB\nA\n$(stub 1)\nB",
    "cat <<''\n\nstub 1",
    "cat <<E $(\nstub 1\n)\nE",
    "echo $(cat <<E\nE)\nstub 1\nE\n)",
    "cat <<$'E'\nE\nstub 1",
    "echo $(case x in x) stub 1;; esac)",
    "echo $(: # )\nstub 1)",
    "echo `: #`; stub 1",
    r"echo `echo \`stub 1\``",
    "echo $((stub 1) )",
    "echo $((stub 1); (:))",
    "((stub 1) )",
    "echo $(( '$(stub 1)' ))",
    "echo ${a['$(stub 1)']}",
    "a['$(stub 1)']=1",
    "a=(['$(stub 1)']=1)",
    r#"echo "${u:-$'\x24(stub 1)'}""#,
    r#"echo "${u:-"$\(stub 1)"}""#,
    "echo >&'$(stub 1)'",
    "x='a[$(stub 1)]'; echo $((x))",
    "x='a[$(stub 1)]'; echo ${!x}",
    "let 'a[$(stub 1)]'",
    "x='a[$(stub 1)]'; echo ${PATH:x}",
    "[[ 'a[$(stub 1)]' -eq 0 ]]",
    "[ -v 'a[$(stub 1)]' ]",
    "printf -v 'a[$(stub 1)]' x",
    "read 'a[$(stub 1)]' <<< x",
    "declare -a 'a=($(stub 1))'",
    "declare -i n; n='a[$(stub 1)]'",
    "y='$(stub 1)'; x=\"a[$y]\"; ((x))",
    "RANDOM='a[$(stub 1)]'",
    "x='$(stub 1)'; echo ${x@P}",
    "PS4='$(stub 1)'; set -x; :",
    "BASH_ENV='$(stub 1)' bash -c :",
    "env 'BASH_FUNC_f%%=() { stub 1; }' bash -c f",
    "shopt -s expand_aliases\nalias a=stub\na 1",
    "hash -p ./stub a; a 1",
    "mapfile -C 'stub 1' -c1 <<< x",
    "compgen -W '$(stub 1)'",
    "source <(echo stub 1)",
    ". /dev/stdin <<< 'stub 1'",
    "bash /dev/fd/3 3<<< 'stub 1'",
    "bash -s x <<< 'stub 1'",
    "{ bash; } <<< 'stub 1'",
    "bash <<< : < <(echo stub 1)",
    "bash <<E\n\\$(stub 1)\nE",
    "bash <<'E'\nread -n1\n#stub 1\nE",
    "bash -c -- 'stub 1'",
    "bash -oc errexit 'stub 1'",
    "o=-c; bash $o 'stub 1'",
    "sh -c '((stub 1))'",
    "sh -c ': &>/dev/null stub 1'",
    "echo stub 1 > s; . ./s",
    "builtin eval -- 'stub 1'",
    "command -p -- ./stub 1",
    "exec -a x stub 1",
    "env -u A -- B=1 stub 1",
    "env -S'stub 1'",
    "env -S 'nice' -n1 stub 1",
    "env --un A stub 1",
    "x='1 stub'; env A=$x 1",
    "nice -5 stub 1",
    "timeout -sKILL 9 stub 1",
    "t=-v; timeout \"$t\" 9 stub 1",
    "echo stub 1 | xargs env",
    "echo stub | xargs -I% env % 1",
    "echo 'stub 1' | xargs -I% sh -c %",
    "flock . -c 'stub 1'",
    r"find stub -exec ./{} 1 \;",
    "x='-exec stub 1 ;'; find stub $x",
    "find stub {-exec,stub,1,\\;}",
    r#"x=-exec; find stub "$x" stub 1 \;"#,
    r"find stub -name -exec -o -exec stub 1 \;",
    "stub 1\nif",
    r#"x=-exec y=';'; find stub "$x" stub 1 "$y""#,
    r#"x=-exec y=';'; find stub -exec true "$y" "$x" stub 1 \;"#,
    ": | time [[ a || stub 1 ]]",
    r#"a=(stub /) r='a[@]'; "${!r}/x""#,
    r#"o=-v; printf "$o" 'a[$(stub 1)]' x"#,
    "HOME='stub 1 '; $HOME/x",
];

struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        // The log's descriptor is a pipe, so reading it also waits for background jobs.
        fs::write(dir.path().join("stub"), "#!/bin/sh\necho \"$1\" >&9\n").unwrap();
        fs::set_permissions(dir.path().join("stub"), fs::Permissions::from_mode(0o755)).unwrap();
        Self(dir)
    }

    /// Runs `line`, checks the property, and returns whether the stub ran and the list is complete.
    fn check(&self, line: &str) -> (bool, bool) {
        let dir = self.0.path();
        let output = Command::new("bash")
            .args(["-c", r#"exec bash -c "$1" 9>&1 >/dev/null"#, "bash", line])
            .env_clear()
            .env(
                "PATH",
                format!("{}:{}", dir.display(), std::env::var("PATH").unwrap()),
            )
            .env("HOME", dir)
            .current_dir(dir)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let commands = Commands::parse(line);
        let ran = String::from_utf8_lossy(&output.stdout);
        for id in ran.lines().filter(|_| commands.is_complete()) {
            let listed = commands
                .iter()
                .filter(|command| command.program() == "stub")
                .any(|stub| {
                    stub.args().first().map_or("", String::as_str) == id || stub.has_unknown_args()
                });
            assert!(
                listed,
                "bash ran `stub {id}`, which is not listed for:\n{line}"
            );
        }
        (!ran.is_empty(), commands.is_complete())
    }
}

/// Checks that the text of each span is the same command when it is read on its own, and has
/// nothing before or after it. Returns how many spans were checked.
fn check_spans(line: &str) -> u64 {
    let commands = Commands::parse(line);
    let mut count = 0;
    for command in &commands {
        let text = command.span().map(|span| &line[span]);
        let Some(text) = text.filter(|_| commands.is_complete()) else {
            continue;
        };
        // After a wrapper, bash splits a word such as `a[b c]` by other rules.
        let is_same = ["", "command "].iter().any(|wrapper| {
            let whole = Some(wrapper.len()..wrapper.len() + text.len());
            Commands::parse(&format!("{wrapper}{text}"))
                .iter()
                .any(|it| {
                    it.span() == whole
                        && it.program() == command.program()
                        && it.args() == command.args()
                })
        });
        assert!(is_same, "{text}\nin:\n{line}");
        count += 1;
    }
    count
}

struct Generator {
    rng: Rng,
    ids: usize,
}

impl Generator {
    fn stub(&mut self) -> String {
        self.ids += 1;
        let name =
            ["stub", "./stub", "s\\tub", "'stub'", "A=1 stub", "env stub"][self.rng.usize(..6)];
        format!("{name} {}", self.ids)
    }

    fn nested(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self.stub();
        }
        let inner = self.nested(depth - 1);
        let frame = FRAMES[self.rng.usize(..FRAMES.len())];
        fill(
            &frame
                .replace("stub", &self.stub())
                .replace('¤', &depth.to_string()),
            &inner,
        )
    }

    /// Inserts or deletes a little syntax. No path can come of it, so writes stay in the sandbox.
    fn damaged(&mut self, line: &str) -> String {
        const PIECES: &[&str] = &[
            "'", "\"", "`", "\\", "\\\n", "\n", "#", " ", "(", ")", "{", "}", "$", ";", "[", "]",
            "$(", "${", "$'", "<<", "", "", "", "",
        ];
        let mut line = line.replace("/dev/null", "null").replace("until", "if");
        for _ in 0..=self.rng.usize(..2) {
            let at = self.rng.usize(..line.len());
            match PIECES[self.rng.usize(..PIECES.len())] {
                "" => drop(line.remove(at)),
                piece => line.insert_str(at, piece),
            }
        }
        line
    }
}

fn fill(frame: &str, code: &str) -> String {
    frame
        .replace('§', code)
        .replace('«', &format!("'{}'", code.replace('\'', r"'\''")))
        .replace('‹', &code.replace('\\', r"\\").replace('`', r"\`"))
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

// One test, because a thread that forks while another is writing its stub makes that stub busy.
#[test]
fn whatever_bash_runs_is_listed_or_reported() {
    let sandbox = Sandbox::new();
    let ran = CORPUS.iter().filter(|line| sandbox.check(line).0).count();
    assert!(
        ran * 3 > CORPUS.len() * 2,
        "only {ran} lines of the corpus ran the stub"
    );

    for frame in FRAMES {
        let line = fill(&frame.replace('¤', ""), "stub 1");
        assert_eq!(sandbox.check(&line).1, !frame.ends_with("| sh"), "{line}");
    }

    let mut generator = Generator {
        rng: Rng::with_seed(setting("SHELL_TEST_SEED", 1)),
        ids: 0,
    };
    let lines = setting("SHELL_TEST_LINES", 300);
    let mut conclusive = 0;
    for _ in 0..lines {
        let depth = 2 + generator.rng.usize(..3);
        let line = generator.nested(depth);
        conclusive += u64::from(sandbox.check(&line) == (true, true));
        // Damage could make a loop endless, or a function call itself.
        if !line.contains("for ((") && !line.contains("; f)") {
            sandbox.check(&generator.damaged(&line));
        }
    }
    println!(
        "{ran} of {} corpus lines ran; {conclusive} of {lines} ran and were complete",
        CORPUS.len()
    );
    assert!(
        conclusive * 2 > lines,
        "only {conclusive} of {lines} lines ran the stub and were complete"
    );
}

#[test]
fn a_span_holds_its_command() {
    let mut generator = Generator {
        rng: Rng::with_seed(setting("SHELL_TEST_SEED", 1)),
        ids: 0,
    };
    let mut spans = 0;
    let lines = setting("SHELL_TEST_LINES", 300);
    for _ in 0..lines {
        let depth = 1 + generator.rng.usize(..4);
        let line = generator.nested(depth);
        for line in [generator.damaged(&line), line] {
            spans += check_spans(&line.replace("stub", "stüb"));
        }
    }
    assert!(spans > lines, "only {spans} spans in {lines} lines");
}
