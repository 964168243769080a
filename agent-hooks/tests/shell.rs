//! What is listed for a line, and when the list is complete.

use agent_hooks::toolkit::shell::{Command, Commands, Redirect};

fn programs(commands: &Commands) -> String {
    commands
        .iter()
        .map(Command::program)
        .collect::<Vec<_>>()
        .join(" ")
}

fn last(line: &str) -> Command {
    Commands::parse(line).into_iter().last().expect(line)
}

/// Lines that agents type, with the programs in them.
const EVERYDAY: &[(&str, &str)] = &[
    ("", ""),
    ("# rm -rf x", ""),
    (
        "git commit -m \"$(cat <<'EOF'\nDon't run `rm` :)\n\n$(rm) \"\nEOF\n)\"",
        "git cat",
    ),
    (
        "git commit -m \"$(cat <<EOF\nfix\nEOF)\" && git push",
        "git cat git",
    ),
    ("for f in *.rs; do wc -l \"$f\"; done", "wc"),
    (
        "for ((i = 0; i < 3; i++)); do echo $((i * 2)); done",
        "echo",
    ),
    ("for f in a b\ndo\n  cat $f\ndone > all", "cat"),
    (
        "echo $HOME ${USER:-me} \"${#list[@]}\" ${f%.*} $? $",
        "echo",
    ),
    ("FOO=1 npm test 2>&1 | tail", "npm tail"),
    ("[ -f x ] && cat x || echo none", "[ cat echo"),
    ("[[ $x =~ ^(a|b c)+$ && ! -d y ]] && ls", "ls"),
    (
        r"find . -name '*.rs' -exec grep -l x {} \; -exec wc {} +",
        "find grep wc",
    ),
    (
        r#"find src/* "$dir" -name "$n" -exec sh -c 'wc "$1"' _ {} \;"#,
        "find sh wc",
    ),
    ("find $HOME/.cargo -name *.toml", "find"),
    (
        "./script.sh; bash script.sh; sh -e ~/x.sh; bash --version",
        "script.sh bash sh bash",
    ),
    (r#"~/bin/a; "$root/bin/b"; $HOME/bin/c"#, "a b c"),
    (
        "source .venv/bin/activate && . $HOME/.cargo/env",
        "source .",
    ),
    ("export PATH=\"$PWD/bin:$PATH\" N=$(nproc)", "export nproc"),
    (
        "set -euo pipefail; trap 'rm -f \"$tmp\"' EXIT; trap - INT",
        "set trap rm trap",
    ),
    (
        "while IFS= read -r line; do echo \"$line\"; done < <(ls)",
        "read echo ls",
    ),
    (
        "if ! command -v jq >/dev/null; then exit 1; elif a; then b; else c; fi",
        "command exit a b c",
    ),
    (
        "case $1 in\n  a|b) one ;;\n  (rm) ;;\n  *) two\nesac",
        "one two",
    ),
    (
        "f() { local x=(a \"$(b)\"); }; function g { c; }; f",
        "local b c f",
    ),
    (
        "cat > f.py <<'EOF'\nprint(`rm`)\nEOF\npython3 f.py",
        "cat python3",
    ),
    (
        "cat <<-EOF | grep x\n\trm $(date) \\$(rm)\n\tEOF",
        "cat date grep",
    ),
    ("git ls-files -z | xargs -0 -n1 -P4 wc -l", "git xargs wc"),
    (
        "ls | xargs -I{} cp {} {}.bak; ls | xargs",
        "ls xargs cp ls xargs echo",
    ),
    (
        "sudo -u me env -i A=\"$b\" nice -n 5 timeout -k 1 30s make",
        "sudo env nice timeout make",
    ),
    (
        "time cargo build; time (a); time -p { b; }",
        "time cargo time a time b",
    ),
    (
        "nohup npm start &> log & sleep 1; wait $!",
        "nohup npm sleep wait",
    ),
    (
        "bash -lc 'cd x && make'; bash -euo pipefail -c ls",
        "bash cd make bash ls",
    ),
    ("bash <<'EOF'\nls\nEOF\nsh <<< pwd", "bash ls sh pwd"),
    (
        "mkdir -p src/{a,b} && diff <(sort a) <(sort b)",
        "mkdir diff sort sort",
    ),
    (
        "awk '{n[$1]++} END {print $(NF)}' f; echo $((1 << 2))",
        "awk echo",
    ),
    (
        "grep \"push --force\" notes.md; echo '$(rm)' a#b",
        "grep echo",
    ),
    (
        "cargo test \\\n  --all &&\n  echo 完了 |\n  cat",
        "cargo echo cat",
    ),
    (
        "curl -w '%{http_code}' x | jq '.[0]'; git show HEAD~1 @{u}",
        "curl jq git",
    ),
    (
        "((cd a && ls) | wc); echo $((ls) | wc)",
        "cd ls wc echo ls wc",
    ),
    (
        "env -S 'A=1 ls -l'; watch -n1 'df | head'; exec 3>&-",
        "env ls watch df head exec",
    ),
];

#[test]
fn everyday_lines_are_complete() {
    for (line, expected) in EVERYDAY {
        let commands = Commands::parse(line);
        assert_eq!(commands.why_incomplete(), None, "{line}");
        assert_eq!(programs(&commands), *expected, "{line}");
    }
}

#[test]
fn what_cannot_be_resolved_is_reported_and_the_rest_is_listed() {
    for (line, expected, reason) in [
        ("a; $cmd x", "a $cmd", "`$cmd` is only known"),
        ("$dir/tool", "tool", "only known"),
        ("{rm,x}", "{rm,x}", "only known"),
        ("/bin/r? x", "/bin/r?", "only known"),
        ("sh -c \"cd $d && make\"", "sh cd make", "only known"),
        ("source <(a)", "source a", "only known"),
        ("timeout $t make", "timeout make", "only known"),
        ("HOME='rm '; $HOME/x", "x", "only known"),
        ("curl x | sh", "curl sh", "reads commands from its input"),
        (
            "echo 'rm x' | sh",
            "echo sh rm",
            "reads commands from its input",
        ),
        (
            "cat <<E | bash\nrm x\nE",
            "cat bash rm",
            "reads commands from its input",
        ),
        (
            "ls | xargs sudo",
            "ls xargs sudo",
            "reads commands from its input",
        ),
        ("alias l='ls -l'", "alias ls", "not followed"),
        ("sudo --novel rm", "sudo rm", "`--novel` may run"),
        ("su -c 'rm x'", "su rm", "not followed"),
        ("echo rm > a.sh; sh ./a.sh", "echo sh", "written and run"),
        ("x='a[$(rm)]'; echo $((x))", "echo", "evaluated as code"),
        ("pwsh -Command 'git push'", "pwsh git", "PowerShell"),
        ("a\nb 'c", "a b", "syntax error"),
        ("a\nif b; then c\nd", "a b c d", "syntax error"),
        ("a; ) b", "a b", "syntax error"),
    ] {
        let commands = Commands::parse(line);
        assert!(!commands.is_complete(), "{line}");
        assert!(
            commands.why_incomplete().unwrap().contains(reason),
            "{line}: {commands:?}"
        );
        assert_eq!(programs(&commands), expected, "{line}");
    }
}

#[test]
fn syntax_errors_are_incomplete() {
    for line in [
        "a &&",
        "| a",
        "a | | b",
        "; a",
        "a;; b",
        "a & ; b",
        "{ }",
        "( )",
        "(a) b",
        "a (b)",
        "fi",
        "then a",
        "in a",
        "if a; fi",
        "if then a; fi",
        "while a; done",
        "for; do a; done",
        "f()",
        "f() a",
        "case x in a) b",
        "a >",
        "a $(b",
        "a ${b",
        "a `b",
        "a \"b",
        "a $((1)",
        "[[ a",
        "x=(a",
        "a <<E\nb",
        "a <<E",
        "a\0b",
        "a $(b |)",
        "{ a; ; }",
    ] {
        assert!(!Commands::parse(line).is_complete(), "{line}");
    }
}

#[test]
fn quotes_are_removed() {
    for line in [
        r"r\m",
        "'r'\"m\"",
        r"$'\x72\155'",
        r"$'rm\0x'",
        "r\\\nm",
        "/bin/rm",
        "$\"rm\"",
    ] {
        assert_eq!(last(line).program(), "rm", "{line}");
    }
    let command = last(r#"a '' "b \"c\" \d" $'e\tf' g\ h '*' {} [ 2>x"#);
    assert_eq!(
        command.args(),
        ["", r#"b "c" \d"#, "e\tf", "g h", "*", "{}", "["]
    );
    assert!(!command.has_unknown_args());
}

#[test]
fn expansions_keep_their_source_text() {
    for arg in [
        "$x", "a${x:-b}", "$((1+2))", "*.rs", "a[bc]", "{a,b}", "{1..3}", "~/x",
    ] {
        let command = last(&format!("a b {arg}"));
        assert_eq!(command.args(), ["b", arg]);
        assert!(
            command.is_literal(0) && !command.is_literal(1) && !command.is_literal(2),
            "{arg}"
        );
        assert!(command.has_unknown_args(), "{arg}");
    }
    for line in [
        "xargs rm",
        "xargs sudo rm",
        "xargs -I% rm %",
        r"find -exec rm {} \;",
    ] {
        assert!(last(line).has_unknown_args(), "{line}");
    }
}

#[test]
fn flags_are_found_in_any_spelling() {
    for line in ["rm -rf x", "rm -r -f x", "rm x -vfr"] {
        assert!(
            last(line).has_flag("-r") && last(line).has_flag("-f"),
            "{line}"
        );
    }
    for line in ["rm --force", "rm -- -f", "rm f", "rm -o=f"] {
        assert!(!last(line).has_flag("-f"), "{line}");
    }
    assert!(last("a --force=yes").has_flag("--force"));
    assert!(last("find -delete").has_flag("-delete"));
    assert!(!last("git push --force-with-lease").has_flag("--force"));
}

#[test]
fn subcommands_are_found_behind_options() {
    for (line, expected) in [
        (
            "git -C push -c a=b --git-dir=x --work-tree y status",
            Some("status"),
        ),
        ("cargo +nightly --color never publish", Some("publish")),
        ("kubectl -n prod delete pod", Some("delete")),
        ("other -v run", Some("run")),
        ("git -C", None),
    ] {
        assert_eq!(last(line).subcommand(), expected, "{line}");
    }
    assert!(last("rm -f a - -- -b").operands(&[]).eq(["a", "-", "-b"]));
}

#[test]
fn redirects_name_files_only() {
    let describe = |redirects: &[Redirect]| -> Vec<String> {
        let one = |r: &Redirect| format!("{} {} {}", r.target(), r.is_write(), r.is_literal());
        redirects.iter().map(one).collect()
    };
    let command = last("sudo a <in >'o t' 2>&1 3>&- >&both <<<text &>>$log");
    assert_eq!(
        describe(command.redirects()),
        [
            "in false true",
            "o t true true",
            "both true true",
            "$log true false"
        ]
    );
    let commands = Commands::parse("(a) >x; sh -c 'b >>y'; >z");
    assert_eq!(
        describe(commands.redirects()),
        ["x true true", "y true true", "z true true"]
    );
}

#[test]
fn the_default_is_empty_and_complete() {
    fn shareable<T: Clone + Send + Sync + std::fmt::Debug>(value: T) -> T {
        value
    }
    let commands = shareable(Commands::default());
    assert!(commands.is_complete());
    assert_eq!((&commands).into_iter().count(), 0);
}
