use crate::support::{Bench, RACERS};
use agent_hooks_tests::walk;
use std::fs;
use std::path::PathBuf;

fn saved(bench: &Bench) -> Vec<PathBuf> {
    let mut files = walk(bench.top());
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
    });
    files
}

#[test]
fn parallel_updates_lose_nothing() {
    let sizes = Bench::new().race(|number| format!("add {number}"));
    let mut sizes: Vec<_> = sizes.iter().map(|size| size.as_u64().unwrap()).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, (1..=RACERS as u64).collect::<Vec<_>>());
}

#[test]
fn reading_never_fails_an_update() {
    const UPDATES: u32 = 200;
    let bench = Bench::new();
    let [reader, writer] = [(); 2].map(|()| bench.event().state::<u32>("n"));
    let updates =
        std::thread::spawn(move || (0..UPDATES).try_for_each(|_| writer.update(|n| *n += 1)));
    while !updates.is_finished() {
        reader.get().unwrap();
    }
    updates.join().unwrap().unwrap();
    assert_eq!(reader.get().unwrap(), UPDATES);
}

#[test]
fn reading_does_not_wait_for_an_update_to_end() {
    let bench = Bench::new();
    let state = bench.event().state::<u8>("n");
    let seen = state.update(|n| {
        *n = 1;
        state.get().unwrap()
    });
    assert_eq!([seen.unwrap(), state.get().unwrap()], [0, 1]);
}

#[test]
fn once_is_true_in_one_of_many_processes() {
    let answers = Bench::new().race(|_| "once key".to_owned());
    assert_eq!(answers.iter().filter(|&answer| *answer == true).count(), 1);
}

#[test]
fn sessions_and_keys_are_kept_apart() {
    let bench = Bench::new();
    bench
        .event_in("a")
        .state("n")
        .update(|n: &mut u8| *n = 7)
        .unwrap();
    let get = |session, key| bench.event_in(session).state::<u8>(key).get().unwrap();
    assert_eq!([get("a", "n"), get("b", "n"), get("a", "m")], [7, 0, 0]);
    assert!(bench.event_in("a").once("n").unwrap());
}

#[test]
fn no_id_or_key_becomes_a_path() {
    let bench = Bench::new();
    let (absolute, long) = (
        bench.top().join("x").display().to_string(),
        "x".repeat(5000),
    );
    let texts = [
        "", ".", "..", "../../x", r"..\..\x", "a\0b", "CON", "con", &absolute, &long,
    ];
    for text in texts {
        assert!(bench.event_in(text).once(text).unwrap(), "{text:?}");
        assert!(!bench.event_in(text).once(text).unwrap(), "{text:?}");
    }
    let files = saved(&bench);
    assert_eq!(files.len(), texts.len());
    for file in files {
        assert_eq!(
            file.ancestors().nth(2).unwrap(),
            bench.state().join("sessions")
        );
    }
}

#[test]
fn a_file_of_another_version_or_type_is_an_error_and_is_left_alone() {
    let bench = Bench::new();
    let state = bench.event().state::<u8>("n");
    state.update(|n| *n = 1).unwrap();
    let file = &saved(&bench)[0];
    for (stored, problem) in [
        (r#"{"version":2,"value":1}"#, "format version 2"),
        (r#"{"version":1,"value":"one"}"#, "expected u8"),
        ("[]", "format version"),
        (r#"{"version":1,"val"#, "EOF"),
    ] {
        fs::write(file, stored).unwrap();
        for error in [
            state.get().unwrap_err(),
            state.update(|n| *n = 2).unwrap_err(),
        ] {
            let error = error.to_string();
            assert!(
                error.contains(problem) && error.contains(file.to_str().unwrap()),
                "{error}"
            );
        }
        assert_eq!(fs::read_to_string(file).unwrap(), stored);
    }
}

#[cfg(unix)]
#[test]
fn a_new_session_sweeps_only_old_sessions() {
    use std::time::{Duration, SystemTime};
    let bench = Bench::new();
    let age = |folder: &std::path::Path, days: u64| {
        let then = SystemTime::now() - Duration::from_hours(24 * days);
        fs::File::open(folder).unwrap().set_modified(then).unwrap();
    };
    let folder_of = |session| {
        let before = saved(&bench);
        bench.event_in(session).once("key").unwrap();
        let new = saved(&bench)
            .into_iter()
            .find(|file| !before.contains(file));
        new.unwrap().parent().unwrap().to_owned()
    };
    let [old, recent, revived] = ["old", "recent", "revived"].map(folder_of);
    let foreign = bench.state().join("sessions/notes");
    fs::create_dir(&foreign).unwrap();
    for (folder, days) in [(&old, 31), (&recent, 29), (&revived, 31), (&foreign, 31)] {
        age(folder, days);
    }
    bench.event_in("revived").once("key").unwrap();
    folder_of("new");
    assert_eq!(
        [old, recent, revived, foreign].map(|folder| folder.exists()),
        [false, true, true, true]
    );
}

#[cfg(unix)]
#[test]
fn by_default_it_is_in_the_home_and_closed_to_others() {
    use crate::support::result;
    use std::os::unix::fs::PermissionsExt;
    let bench = Bench::new();
    for order in ["add x", "log x"] {
        result(bench.plain_hook().run(bench.prompt(order)));
    }
    let root = bench.top().join("home/.local/state/agent-hooks");
    assert!(saved(&bench)[0].starts_with(&root) && root.join("data/toolkit-tests").is_dir());
    for path in walk(&root).into_iter().chain([root]) {
        let metadata = path.metadata().unwrap();
        // A lock file holds nothing.
        let is_open =
            metadata.permissions().mode() & 0o077 != 0 && (metadata.is_dir() || metadata.len() > 0);
        assert!(!is_open, "{}", path.display());
    }
    assert!(walk(&bench.project()).is_empty());
}
