//! Where a command stands in its line.

use agent_hooks::toolkit::shell::Commands;

/// The text at the span of the line's `npm`.
fn npm(line: &str) -> Option<&str> {
    let npm = Commands::parse(line).into_iter().find(|it| it.is("npm"));
    Some(&line[npm.expect(line).span()?])
}

#[test]
fn a_span_goes_from_the_program_to_the_last_argument() {
    for line in [
        "npm test",
        "cd web && npm test",
        "echo 'größe 日本' ; npm test # é",
        "CI=1 >a npm test 2>&1 | tail",
        "sudo -u é npm test",
        "uv run timeout 5 npm test",
        r"find . -exec npm test \;",
        "ls | xargs -I{} npm test",
        "git bisect run npm test",
        "echo \"é $(cd é; npm test)\"",
        "echo é `echo é; npm test`",
        "echo `echo $(npm test)`",
        "diff <(npm test) é",
        "echo \"${é:-'$(npm test)'}\"",
        "cat <<E\né $(npm test)\nE",
        "a && \\\nnpm test\\\n && b",
    ] {
        assert_eq!(npm(line), Some("npm test"), "{line}");
    }
    for line in [
        "npm",
        r#"'/bin/npm' run "é $a" $(b c)"#,
        "npm \\\n test",
        "npm >log test",
    ] {
        assert_eq!(npm(&format!("(a; {line} )")), Some(line));
    }
}

#[test]
fn a_command_that_is_not_a_stretch_of_the_line_has_no_span() {
    for line in [
        "sh -c 'npm test'",
        "bash -c 'echo $(npm test)'",
        "bash <<'E'\nnpm test\nE",
        "eval npm test",
        "echo npm test | sh",
        "env -S 'npm run' test",
        "npx npm@9 test",
        "git rebase -x 'npm test'",
        r"echo `echo \`npm test\``",
        r"echo `npm test \\`",
        "cat <<-E\n\t$(npm test)\n\tE",
        "pwsh -c 'npm test'",
    ] {
        assert_eq!(npm(line), None, "{line}");
    }
}
