//! Nothing of the user's is lost.

use crate::crates::{GUARD, HEAD, binary};
use crate::project::{Project, entry};
use agent_hooks_tests::TestHost;
use serde_json::json;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

/// `EVENT` stands for the host's name for the event before a tool.
const SHAPES: &[&str] = &[
    "",
    " \n",
    "// nothing yet",
    "// nothing yet: {}\r\n",
    "{}",
    "{ }\n",
    "{\n}\n",
    "\u{feff}{}\r\n",
    "{\"z\":1, /* keep */ \"a\":2}\n",
    "{ // empty\n}",
    "{\"hooks\":{}}",
    "{\n\t\"hooks\": {\n\t\t\"EVENT\": [ ]\n\t},\n\t\"é\": \"a//b\"\n}",
    "{\n  \"hooks\": {\n    \"Other\": [],\n    \"enabled\": true\n  }\n}\n",
    "{\r\n    \"version\": 1,\r\n    \"hooks\": {\r\n        \"EVENT\": [\r\n            {\"command\": \"a\"}\r\n        ]\r\n    }\r\n}\r\n",
    "// top\n{\n  \"hooks\": { /* , */\n    \"EVENT\": [\n      { \"hooks\": [{ \"command\": \"a\" }] } // last, really\n    ] /* , */\n  } // end\n}\n",
    "{\n  \"hooks\": { \"EVENT\": [{ \"command\": \"a\" }] }\n}\n",
    "{\"hooks\":{\"EVENT\":[ // why\n{\"command\":\"a\"}]}}",
    "{\"hooks\":{\"EVENT\":[\n// none yet\n]}}",
    "{\"hooks\": {\"Old\": []}, \"hooks\": {\"EVENT\": [1]}}",
    "{\n  \"EVENT\": [\n    { \"hooks\": [{ \"command\": \"a\" }] } // mine\n  ]\n}\n",
];

/// The same for a config in TOML. There are fewer, so they are used in turn.
const TOML_SHAPES: &[&str] = &[
    "",
    " \n",
    "# nothing yet",
    "\u{feff}# nothing yet: [[hooks]]\r\n",
    "other = 1\n\n[table]\nkey = \"[[hooks]]\"\n",
    "[[hooks]]\nname = \"é\"\ntype = \"EVENT\"\ncommand = \"a\" # why",
    "# top\r\n[[hooks]]\r\nname = 'a'\r\ntype = 'EVENT'\r\ncommand = 'a'\r\n\r\n\r\n# end\r\n",
];

fn with_shape(shape: &str) -> Project {
    let project = Project::new();
    let turn = SHAPES.iter().position(|known| *known == shape);
    let in_toml = TOML_SHAPES[turn.unwrap_or_default() % TOML_SHAPES.len()];
    for (host, install) in TestHost::with_commands() {
        let shape = if install.is_json() { shape } else { in_toml };
        project.write(
            install.config,
            shape.replace("EVENT", host.event_name("PreToolUse")),
        );
    }
    project
}

#[test]
fn installing_twice_changes_nothing_and_uninstalling_gives_every_byte_back() {
    for shape in SHAPES {
        let project = with_shape(shape);
        let original = project.snapshot();
        project.team("install --no-build").exits(0);
        let once = project.snapshot();
        for (path, before) in &original {
            let mut after = once[path].chars();
            let is_kept =
                |letter: char| letter.is_whitespace() || after.any(|found| found == letter);
            assert!(
                before.chars().all(is_kept),
                "{before:?} became {:?}",
                once[path]
            );
            assert!(!before.contains('\r') || !once[path].replace("\r\n", "").contains('\n'));
        }
        project.team("install --check").exits(0);
        project.team("install --no-build").exits(0);
        assert_eq!(project.snapshot(), once, "{shape:?}");
        project.team("uninstall").exits(0);
        assert_eq!(project.snapshot(), original, "{shape:?}");
    }
}

#[test]
fn two_crates_share_a_config_and_leave_in_any_order() {
    let (team, other) = (
        crate::crates::standard(),
        binary("team-two", &[&HEAD, GUARD]),
    );
    for project in SHAPES
        .iter()
        .map(|shape| with_shape(shape))
        .chain([Project::new()])
    {
        for (first, second) in [(&team, &other), (&other, &team)] {
            let original = project.snapshot();
            project.run(&team, "install --no-build").exits(0);
            project.run(&other, "install --no-build").exits(0);
            project.run(first, "uninstall").exits(0);
            project.run(second, "install --check").exits(0);
            project.run(second, "uninstall").exits(0);
            assert_eq!(project.snapshot(), original);
        }
    }
}

#[test]
fn new_lines_follow_the_files_style_and_comments_stay_with_their_entry() {
    let project =
        with_shape("{\n\t\"hooks\": {\n\t\t\"EVENT\": [\n\t\t\t{} // mine\n\t\t]\n\t}\n}\n");
    project.team("install --no-build").exits(0);
    assert!(
        project
            .read(".codex/hooks.json")
            .contains("\t\t\t{}, // mine\n\t\t\t{\n\t\t\t\t\"hooks\": [\n")
    );
}

#[test]
fn look_alikes_and_later_additions_stay() {
    let project = Project::new();
    project.team("install --no-build").exits(0);
    let file = ".codex/hooks.json";
    let ours = entry(&project.json(file), "PreToolUse")["command"]
        .as_str()
        .unwrap()
        .to_owned();
    let theirs = [
        format!("{ours} | tee log"),
        format!("echo; {ours}"),
        ours.replace("/team", "/team2"),
        "team --host codex".to_owned(),
    ];
    let theirs = theirs.map(|command| json!({"type": "command", "command": command}));
    project.edit_json(file, |config| {
        config["hooks"]["PreToolUse"]
            .as_array_mut()
            .unwrap()
            .push(json!({"hooks": theirs}));
        config["hooks"]["PostToolUse"][0]["hooks"]
            .as_array_mut()
            .unwrap()
            .push(theirs[3].clone());
    });
    project.team("install --check").exits(0);
    project.team("uninstall").exits(0).says("move up");
    assert_eq!(
        project.json(file),
        json!({"hooks": {"PreToolUse": [{"hooks": theirs}], "PostToolUse": [{"hooks": [theirs[3]]}]}})
    );
}

#[test]
fn a_file_that_we_made_stays_once_the_user_has_added_to_it() {
    let project = Project::new();
    project.team("install --no-build").exits(0);
    project.edit_json(".claude/settings.json", |config| {
        config["model"] = "small".into();
    });
    project.edit_json(".cursor/hooks.json", |config| {
        config["hooks"]["stop"] = json!([{"command": "a"}]);
    });
    project.team("uninstall").exits(0);
    assert_eq!(
        project.json(".claude/settings.json"),
        json!({"model": "small"})
    );
    assert_eq!(
        project.json(".cursor/hooks.json"),
        json!({"version": 1, "hooks": {"stop": [{"command": "a"}]}})
    );
}

#[test]
fn modes_and_links_survive() {
    let project = Project::new();
    project.write("~/dotfiles/claude.json", "{}\n");
    fs::set_permissions(
        project.path("~/dotfiles/claude.json"),
        fs::Permissions::from_mode(0o600),
    )
    .unwrap();
    for (link, target) in [
        (".claude/settings.json", "~/dotfiles/claude.json"),
        (".cursor/hooks.json", "~/dotfiles/absent.json"),
    ] {
        fs::create_dir(project.path(link).parent().unwrap()).unwrap();
        symlink(project.path(target), project.path(link)).unwrap();
    }
    let original = project.snapshot();
    for (line, is_wired) in [("install --no-build", true), ("uninstall", false)] {
        project.team(line).exits(0);
        assert!(
            project.path(".claude/settings.json").is_symlink()
                && project.path(".cursor/hooks.json").is_symlink()
        );
        assert_eq!(
            project
                .read("~/dotfiles/claude.json")
                .contains("PreToolUse"),
            is_wired
        );
        assert_eq!(
            fs::metadata(project.path("~/dotfiles/claude.json"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }
    assert_eq!(project.snapshot(), original);
}

#[test]
fn one_bad_file_stops_all_and_is_named_with_its_line() {
    let cases: [(&[u8], &str); 6] = [
        (
            b"{\n\"a\": \"two\nlines\"}",
            "line 2: U+000A must be escaped",
        ),
        (b"{\n\xc2\xa0\"a\": 1}", "line 2: U+00A0"),
        (b"{\n  \"a\": 1,\n  \"b\" 2\n}", "line 3"),
        (b"{\n  \"a\": 1,\n}", "railing comma"),
        (b"[]", "not a JSON object"),
        (b"{\n\"a\": \"\xff\"}", "line 2: it is not UTF-8"),
    ];
    let of_one_config: [(&str, &[u8], &str); 5] = [
        (
            ".claude/settings.json",
            b"{\n\"hooks\": []}",
            "line 2: `hooks` is not an object",
        ),
        (
            ".factory/hooks.json",
            b"{\n\"PreToolUse\": {}}",
            "line 2: `PreToolUse` is not a",
        ),
        (".vibe/hooks.toml", b"a = 1\nb = = 2", "line 2"),
        (".vibe/hooks.toml", b"\nhooks = 1", "`hooks`"),
        (
            ".vibe/hooks.toml",
            b"\na = \"\xff\"",
            "line 2: it is not UTF-8",
        ),
    ];
    let of_any_json = TestHost::installed()
        .filter(|(_, install)| install.is_json())
        .flat_map(|(_, install)| cases.map(|(text, cause)| (install.config, text, cause)));
    for (config, text, cause) in of_any_json.chain(of_one_config) {
        let project = Project::new();
        project.write(config, text);
        let before = project.snapshot();
        let ran = project.team("install").exits(1);
        ran.says(&format!("{config}: line")).says(cause);
        assert_eq!(project.snapshot(), before);
    }
}

/// For each host, spoils its config in a new project, and checks that `line` fails and changes
/// nothing. The error has the config's path, and then a cause.
#[track_caller]
fn assert_each_config_stops_install(line: &str, spoil: impl Fn(&Project, &str)) {
    for (_, install) in TestHost::installed() {
        let project = Project::new();
        spoil(&project, install.config);
        let before = project.snapshot();
        // Hosts may share a folder. If that is spoiled, the error names the first config in it.
        let mut configs = TestHost::installed().map(|(_, other)| other.config);
        let is_spoiled =
            |config: &&str| *config == install.config || project.path(config).try_exists().is_err();
        let spoiled = configs.find(is_spoiled).unwrap();
        project.team(line).exits(1).says(&format!("{spoiled}: "));
        assert_eq!(project.snapshot(), before);
    }
}

/// Makes a link, and the folders above it.
fn link(path: &Path, target: impl AsRef<Path>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target, path).unwrap();
}

#[test]
fn a_config_that_cannot_be_read_stops_all() {
    // Each gets the config's folder.
    let obstacles: [fn(&Project, &Path); 3] = [
        |_, folder| link(folder, Path::new(folder.file_name().unwrap()).join("inner")),
        |_, folder| link(folder, folder.file_name().unwrap()),
        |project, folder| project.write(folder.to_str().unwrap(), ""),
    ];
    for obstacle in obstacles {
        assert_each_config_stops_install("install", |project, config| {
            obstacle(project, project.path(config).parent().unwrap());
        });
    }
    assert_each_config_stops_install("install", |project, config| {
        project.write(&format!("{config}/inner"), "");
    });
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    // No folder can have so long a name, whoever runs the test.
    let target = format!("~/absent/{}/settings.json", "n".repeat(300));
    assert_each_config_stops_install("install --no-build", |project, config| {
        link(&project.path(config), project.path(&target));
    });
}

#[test]
fn the_ledger_keeps_its_line_ends_and_can_put_back_only_white_space() {
    const LEDGER: &str = ".agent-hooks/added.json";
    let project = with_shape("{ }");
    project.team("install --no-build").exits(0);
    project.write(LEDGER, project.read(LEDGER).replace('\n', "\r\n"));
    let before = project.snapshot();
    project.team("install --no-build").exits(0);
    assert_eq!(project.snapshot(), before);
    project.write(LEDGER, project.read(LEDGER).replace("\" \"", "\"?\""));
    project.team("uninstall").exits(0);
    assert_eq!(project.json(".claude/settings.json"), json!({}));
}
