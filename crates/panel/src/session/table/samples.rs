//! Rows for the table's tests.

use countersign_core::review::{Cell, TableRow};

/// A row that sets the price of `record`. Its id is the record's name.
pub(super) fn row(record: &str, price: &str) -> TableRow {
    let cell = Cell {
        id: "price".into(),
        field: "Price".into(),
        from: Some("9.99".into()),
        to: price.into(),
        exact: true,
        editable: true,
    };
    TableRow {
        id: record.into(),
        record: record.into(),
        action: "Save".into(),
        cells: vec![cell],
        ..TableRow::default()
    }
}
