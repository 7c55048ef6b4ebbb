//! The scratchpad and the ledger.

use countersign_core::RowStatus::{self, Acted, Failed, Pending, Processed, Unknown};

use crate::desk::Desk;

const MAIL: &str = r#""steps": [{"id": "mail", "action": "Mail each", "allow": [
    {"tool": "send_email", "args": {"to": "any"}, "max_calls": 3}]}, {"id": "sum", "action": "Sum up"}]"#;

fn mailing(ledger: &str) -> Desk {
    Desk::running(&format!(r#"{MAIL}, "memory": {{"ledger": {{"action": "mail", {ledger}}}}}"#))
}

fn statuses(desk: &Desk) -> Vec<(&str, RowStatus)> {
    desk.session.rows().map(|row| (row.item.as_str(), row.status)).collect()
}

#[test]
fn a_full_scratchpad_says_so_and_drops_nothing() {
    let mut desk = Desk::running(r#""steps": [{"id": "1", "action": "Read"}], "memory": {"scratchpad": ["order id"]}"#);
    let notes =
        |desk: &Desk| desk.view().scratchpad.into_iter().map(|fact| (fact.name, fact.value.len())).collect::<Vec<_>>();
    assert_eq!(notes(&desk), [("order id".to_owned(), 0)]);
    desk.play(&format!(
        "note order id=A-17 => allow recorded
         note long={long} => allow recorded
         note one=more => deny memory-full: The scratchpad is full: this note has 7 characters, and there is room for 4. Nothing was dropped. Shorten it, or clear a note by giving it an empty value.
         note one=1 => allow recorded
         note password=x => deny malformed
         note =x => deny malformed
         restart worker => running",
        long = "x".repeat(3980)
    ));
    assert_eq!(notes(&desk), [("order id".to_owned(), 4), ("long".to_owned(), 3980), ("one".to_owned(), 1)]);
    desk.play(
        "note long= => allow recorded \n note order id= => allow recorded \n pause \n note a=b => deny not-running",
    );
    assert_eq!(notes(&desk), [("order id".to_owned(), 0), ("one".to_owned(), 1)]);
}

#[test]
fn a_row_is_acted_on_once_however_it_is_spelt() {
    let mut desk = mailing(r#""steps": ["mail"], "items": ["Ada L", "bob"]"#);
    desk.play(
        r#"send_email {"to": "ada@a.example"} => deny row-needed
        begin send_email {"to": "ada@a.example"} # Ada L => allow granted
        send_email {"to": "other@a.example"} # ada  l => deny row-acted: The row "ada  l" has had this action already. Go on to the next item.
        end 1 succeeded
        rows [{"item": "Ada L", "status": "pending"}] => allow recorded
        restart worker => running
        send_email {"to": "ada@a.example"} # Ada L => deny row-acted
        amend It must go again => deny not-amendable
        send_email {"to": "cy@a.example"} # cy => allow granted"#,
    );
    assert_eq!(statuses(&desk), [("Ada L", Pending), ("bob", Pending), ("cy", Acted)]);
    assert_eq!(desk.session.rows().map(|row| row.calls).collect::<Vec<_>>(), [1, 0, 1]);
}

#[test]
fn only_a_call_that_surely_did_nothing_frees_its_row() {
    let mut desk = mailing(r#""steps": ["mail"]"#);
    desk.play(
        r#"begin send_email {"to": "a"} # a => allow granted
        end 1 not-run
        failing send_email {"to": "a"} # a => allow granted
        send_email {"to": "a"} # a => deny row-acted"#,
    );
    assert_eq!(statuses(&desk), [("a", Acted)]);
}

#[test]
fn moving_about_and_typing_need_no_row() {
    let page = r#""url": "https://shop.example/""#;
    Desk::running(
        r#""sites": ["shop.example"], "memory": {"ledger": {"action": "like", "steps": ["1"]}},
        "steps": [{"id": "1", "action": "Like", "allow": [{"tool": "navigate", "args": {"url": {"site": "shop.example"}}},
            {"tool": "click", "context": {"role": {"equals": "tab"}}}, {"tool": "write_file", "args": {"path": {"path": "out/*"}}},
            {"tool": "click", "context": {"control": {"one_of": ["Like", "Next"]}}, "max_calls": 9}]}]"#,
    )
    .play(&format!(
        r#"navigate {{{page}}} => allow granted
        click @ {{{page}, "role": "tab", "control": "Photos"}} => allow granted
        click @ {{{page}, "role": "link", "control": "Next", "link": "https://shop.example/2"}} => allow granted
        click @ {{{page}, "role": "button", "control": "Like"}} => deny row-needed
        write_file {{"path": "out/a"}} => deny row-needed
        write_file {{"path": "out/a"}} # a => allow granted
        write_file {{"path": "out/b"}} # a => allow granted
        write_file {{"path": "out/a"}} # a => deny row-acted"#
    ));
}

#[test]
fn a_ledger_that_names_no_step_binds_once_it_has_a_row() {
    mailing(r#""expected": 2"#).play(
        r#"send_email {"to": "a"} => allow granted
        send_email {"to": "b"} # b => allow granted
        send_email {"to": "c"} => deny row-needed"#,
    );
}

#[test]
fn unresolved_rows_block_completion_and_failed_ones_make_it_partial() {
    for (status, expected, partial) in
        [("processed", 2, false), ("skipped", 2, true), ("failed", 2, true), ("processed", 3, true)]
    {
        let mut desk = mailing(&format!(r#""items": ["a", "b"], "expected": {expected}"#));
        desk.play(&format!(
            r#"send_email {{"to": "a"}} # a => allow granted
            done mail => deny unfinished: Unresolved rows in the ledger: 2, such as "a" (acted), "b" (pending). Mark each as processed, skipped or failed.
            rows [{{"item": "a", "status": "acted"}}] => deny malformed
            rows [{{"item": "a", "status": "processed"}}, {{"item": "b", "status": "{status}"}}] => allow recorded
            done mail => allow recorded
            rows [{{"item": "b", "status": "pending"}}] => allow recorded
            done sum => allow recorded
            finish => deny unfinished
            rows [{{"item": "b", "status": "{status}"}}] => allow recorded
            finish => allow recorded"#
        ));
        assert_eq!(desk.view().report.unwrap().partial, partial, "{status} of {expected}");
    }
}

#[test]
fn a_lost_row_is_put_to_the_person_and_holds_no_other_up() {
    let mut desk = mailing(r#""steps": ["mail"]"#);
    desk.play(
        r#"begin send_email {"to": "a"} # a => allow granted
        restart worker => running
        send_email {"to": "a"} # a => deny row-acted
        rows [{"item": "a", "status": "processed"}] => deny malformed
        send_email {"to": "a"} # b => allow granted
        send_email {"to": "c"} # c => allow granted
        rows [{"item": "b", "status": "processed"}, {"item": "c", "status": "failed"}] => allow recorded
        done mail => ask confirm-row"#,
    );
    assert_eq!(statuses(&desk), [("a", Unknown), ("b", Processed), ("c", Failed)]);
    assert_eq!(desk.view().waiting.unwrap().values[0], "For the item: a");

    let mut it_went = desk.clone();
    it_went.play("allow \n send_email {\"to\": \"a\"} # a => deny row-acted \n done mail => allow recorded");
    assert_eq!(statuses(&it_went)[0], ("a", Processed));
    desk.play("decline \n done mail => deny unfinished \n send_email {\"to\": \"a\"} # a => allow granted");
}

#[test]
fn memory_outlives_a_new_revision() {
    let mut desk = mailing(r#""steps": ["mail"]"#);
    desk.play(&format!(
        r#"send_email {{"to": "a"}} # a => allow granted
        note seen=yes => allow recorded
        pause
        edit {}, "memory": {{"scratchpad": ["total"], "ledger": {{"action": "mail", "items": ["b", "a"]}}}}
        approve
        send_email {{"to": "a"}} # a => deny row-acted"#,
        MAIL.replace('\n', " ")
    ));
    assert_eq!(statuses(&desk), [("a", Acted), ("b", Pending)]);
    assert_eq!(desk.session.scratchpad().iter().map(|fact| &*fact.name).collect::<Vec<_>>(), ["seen", "total"]);
}

#[test]
fn a_write_that_does_not_fit_the_ledger_changes_nothing() {
    let mut desk = mailing(r#""items": ["first"]"#);
    let items = |count| (0..count).map(|at| format!(r#"{{"item": "{at}"}}"#)).collect::<Vec<_>>().join(",");
    let fields = (0..21).map(|at| format!(r#""f{at}": "x""#)).collect::<Vec<_>>().join(",");
    desk.play(&format!(
        r#"rows [{}] => deny memory-full
        rows [{{"item": "a", "fields": {{{fields}}}}}] => deny memory-full
        rows [{{"item": "a"}}, {{"item": " "}}] => deny malformed
        rows [{{"item": "a", "fields": {{"note": "{}"}}}}] => deny malformed
        rows [{{"item": "a", "fields": {{"card": "4242 4242 4242 4242"}}}}] => deny malformed"#,
        items(10_000),
        "x".repeat(1001)
    ));
    assert_eq!(statuses(&desk), [("first", Pending)]);
    desk.play(&format!(
        "rows [{}] => allow recorded \n send_email {{\"to\": \"a\"}} # new => deny memory-full",
        items(9_999)
    ));
    let ledger = desk.view().ledger.unwrap();
    assert_eq!((ledger.total, ledger.rows.len(), &*desk.session.shown_rows(9_999, 50)[0].item), (10_000, 50, "9998"));
    Desk::running(MAIL).play(r#"rows [{"item": "a"}] => deny malformed"#);
}

#[test]
fn a_cell_of_the_csv_stays_text() {
    let mut desk = mailing(r#""fields": ["price"]"#);
    desk.play(r#"rows [{"item": "=1+1", "fields": {"price": " -5", "@note": "say \"hi\",\nbye\u202e"}}, {"item": "b"}] => allow recorded"#);
    assert_eq!(
        desk.session.ledger_csv().unwrap(),
        "\u{FEFF}\"item\",\"status\",\"calls\",\"price\",\"'@note\"\r\n\
         \"'=1+1\",\"pending\",\"0\",\"' -5\",\"say \"\"hi\"\",\nbye<U+202E>\"\r\n\
         \"b\",\"pending\",\"0\",\"\",\"\"\r\n"
    );
}

#[test]
fn an_item_that_the_person_strikes_out_leaves_the_ledger_unless_it_was_begun() {
    let mut desk = mailing(r#""items": ["a", "b", "c"]"#);
    desk.play(&format!(
        r#"send_email {{"to": "a"}} # a => allow granted
        rows [{{"item": "found"}}] => allow recorded
        pause
        edit {}, "memory": {{"ledger": {{"action": "mail", "items": ["C"]}}}}
        approve
        send_email {{"to": "c"}} # c => allow granted"#,
        MAIL.replace('\n', " ")
    ));
    assert_eq!(statuses(&desk), [("a", Acted), ("c", Acted), ("found", Pending)]);
}

fn writing() -> Desk {
    Desk::running(
        r#""memory": {"ledger": {"action": "write"}},
        "steps": [{"id": "1", "action": "Write", "allow": [{"tool": "write_file", "args": {"path": {"path": "*"}}}]}]"#,
    )
}

#[test]
fn a_null_argument_does_not_make_another_action() {
    writing().play(
        r#"write_file {"path": "a"} # a => allow granted
        write_file {"path": "a", "mode": null} # a => deny row-acted"#,
    );
}

#[test]
fn a_retry_leaves_processed_and_lost_rows_as_they_are() {
    let mut desk = writing();
    desk.play(
        r#"failing write_file {"path": "a"} # a => allow granted
        write_file {"path": "a"} # a => allow granted
        failing write_file {"path": "b"} # b => allow granted
        begin write_file {"path": "b"} # b => allow granted
        end 1 unknown
        failing write_file {"path": "c"} # c => allow granted
        rows [{"item": "a", "status": "processed"}, {"item": "c", "status": "failed"}] => allow recorded
        fail no => allow recorded
        retry"#,
    );
    assert_eq!(statuses(&desk), [("a", Processed), ("b", Unknown), ("c", Pending)]);
}

#[test]
fn codes_that_differ_in_letter_case_are_two_rows() {
    let mut desk = mailing(r#""items": ["aB3x", "Ab3X"]"#);
    desk.play(
        r#"send_email {"to": "a"} # aB3x => allow granted
        rows [{"item": "aB3x", "status": "processed"}] => allow recorded
        done mail => deny unfinished
        send_email {"to": "b"} # Ab3X => allow granted"#,
    );
    assert_eq!(statuses(&desk), [("aB3x", Processed), ("Ab3X", Acted)]);
}
