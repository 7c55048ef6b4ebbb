//! A line that is a read stays one beside another read, and is never one beside a write or a secret.
#![no_main]

use countersign_scope::Scope;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let scope = Scope::new(Some("/project"), &["/data/store".to_owned()], &[]);
    let _ =
        (scope.line_names_own(line), scope.text_names_own(line), scope.readable(line), scope.matches(line, "src/a.rs"));
    let granted = scope.runs_only("cargo test", line).is_ok();
    if scope.reads_only(line).is_ok() || granted {
        for worse in ["rm x", "cat .env", "cat /etc/passwd", "echo x > y"] {
            // After a blank line, so that a trailing backslash or comment cannot swallow it.
            assert!(scope.reads_only(&format!("{line}\n\n{worse}")).is_err(), "{worse}");
            assert!(scope.runs_only("cargo test", &format!("{worse}\n{line}")).is_err(), "{worse}");
        }
    }
});
