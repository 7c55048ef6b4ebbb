//! Any file imports or is refused, and what imports comes back the same from both native forms.
#![no_main]

use countersign_core::Time;
use countersign_core::review::{Card, Phrasebook};
use countersign_formats::{Format, SourceFile, check, export, import, read_brief};

const NOW: Time = Time(1_800_000_000_000);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = read_brief(bytes);
    let _ = check(&[SourceFile { path: "plan.md".to_owned(), bytes: bytes.to_vec() }], Some(&[]), None, NOW);
    let Ok(imported) = import(bytes) else { return };
    let plan = imported.plan;
    assert!(plan.problems().is_empty());
    Card::of(&plan, &Default::default(), &Phrasebook::default(), NOW);
    for format in [Format::WebBrain, Format::PiPlanner, Format::Planroom, Format::ExecPlan] {
        let _ = export(&plan, format, NOW);
    }
    for format in [Format::Json, Format::Markdown] {
        let text = export(&plan, format, NOW).expect("a native form holds every plan").text;
        assert_eq!(import(text.as_bytes()).expect("an export imports").plan.revision(), plan.revision());
    }
});
