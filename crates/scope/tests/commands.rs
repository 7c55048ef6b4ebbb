//! A command is the same however it is spelt. Only lines that print their own arguments or input are run.

use countersign_scope::{Scope, command_names, has_pipe, same_line};

fn scope() -> Scope {
    Scope::new(Some("/project"), &[], &[])
}

fn acting(line: &str) -> Vec<String> {
    match scope().acting_commands(line) {
        Ok(commands) => commands.into_iter().map(|command| command.text).collect(),
        Err(objection) => vec![objection.to_string()],
    }
}

#[test]
fn each_acting_command_is_listed_once_for_each_occurrence() {
    let cases: &[(&str, &[&str])] = &[
        ("ls | head", &[]),
        ("./pay.sh a; ./pay.sh a", &["./pay.sh a", "./pay.sh a"]),
        ("\"./pay.sh\"  'a' 2>&1 | tail -3", &["./pay.sh a"]),
        ("git add -A && git commit -m \"it's\"", &["git add -A", r"git commit -m 'it'\''s'"]),
        (r#"rm *.o '*.o' "a b"/*.o x.[ch] {a,b} '' 'HEAD~1'"#, &["rm *.o '*.o' 'a b/'*.o x.[ch] {a,b} '' HEAD~1"]),
        ("rm ~/a '~/a'", &["rm ~/a '~/a'"]),
        ("cd ./src/ && make", &["cd src && make"]),
        ("cd /project && make", &["make"]),
        ("cd ./-a && make", &["cd ./-a && make"]),
        ("(cd 'a b' && make); make", &["cd 'a b' && make", "make"]),
        ("cd src; (make)", &["cd . || cd src && make"]),
        ("cd src; cat ../a", &["cd . || cd src && cat ../a"]),
    ];
    for (line, expected) in cases {
        assert_eq!(acting(line), *expected, "{line}");
    }
}

#[test]
fn lines_whose_commands_are_not_fixed_have_no_list() {
    for line in
        ["a $(b)", "A=1 a", "a > b", "a $B", "a &", "cd .. && a", "a < .env", "while true; do a; done", "a 12>&1"]
    {
        assert!(scope().acting_commands(line).is_err(), "{line}");
    }
}

#[test]
fn a_listed_command_is_still_no_read_and_keeps_its_spelling() {
    for line in include_str!("lines/not_reads.txt").lines().map(|line| line.replace('␤', "\n")) {
        let Ok(commands) = scope().acting_commands(&line) else { continue };
        assert!(!commands.is_empty(), "{line}");
        for command in commands {
            assert!(scope().runs_only("make", &command.text).is_err(), "{line}");
            assert_eq!(acting(&command.text), [command.text], "{line}");
        }
    }
}

#[test]
fn input_is_noticed() {
    let has_input = |line: &str| scope().acting_commands(line).unwrap().iter().any(|command| command.has_input);
    for line in ["ls | a", "a < b", "a <<< b", "a <<E\nb\nE", "ls | (ls; a)", "(a) < b"] {
        assert!(has_input(line), "{line}");
    }
    for line in ["a | cat", "cat < b; a", "a 2>&1"] {
        assert!(!has_input(line), "{line}");
    }
}

#[test]
fn names_ignore_spelling_redirections_and_filters() {
    for line in [
        "./pay.sh a",
        " './pay.sh'  \"a\" > out 2>&1",
        "cd x && ./pay.sh a | grep ok | tee log; echo $?",
        "(./pay.sh a) &",
        "if true; then time ./pay.sh a; fi",
    ] {
        assert_eq!(command_names(line), ["./pay.sh a"], "{line}");
    }
    assert_eq!(command_names("CI='1' make; make b"), ["CI=1 make", "make b"]);
    assert_eq!(command_names("a  $(b)\n"), ["a $(b)"]);
    assert_eq!(command_names("echo 'a' >>log"), command_names("echo a >> \"log\""));
    assert_ne!(command_names("echo a >> log"), command_names("echo b >> log"));
    assert!(command_names("cat a | head").is_empty());
}

#[test]
fn lines_are_the_same_only_when_they_do_the_same() {
    for (one, other) in [
        ("a b", " 'a'  \"b\" 2>&1 >/dev/null;"),
        ("a; b", "a\nb # again"),
        ("a | tail -5", "a 2>&1 | tail -5"),
        ("a <<E\nx\nE", "a <<-'END'\n\tx\n\tEND\n"),
        ("a \"$X\"", " a \"$X\"\n"),
    ] {
        assert!(same_line(one, other), "{one} and {other}");
    }
    for (one, other) in [
        ("a && b", "a; b"),
        ("a '*'", "a *"),
        ("a '*'*", "a *'*'"),
        ("a \"$X\"", "a '$X'"),
        ("a ~/b", "a '~/b'"),
        ("a ~/b", "a ~'/b'"),
        ("a b=~", "a 'b=~'"),
        ("a {b,c}", "a '{b,c}'"),
        ("a 'b c'", "a b c"),
        ("a ''", "a"),
        ("A=1 a", "'A=1' a"),
        ("! a", "'!' a"),
        ("a < b", "a < c"),
        ("a < b", "a 3< b"),
        ("a <<E\nx\nE", "a <<E\ny\nE"),
        ("a | sh", "a 2>&1 | sh"),
        ("a | sh", "a |& sh"),
        ("(a) | cat | sh", "(a >/dev/null) | cat | sh"),
        ("a | grep x && b", "a 2>&1 | grep x && b"),
        ("(cd x); a", "cd x; a"),
        ("a", "a > b"),
        ("a $X\\ ", "a $X\\"),
    ] {
        assert!(!same_line(one, other), "{one} and {other}");
    }
}

#[test]
fn pipes_are_found() {
    assert!(["a | b", "(a |& b) > c", "a $(b | c)"].into_iter().all(has_pipe));
    assert!(!["a || b", "grep 'a|b' c"].into_iter().any(has_pipe));
}

#[test]
fn commit_messages_pass_a_grant() {
    let message = "Mend `a` (it's \"$b\")\n\n1) touch x; (see #4)";
    assert!(scope().runs_only("git commit", &format!("git commit -F - <<'EOF' && git status\n{message}\nEOF")).is_ok());
    let message = "Mend `a` (see `b()`)\n\nIt's \"$b\".";
    assert!(scope().runs_only("git commit", &format!("git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"")).is_ok());
}

#[test]
fn here_documents_hide_nothing() {
    for line in [
        "cat <<E\n$(touch x)\nE",
        "cat <<E\n`touch x`\nE",
        "cat <<E\nE\\\n\ntouch x\nE",
        "cat <<'E'\na\nE\ntouch x",
        "cat <<-E\n\tE\ntouch x\nE",
        "cat <<E; touch x\na\nE",
        "cat <<E'F'\nEF\ntouch x\nE",
        "cat <<E\na",
        "cat <<E",
        "echo $(cat <<'E'\na\nE\n)",
        "echo \"$(cat <<'E' | sh\na\nE\n)\"",
        "echo \"$(cat <<'E'\na\nE\ntouch x)\"",
        "echo \"$(cat <<'E'\nE)\"; touch x\nE\n)\"",
        "echo \"$(cat <<'E'\n'(' ) $(touch x)\nE\n)\"",
        "cat \"$(cat <<'E'\n.env\nE\n)\"",
    ] {
        assert!(scope().reads_only(line).is_err(), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn bash_gives_the_fixed_spelling_the_same_arguments() {
    let printed = |line: &str| {
        let script = format!("show() {{ printf '<%s>' \"$@\"; }}\n{line}");
        let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
        assert!(output.status.success(), "{line}");
        String::from_utf8(output.stdout).unwrap()
    };
    for line in [
        r#"show "it's" a\ b '' "\$x \a" '#' a#b "=a" $'\t' é!"#,
        r#"show *.toml '*'.toml "Car"*'.'t?ml Cargo.tom[l] {a,b}c '{a,b}' ~ '~' ~/"a b" a=~ HEAD~1"#,
        "show \"a $(cat <<'EOF'\n`b` $c (d)\n\n\\e\n\nEOF\n) f\"",
        "show \"$(cat <<-EOF\n\ta\n\t b\n\tEOF\n  )\"",
        "show a <<A <<'B' # note\nshow b\nA\nshow c\n B\nB",
    ] {
        assert_eq!(printed(&acting(line).join("\n")), printed(line), "{line}");
    }
}
