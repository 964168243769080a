//! What runners start, and the folder that each command runs in.

use agent_hooks::toolkit::shell::{Command, Commands};

fn last(line: &str) -> Command {
    Commands::parse(line).into_iter().last().expect(line)
}

/// Each `@` stands for `git push -f`.
const RUNNERS: &str = "
    uv run @
    uv -q --directory app run --with requests --python=3.12 --novel=1 -- @
    uv tool run @
    uvx --from x @
    poetry -C app run @
    pipenv run @
    pdm run @
    hatch -e test run @
    hatch run test:@
    hatch run 'true && @'
    pipx run @
    conda run -n base --no-capture-output @
    micromamba run -p ./env @
    pixi run -e dev @
    npx -y @
    npx.cmd --no -- @
    npx -c '@'
    npm exec -- @
    npm --silent x -p x @
    pnpm exec @
    pnpm -r exec -- @
    pnpm exec -c '@'
    pnpm dlx @
    pnpm --filter web @
    yarn @
    yarn run @
    yarn exec '@'
    yarn workspace web exec @
    yarn workspaces foreach -A exec @
    bunx --bun @
    bun x @
    bun run @
    corepack pnpm exec @
    bundle exec @
    rbenv exec bundle exec @
    asdf exec @
    volta run --node 22 @
    fnm exec --using=22 @
    rustup run stable @
    mise exec node@22 python@3 -- @
    mise x node@22 -c '@'
    nix develop .#ci --command @
    nix-shell -p git --run '@'
    devbox run -- @
    direnv exec . @
    dotenv -e .env.test -- @
    dotenv -f .env run -- @
    dotenvx run -f .env -- @
    cross-env CI=1 @
    op run --env-file=.env -- @
    doppler run --command '@'
    aws-vault exec prod -- @
    rtk @
    rtk -v proxy @
    git submodule foreach @
    git submodule --quiet foreach --recursive '@ || :'
    git submodule foreach 'git push' -f
    git rebase -x '@' main
    git -C app rebase -ix'@' main
    git rebase main --exec='@'
    git rebase --exe '@'
    git bisect run @
    git difftool -x '@'
    git filter-branch --tree-filter '@' HEAD
    sudo uv run sh -c 'npx @'
";

#[test]
fn what_a_runner_starts_is_listed() {
    for runner in RUNNERS.trim().lines() {
        let line = runner
            .replace("@'", "git push -f'")
            .replace("@ ", "git push -f ");
        let line = line
            .strip_suffix('@')
            .map_or(line.clone(), |start| format!("{start}git push -f"));
        let commands = Commands::parse(&line);
        assert_eq!(commands.why_incomplete(), None, "{line}");
        let is_push = |command: &Command| command.is("git") && command.args() == ["push", "-f"];
        assert!(commands.iter().any(is_push), "{line}");
    }
}

#[test]
fn other_uses_of_a_runner_start_nothing() {
    for line in [
        "uv pip install git",
        "uv --novel sync",
        "uvx --version",
        "npm run build",
        "npm install exec",
        "pnpm rm git",
        "pnpm -v",
        "yarn",
        "yarn --novel install",
        "yarn run test",
        "bun install",
        "bundle install",
        "mise exec node@22",
        "direnv allow .",
        "git submodule update --init",
        "git rebase -Xtheirs main",
        "git commit -m 'rebase -x rm'",
        "pwsh --version",
        "pwsh -Version",
        "fish --help",
    ] {
        let commands = Commands::parse(line);
        assert_eq!(commands.why_incomplete(), None, "{line}");
        assert_eq!(commands.iter().count(), 1, "{line}");
    }
}

#[test]
fn a_runner_whose_command_is_in_doubt_is_incomplete() {
    for line in [
        "uv run --novel x git push",
        "uv --novel x run git push",
        "npx $tool",
        "ls | xargs uv run",
        "git rebase -x \"$check\"",
        "powershell -Version 2 -Command ls",
    ] {
        assert!(!Commands::parse(line).is_complete(), "{line}");
    }
}

#[test]
fn a_runner_is_still_plain() {
    for line in ["uv run pytest", "npx tsc", "git.exe status"] {
        let commands = Commands::parse(line);
        assert!(line.starts_with(commands.plain().expect(line).program()));
    }
}

#[test]
fn endings_and_versions_are_no_part_of_a_name() {
    for line in ["git.exe", "/c/Git/git.EXE", "npx git@2.1", "uvx git@latest"] {
        assert_eq!(last(line).program(), "git", "{line}");
    }
    for line in [
        "GIT -C x push",
        "Git.cmd -C x push",
        r"'C:\Git\git.exe' push",
    ] {
        assert!(last(line).is("git"), "{line}");
        assert_eq!(last(line).subcommand(), Some("push"), "{line}");
    }
    assert!(!last("gitk").is("git") && !last("git.sh").is("git"));
}

/// A line, and the folder of its command `x`. A `?` is unknown.
const FOLDERS: &[(&str, &str)] = &[
    ("x", "."),
    ("cd a && x", "a"),
    ("cd a; cd ./b/../c/\nx", "a/c"),
    ("cd -P -- ../..; x", "../.."),
    ("cd $d; cd /srv/a; x", "/srv/a"),
    ("cd 'a [b]' && x", "a [b]"),
    ("cd a || exit 1; x", "a"),
    ("cd a || { echo no; exit 1; }; x", "a"),
    ("cd a && b || true; x", "a"),
    ("mkdir a && cd a && b | x", "a"),
    ("cd a; cd b; cd -; x", "a"),
    ("pushd a; cd b; popd; x", "."),
    ("(cd a; x)", "a"),
    ("(cd a); x", "."),
    ("{ cd a; }; x", "a"),
    ("cd a | b; x", "."),
    ("b | cd a; x", "."),
    ("cd a && b & x", "."),
    ("{ cd a & x; }", "."),
    ("echo $(cd a) $(x)", "."),
    ("echo $(cd a; x)", "a"),
    ("cd a; cd $(x)", "a"),
    ("sh -c 'cd a'; x", "."),
    ("cd a; bash -c 'cd b; x'", "a/b"),
    ("eval 'cd a'; builtin cd b; x", "a/b"),
    ("if cd a; then x; fi", "a"),
    ("if b; then cd a; else x; fi", "."),
    ("case b in (c) cd a;; d|e) x;; esac", "."),
    ("for d in a b; do (cd $d; c); x; done", "."),
    ("for d in a b; do cd a; x; cd ..; done", "a"),
    ("f() { b; }; x", "."),
    ("env -C a x", "a"),
    ("env -C a b; x", "."),
    ("sudo -D a env --chdir=b x", "a/b"),
    ("git -C a status; x", "."),
    ("uv run --directory a x", "a"),
    ("pnpm -C a exec x", "a"),
    ("cd $d; x", "?"),
    ("cd a*; x", "?"),
    ("cd; x", "?"),
    ("cd ~/a; x", "?"),
    ("cd -; x", "?"),
    ("popd; x", "?"),
    ("b && cd a; x", "?"),
    ("cd a || x", "?"),
    ("cd a || cd b; x", "?"),
    ("if b; then cd a; fi; x", "?"),
    ("case b in c) cd a;; esac; x", "?"),
    ("while b; do x; cd ..; done", "?"),
    ("f() { x; }; cd a; f", "?"),
    ("f() { cd a; }; f; x", "?"),
    ("trap x EXIT", "?"),
    ("find . -execdir x \\;", "?"),
    ("git submodule foreach x", "?"),
    ("pnpm -r exec x", "?"),
];

fn folder(command: &Command) -> &str {
    command.cwd().map_or("?", |cwd| cwd.to_str().unwrap())
}

#[test]
fn the_folder_is_followed_or_unknown() {
    for (line, expected) in FOLDERS {
        let commands = Commands::parse(line);
        let x = commands.iter().find(|command| command.is("x"));
        assert_eq!(folder(x.expect(line)), *expected, "{line}");
    }
    assert_eq!(
        folder(&last("cd a; git -C b -c c=d -C e log -C f")),
        "a/b/e"
    );
    assert_eq!(folder(&last("git -C \"$d\" status")), "?");
}
