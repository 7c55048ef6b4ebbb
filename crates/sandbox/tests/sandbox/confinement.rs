//! What a command sees of the machine.

use countersign_sandbox::{Ending, Sandbox};

use crate::fixture::{Fixture, attempt, granted, reaching, run, run_with};

#[test]
fn output_and_status_come_back_and_input_is_closed() {
    let fixture = Fixture::new("");
    let sandbox = Sandbox::open(fixture.options.clone()).unwrap();
    let finished = attempt(&sandbox, "cat; pwd; echo two > /dev/stderr; exit 3", &granted());
    assert_eq!(
        (finished.ending, finished.output),
        (Ending::Exited(3), format!("{}\ntwo\n", fixture.workspace.display()))
    );
    assert_eq!(attempt(&sandbox, "kill -9 $$", &granted()).ending, Ending::Exited(137));
}

#[test]
fn nothing_outside_the_workspace_is_read_or_changed() {
    let fixture = Fixture::new("echo diary | tee ~/diary ~/../beside; ln -s ~/diary link");
    let finished = attempt(
        &fixture.open(),
        "cat link ~/diary ~/../beside 2>&-; echo x | tee ../diary ~/../beside >&-",
        &granted(),
    );
    assert!(!finished.output.contains("diary") && finished.files.is_empty());
    assert_eq!(fixture.outside("cat ~/diary ~/../beside"), "diary\ndiary\n");
}

#[test]
fn the_system_is_read_only_and_the_command_has_no_privilege() {
    let fixture = Fixture::new("");
    let line = "for p in / /usr /etc /dev /sys /proc/sys/kernel/core_pattern /.countersign; do [ -w $p ] && echo writable $p; done
        [ -s /etc/shadow -a -r /etc/shadow ] && echo shadow
        unshare --user true 2>/dev/null && echo nested
        grep -E '^(CapEff|NoNewPrivs|Seccomp):' /proc/self/status | tr -d '\t'; tail -n +3 /proc/net/dev | grep -v lo: | grep -c eth; :";
    assert_eq!(run(&fixture.open(), line).output, "CapEff:0000000000000000\nNoNewPrivs:1\nSeccomp:2\n0\n");
}

#[test]
fn a_cloned_folder_cannot_make_git_status_change_anything() {
    let fixture = Fixture::new("git init -q vendor/r; git -C vendor/r config core.fsmonitor 'touch ~/ran; false'");
    assert!(run(&fixture.open(), "cd vendor/r && git status; test -e ~/ran").files.is_empty());
    fixture.outside("test ! -e ~/ran");
}

#[test]
fn variables_are_an_allow_list() {
    let mut fixture = Fixture::new("");
    let names = "LANG RUSTFLAGS GIT_AUTHOR_NAME CARGO_REGISTRY_TOKEN OTHER ASKED FOR_NETWORK CARGO_MINE";
    names.split(' ').for_each(|name| fixture.set(name, "C"));
    fixture.set("PIP_INDEX_URL", "https://ada:letmein@example.com/simple");
    fixture.options.variables = vec!["ASKED".into(), "CARGO_MINE".into()];
    fixture.options.network_variables = vec!["FOR_NETWORK".into()];
    fixture.options.hidden_variables = vec!["CARGO_MINE".into()];
    let sandbox = fixture.open();
    let line = "cat /proc/1/environ /proc/$$/environ | tr '\\0' '\\n' | grep -E '=C$|letmein' | sort -u | xargs";
    assert_eq!(run(&sandbox, line).output, "ASKED=C GIT_AUTHOR_NAME=C LANG=C RUSTFLAGS=C\n");
    assert!(run_with(&sandbox, line, &reaching(&["127.0.0.1:2000"])).output.contains("FOR_NETWORK=C"));
}

#[test]
fn toolchains_are_seen_without_their_credentials() {
    let mut fixture = Fixture::new(
        "cd; mkdir -p .cargo/bin .nvm .local/{bin,share} tool/{bin,lib,notes} extra certificates
        echo seen | tee .cargo/bin/a .nvm/a tool/lib/a extra/a certificates/ca.pem
        echo private | tee .cargo/credentials.toml .nvm/.npmrc .npmrc .local/share/a tool/notes/a diary for-network
        printf '[registry]\\ntoken = \"private\"\\n[build]\\njobs = 1 # seen\\n' > .cargo/config.toml",
    );
    let home = fixture.home.display().to_string();
    fixture.set("PATH", format!("{home}:{home}/tool/bin:{home}/.local/bin:{}", std::env::var("PATH").unwrap()));
    fixture.set("SSL_CERT_FILE", format!("{home}/certificates/ca.pem"));
    fixture.options.reads = vec!["~/extra".into()];
    fixture.options.network_reads = vec!["~/for-network".into()];
    let sandbox = fixture.open();
    let line = "grep -rhoE 'seen|private' ~ 2>/dev/null | sort | uniq -c | xargs";
    assert_eq!(run(&sandbox, line).output, "6 seen\n");
    run_with(&sandbox, "cat ~/for-network", &reaching(&["127.0.0.1:2000"]));
}

#[test]
fn a_link_left_in_the_home_folder_does_not_move_the_next_mounts() {
    let fixture = Fixture::new("mkdir -p ~/.local/bin ~/../elsewhere; touch ~/.local/bin/tool");
    let sandbox = fixture.open();
    run_with(&sandbox, "mv ~/.local ~/old; ln -s ../elsewhere ~/.local; chmod 0 ~", &granted());
    run(&sandbox, "test -e ~/.local/bin/tool -a ! -L ~/.local");
    assert_eq!(fixture.outside("ls ~/../elsewhere"), "");
}

#[test]
fn countersigns_places_are_hidden_even_in_the_workspace() {
    let mut fixture =
        Fixture::new("mkdir -p data/store ~/.nvm/settings; touch data/store/journal data/other ~/.nvm/settings/a");
    fixture.options.hidden_places = vec!["data/store".into(), "later".into(), "~/.nvm/settings".into()];
    fixture.options.cache_folder = fixture.workspace.join("cache");
    let finished =
        run(&fixture.open(), "ls data; ls ~/.nvm/settings; mkdir data/store later; touch data/store/journal later/a");
    assert_eq!((finished.output.as_str(), finished.files.len()), ("other\n", 0));
}

#[test]
fn git_gets_the_users_name_and_excludes_and_no_more() {
    let fixture = Fixture::committed(
        "touch a; mkdir -p ~/.config/git; echo '*.mine' > ~/.config/git/ignore; git config --global github.token abcdef123456
        git config --global includeIf.gitdir:~/project/.path work; git config --file ~/work user.email ada@work.example",
    );
    let finished =
        run(&fixture.open(), "touch x.mine; git status --short; git config user.email; ! git config github.token");
    assert_eq!((finished.output.as_str(), finished.files.len()), ("ada@work.example\n", 0));
}

#[test]
fn a_subfolder_and_a_linked_worktree_read_their_history() {
    let mut fixture = Fixture::committed("mkdir part; touch part/a");
    fixture.outside("git remote add origin https://ada:s3cr3t-t0ken@example.com/r; git worktree add -q ../linked");
    fixture.outside("mkdir ../stranger; echo \"gitdir: $PWD/.git\" > ../stranger/.git");
    for folder in ["project/part", "linked"] {
        fixture.options.workspace = fixture.home.join(folder);
        let line = "git log --format=%s; git status --short .; git remote get-url origin | rev | grep -c nek0t; :";
        assert_eq!(run(&fixture.open(), line).output, "first\n0\n", "{folder}");
    }
    fixture.options.workspace = fixture.home.join("stranger");
    run(&fixture.open(), "! git log");
}

#[test]
fn a_folder_that_is_reached_can_be_pushed_to_but_not_given_hooks() {
    let fixture = Fixture::committed("touch a; git init -q --bare ../remote.git");
    let sandbox = fixture.open();
    run_with(&sandbox, "! git push -q ../remote.git main", &granted());
    let line =
        "git push -q ../remote.git main && ! touch ../remote.git/hooks/update && ! git -C ../remote.git config a.b c";
    run_with(&sandbox, line, &reaching(&["../remote.git"]));
    assert_eq!(fixture.outside("git -C ../remote.git log --format=%s"), "first\n");
}

#[test]
fn some_folders_can_never_be_reached() {
    let fixture = Fixture::new("mkdir inside ~/.ssh; ln -s .ssh ~/innocent");
    let sandbox = fixture.open();
    for (reach, why) in [
        ("../", "workspace"),
        ("/", "workspace"),
        ("../project/inside", "workspace"),
        ("../.cache", "own files"),
        ("../innocent", "secrets"),
        ("/etc", "system"),
        ("../missing", "no such folder"),
        ("*.example.com", "neither a host"),
        ("https://example.com", "neither a host"),
    ] {
        let error = sandbox.run("true", &reaching(&[reach]), &mut |_| {}, &|| false).unwrap_err();
        assert!(format!("{error:#}").contains(why), "{reach}: {error:#}");
    }
}

#[test]
fn a_missing_sandbox_is_explained() {
    let mut fixture = Fixture::new("mkdir ~/bin; touch bwrap");
    let explain = |fixture: &Fixture| Sandbox::open(fixture.options.clone()).err().unwrap().to_string();
    for (script, expected) in [
        ("echo bubblewrap 0.9.0", "0.9 cannot mount an overlay. Install"),
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "user namespaces"),
    ] {
        let mut fake = Fixture::new(&format!(
            "mkdir ~/bin; printf '#!/bin/sh\\n%s' \"{script}\" > ~/bin/bwrap; chmod +x ~/bin/bwrap"
        ));
        fake.set("PATH", fake.home.join("bin"));
        assert!(explain(&fake).contains(expected), "{}", explain(&fake));
    }
    fixture.set("PATH", fixture.workspace.clone());
    assert!(explain(&fixture).contains("sudo apt install bubblewrap"));
    fixture.options.workspace = fixture.home.clone();
    assert!(explain(&fixture).contains("holds the home folder"));
}

#[test]
fn a_linked_worktree_commits_by_reaching_its_data_and_a_subfolder_cannot() {
    let mut fixture = Fixture::committed("mkdir part; touch part/a b");
    fixture.outside("git worktree add -q ../linked; touch ../linked/new");
    let data = fixture.workspace.join(".git").display().to_string();
    let commit = "git add -A && git commit -qm second";

    fixture.options.workspace = fixture.home.join("linked");
    assert!(run(&fixture.open(), "git status").notes().contains(&format!("granted with {data:?} in its reaches")));
    run_with(&fixture.open(), commit, &reaching(&[&data]));
    assert_eq!(fixture.outside("git show --name-only --format=%s linked"), "second\n\nnew\n");

    fixture.options.workspace = fixture.home.join("project/part");
    assert!(run(&fixture.open(), "git status").notes().contains("wrongly shows the files outside it as deleted"));
    let refusal = fixture.open().run(commit, &reaching(&[&data]), &mut |_| {}, &|| false).unwrap_err();
    assert!(refusal.to_string().contains("from a subfolder"), "{refusal}");
}
