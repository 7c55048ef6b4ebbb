//! What the host crate does about a component that goes wrong, and about its cache.

use std::time::Duration;

use countersign_host::plans::SourceFile;
use countersign_host::sessions::{Environment, Restart};
use countersign_host::types::Verdict;
use countersign_host::{Countersign, Error, Session};
use serde_json::json;

use super::{approved, environment, load};

const PAY: &str = r#"{"tool": "pay"}"#;

fn may_pay(core: &mut Countersign) -> (Session, Environment) {
    let environment = environment(core, &json!([{"name": "pay"}]));
    let plan = json!({"title": "Pay", "steps": [{"id": "1", "action": "Pay", "allow": [{"tool": "pay"}]}]});
    (approved(core, &environment, &plan), environment)
}

#[test]
fn a_call_that_runs_away_is_stopped_and_a_fresh_instance_goes_on() {
    let core = &mut load();
    let (session, environment) = may_pay(core);
    let entries = core.take_entries(session).unwrap();
    let steps: Vec<_> = (0..500).map(|at| json!({"id": at.to_string(), "action": "Do the next thing"})).collect();
    let file = SourceFile { path: "a.json".into(), bytes: json!({"title": "Long", "steps": steps}).to_string().into() };
    // A million steps to read and lint are seconds of work on any machine.
    let limit = Duration::from_millis(1);
    core.limit_time(limit);
    assert_eq!(core.check(&vec![file; 2_000], None, None).unwrap_err(), Error::OutOfTime(limit));

    core.limit_time(Duration::MAX);
    let decision = core.call_json(session, PAY);
    assert_eq!((decision.verdict, decision.id), (Verdict::Deny, None));
    assert_eq!(core.take_entries(session), Err(Error::OutOfTime(limit)));

    let core = &mut core.fresh().unwrap();
    let session = core.open(&entries, None, &environment, Restart::Worker).unwrap().unwrap();
    assert_eq!(core.call_json(session, PAY).verdict, Verdict::Allow);
}

#[test]
fn a_call_that_needs_too_much_memory_is_refused() {
    let core = &mut load();
    let (session, _) = may_pay(core);
    let padded = PAY.to_owned() + &" ".repeat(6 << 20);
    let roomy = &mut core.fresh().unwrap();
    core.limit_memory(4 << 20);
    let decision = core.call_json(session, &padded);
    assert_eq!(decision.verdict, Verdict::Deny);
    assert!(decision.message.contains("4194304 bytes of memory"), "{}", decision.message);
    assert_eq!(core.view(session).unwrap_err(), Error::OutOfMemory(4 << 20));

    let (session, _) = may_pay(roomy);
    assert_eq!(roomy.call_json(session, &padded).verdict, Verdict::Allow);
}

#[test]
fn a_handle_that_is_not_this_instances_allows_nothing() {
    let (one, other) = (&mut load(), &mut load());
    let ((session, _), _) = (may_pay(one), may_pay(other));
    assert_eq!(other.call_json(session, PAY).verdict, Verdict::Deny);

    one.release(session).unwrap();
    // This one takes the place that was freed.
    may_pay(one);
    assert_eq!(one.call_json(session, PAY).verdict, Verdict::Deny);
    assert!(matches!(one.guidance(), Err(Error::Trapped(_))));
    assert!(matches!(Countersign::load(b"not a component", None), Err(Error::NotLoaded(_))));
}

#[cfg(unix)]
#[test]
fn only_cached_code_that_no_one_else_could_have_written_is_run() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;

    const EMPTY: &[u8] = b"\0asm\x0d\0\x01\0";
    // The shared cache can also hold a file that another test is still writing.
    let is_ours = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with("countersign-");
    let only_file = |folder: &Path| fs::read_dir(folder).unwrap().flatten().find(is_ours).unwrap().path();
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("cache");
    // An empty component lacks the exports, so it loads only if the real one's code is run in its place.
    let loads = || Countersign::load(EMPTY, Some(&folder)).is_ok();
    assert!(!loads());
    load();
    let (real, cached) = (only_file(&super::cache()), only_file(&folder));
    let plant = || fs::remove_file(&cached).and_then(|()| fs::copy(&real, &cached)).unwrap();

    plant();
    assert!(loads());
    set_mode(&folder, 0o770);
    assert!(!loads());
    set_mode(&folder, 0o700);
    set_mode(&cached, 0o606);
    assert!(!loads());

    let half = plant() / 2;
    fs::File::options().write(true).open(&cached).unwrap().set_len(half).unwrap();
    assert!(!loads());

    let (older, foreign) = (folder.join("countersign-older.cwasm"), folder.join("other.cwasm"));
    fs::write(&older, "").and(fs::write(&foreign, "")).unwrap();
    fs::remove_file(&cached).and_then(|()| symlink(&real, &cached)).unwrap();
    assert!(!loads());
    assert_eq!((cached.is_symlink(), older.exists(), foreign.exists()), (false, false, true));
}
