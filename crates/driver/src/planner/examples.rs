//! Requests and replies, which teach a small model more than rules do. Check a change with `./dev eval`.

pub(super) const ON_A_PAGE: [(&str, &str); 10] = [
    (
        "Like the 6 newest photos",
        r#"{"kind":"act","when":"now","items":6,"title":"Like six photos","steps":[{"action":"Like each photo","uses":[{"tool":"click","target":"Like","times":6}],"done_when":"Six show Liked"}]}"#,
    ),
    (
        "Each Monday at 7pm, sum up the four best deals",
        r#"{"kind":"act","when":{"type":"repeat","every":{"weeks":1},"weekdays":["mon"],"times":["19:00"]},"items":1,"title":"Sum up the deals","steps":[{"action":"Read the deals","uses":[],"done_when":"A summary is given"}]}"#,
    ),
    (
        "Wait until the refund arrives, then close the ticket",
        r#"{"kind":"act","when":{"type":"wait","for":"the refund","every":{"days":1}},"items":1,"title":"Close the ticket","steps":[{"action":"Close it","uses":[{"tool":"click","target":"Close","times":1}],"done_when":"It shows Closed"}]}"#,
    ),
    (
        "Delete all the drafts in this folder",
        r#"{"kind":"act","when":"now","items":"all","title":"Delete the drafts","steps":[{"action":"Delete each draft","uses":[{"tool":"click","target":"Delete","times":20}],"done_when":"No draft is left"}]}"#,
    ),
    (
        "On Thursday at 11, pay the gas bill",
        r#"{"kind":"act","when":{"type":"once","day":"thu","time":"11:00"},"items":1,"title":"Pay the gas bill","steps":[{"action":"Pay it","uses":[{"tool":"click","target":"Pay","times":1}],"done_when":"It shows Paid"}]}"#,
    ),
    (
        "Open Details, let it load, and tell me Sunday's menu",
        r#"{"kind":"act","when":"now","items":1,"title":"Find the menu","steps":[{"action":"Open Details","uses":[{"tool":"click","target":"Details","times":1}],"done_when":"The menu is given"}]}"#,
    ),
    (
        "Chaque jour à 21h, lis la température",
        r#"{"kind":"act","when":{"type":"repeat","every":{"days":1},"times":["21:00"]},"items":1,"title":"Lire la température","steps":[{"action":"Lire la page","uses":[],"done_when":"Elle est donnée"}]}"#,
    ),
    (
        "Once the upload is done, share it",
        r#"{"kind":"act","when":{"type":"wait","for":"the upload","every":{"minutes":5}},"items":1,"title":"Share the upload","steps":[{"action":"Share it","uses":[{"tool":"click","target":"Share","times":1}],"done_when":"It shows Shared"}]}"#,
    ),
    (
        "Note down the price of every course",
        r#"{"kind":"act","when":"now","items":"all","title":"List course prices","steps":[{"action":"Read each course","uses":[{"tool":"click","target":"link","times":20}],"done_when":"Each has a price"}]}"#,
    ),
    (
        "Order 3 boxes of this tea",
        r#"{"kind":"act","when":"now","items":1,"title":"Order tea","steps":[{"action":"Place the order","uses":[{"tool":"click","target":"Order","times":1}],"done_when":"It is confirmed"}]}"#,
    ),
];

pub(super) const WITH_FILES: [(&str, &str); 2] = [
    (
        "Add a licence header to every script in tools",
        r#"{"kind":"act","when":"now","items":"all","title":"Add licence headers","files":["tools/*.sh"],"steps":[{"action":"Add the header to each script","uses":[],"done_when":"Each script starts with the header"}]}"#,
    ),
    (
        "Start a changelog",
        r#"{"kind":"act","when":"now","items":1,"title":"Start a changelog","files":["CHANGELOG.md"],"steps":[{"action":"Write CHANGELOG.md","uses":[],"done_when":"CHANGELOG.md has a first entry"}]}"#,
    ),
];
