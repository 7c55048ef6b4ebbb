//! The `web-review` interface.

use countersign_requests::web::{self, Given, Reply};

use crate::bindings::exports::countersign::planner::driving::DriverBorrow;
use crate::bindings::exports::countersign::planner::sessions::SessionBorrow;
use crate::bindings::exports::countersign::planner::web_review as wit;
use crate::driving::HeldDriver;
use crate::sessions::HeldSession;
use crate::{Component, now};

impl wit::Guest for Component {
    fn answer(
        session: SessionBorrow<'_>,
        driver: Option<DriverBorrow<'_>>,
        request: String,
        by: String,
        files: Option<Vec<(String, String)>>,
        journal: Option<Vec<String>>,
    ) -> wit::Reply {
        let mut session = session.get::<HeldSession>().0.borrow_mut();
        let mut driver = driver.as_ref().map(|driver| driver.get::<HeldDriver>().driver.borrow_mut());
        let given = Given { by, files: files.map(|files| files.into_iter().collect()), journal };
        match web::answer(&mut session, driver.as_deref_mut(), &request, given, now()) {
            Reply::Line(line) => wit::Reply::Line(line),
            Reply::NeedsFiles => wit::Reply::NeedsFiles,
            Reply::NeedsJournal => wit::Reply::NeedsJournal,
        }
    }
}
