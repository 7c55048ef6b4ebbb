//! Each piece of work in a free-form plan becomes one step, or a note names its lines.
#![cfg(test)]

use countersign_formats::import;

#[track_caller]
fn assert_all_give(expected: &str, texts: &[&str]) {
    let mut wrong = Vec::new();
    for text in texts {
        let plan = import(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}")).plan;
        let actions = plan.steps.iter().map(|step| step.action.as_str()).collect::<Vec<_>>().join("; ");
        if actions != expected {
            wrong.push(format!("{text:?}\n  gave {actions}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The lines that the note names, or nothing.
fn left_out(text: &str) -> String {
    let notes = import(text.as_bytes()).unwrap().notes;
    let named = notes.iter().find_map(|note| note.split_once("left out of the steps: ")?.1.split_once('.'));
    named.unwrap_or_default().0.to_owned()
}

#[test]
fn a_sketch_of_one_entry_does_not_replace_the_list() {
    let lists = [
        "## Work\n- [ ] Dig\n- [ ] Build the pond\n- [ ] Sow",
        "## Spring\n- [ ] Dig\n- [ ] Build the pond\n- [ ] Sow",
        "## Tasks\n- Dig\n- Build the pond\n- Sow",
        "## Changes\n1. Dig\n2. Build the pond\n3. Sow",
    ];
    let sketches = [
        "### Pond detail\n**Implementation sketch**\n1. Line it\n2. Fill it",
        "## The pond in detail\n### Steps\n1. Line it\n2. Fill it\n3. Stock it\n4. Fence it",
        "## Pond details\n### Step 1: Line it\n### Step 2: Fill it",
        "### Pond sketch\n**Tasks**\n- [ ] Line it\n- [ ] Fill it",
        "**Implementation sketch**\n1. Line it\n2. Fill it",
    ];
    for list in lists {
        for sketch in sketches {
            assert_all_give("Dig; Build the pond; Sow", &[&format!("# Garden plan\n{list}\n\n{sketch}")]);
        }
    }
    assert_all_give(
        "Dig; Build the pond; Sow",
        &[
            "# X\n## Work\n- [ ] Dig\n- [ ] Build the pond\n- [ ] Sow\n## Pond implementation\n1. Line it\n2. Fill it",
            "# X\n## Work\n- [ ] Dig\n- [ ] Build the pond\n- [ ] Sow\n### Water\n#### Steps\n1. Line it\n2. Fill it",
            "# X\n## Work\n- [ ] Dig\n- [ ] Build the pond\n- [ ] Sow\n## Water\n**Implementation**\n1. Line it\n2. Fill it",
            "# X\n## Changes\n### 1. Dig\n### 2. Build the pond\n**Steps:**\n1. Line it\n2. Fill it\n### 3. Sow",
            "# X\n## Changes\n### Dig\nDeep.\n### Build the pond\n**Steps:**\n1. Line it\n2. Fill it\n### Sow\nRows.",
        ],
    );
}

#[test]
fn parallel_sections_each_give_their_work() {
    assert_all_give(
        "Dig; Sow; Sand; Paint",
        &[
            "# Plan\n# Theme 1 - Beds\n## Changes\n1. Dig\n2. Sow\n# Theme 2 - Shed\n## Changes\n### 1. Sand\n### 2. Paint",
            "# Plan\n## Track 1: Beds\n### Changes\n1. Dig\n2. Sow\n## Track 2: Shed\n### Changes\n- Sand\n- Paint",
            "# Plan\n## Area 1: Beds\n### Steps\n1. Dig\n2. Sow\n## Area 2: Shed\n1. Sand\n2. Paint",
            "# Plan\n## Beds\n### Changes\n#### 1. Dig\n#### 2. Sow\n## Shed\n### Changes\n- Sand\n- Paint",
            "# Plan\n## Beds\n### Tasks\n- [ ] Dig\n- [ ] Sow\n## Shed\n### Steps\n1. Sand\n2. Paint",
            "# Plan\n## Beds\n### Steps\n1. Dig\n2. Sow\n3. Sand\n## Shed\n### Steps\n1. Paint",
            "# Theme A: Beds\n## Changes\n### 1. Dig\n### 2. Sow\n# Theme B: Tests\n## Changes\n1. Sand\n2. Paint",
            "# Plan\n# Beds\n## Changes\n### 1. Dig\n### 2. Sow\n# Shed fixes\n## Fix\n### Steps\n1. Sand\n2. Paint",
            "# Plan\n## Changes\n### 1. Dig\n### 2. Sow\n## Changes\n1. Sand\n2. Paint",
            "# Plan\n## Bed tasks\n1. Dig\n2. Sow\n## Shed tasks\n1. Sand\n2. Paint",
            "# Plan\n## Bed changes\n### 1. Dig\n### 2. Sow\n## Shed changes\n- Sand\n- Paint",
            "# Plan\n## Implementation\n### Beds\n- [ ] Dig\n- [ ] Sow\n### Shed\n1. Sand\n2. Paint",
            "# Plan\n## Phase 1\n- [ ] T001 Dig\n- [ ] T002 Sow\n## Phase 2\n- [ ] Sand\n- [ ] Paint",
        ],
    );
    assert_all_give(
        "Dig; Sow; Theme 2: Paint",
        &["# Plan\n## Theme 1: Beds\n### Steps\n1. Dig\n2. Sow\n## Theme 2: Paint\nTwo coats."],
    );
}

#[test]
fn other_views_of_the_work_add_nothing() {
    assert_all_give(
        "Dig; Sow",
        &[
            "# Plan\n## Bed changes\n### 1. Dig\n### 2. Sow\n## Shed changes\nNone.",
            "# Plan\n## Implementation\n- By hand\n- In spring\n### Details\n#### Step 1: Dig\n#### Step 2: Sow",
            "# Plan\n## Key changes\n- Soil\n- Seeds\n## Detailed changes\n### 1. Dig\n### 2. Sow",
            "# Plan\n## Layout\n### Design\n- North\n- South\n## Delivery\n### Steps\n1. Dig\n2. Sow",
            "# Plan\n## Option 1: Beds\n### Steps\n1. a\n2. b\n## Chosen\n### Steps\n1. Dig\n2. Sow",
            "# Plan\n## Tasks\n- Beds\n- Seeds\n## Beds\n### Step 1: Dig\n## Seeds\n### Step 2: Sow",
        ],
    );
}

#[test]
fn a_report_does_not_double_the_steps() {
    assert_all_give(
        "Dig; Sow",
        &[
            "# X\n## Steps\n### Step 1: Dig\n### Step 2: Sow\n## Status\n### Step 1: Took a day\n### Step 2",
            "# X\n## Progress\n### Step 1: Dig ✅\n## Steps\n### Step 1: Dig\n### Step 2: Sow",
            "# X\n## Steps\n### Step 1: Dig\n### Step 2: Sow\n## Diary\n### Step 1: Dig (done)\n### Step 2: Sow ✅",
            "# X\n## Step 1: Dig\n## Step 2: Sow\n## Diary\n### Step 1: Dig (completed 2027-03-01)",
            "# X\n## Step 1: Dig\n## Step 2: Sow\n## Implementation progress\n### Step 1: Took a day",
            "# X\n## Overview\n### Phase 1: Dig\n### Phase 2: Sow\n## Plan\n### Phase 1: Dig\n### Phase 2: Sow",
            "# X\n## Phase 1: Soil\n- [ ] Dig\n## Phase 2: Seed\n- [ ] Sow\n## Progress\n### Phase 1: Soil (done)",
            "# X\n## Tasks\n- [ ] T001 Dig\n- [ ] T002 Sow\n## Progress\n- [x] T001 Dig",
            "# X\n## Steps\n1. Dig\n2. Sow\n## Progress\n### Step 1: Dug\n### Step 2: Sown",
            "# X\n## Steps\n### Step 1: Dig\n## Progress\n### Step 1: Dig (done)\n### Step 2: Sow",
        ],
    );
}

#[test]
fn work_that_is_due_twice_stays_twice() {
    assert_all_give(
        "Dig; Sow; Dig; Sow",
        &[
            "# X\n## North\n### Step 1: Dig\n### Step 2: Sow\n## South\n### Step 1: Dig\n### Step 2: Sow",
            "# X\n## Phase 1\n### To-dos\n- [x] Dig\n- [x] Sow\n## Phase 2\n### To-dos\n- [ ] Dig\n- [ ] Sow",
            "# X\n## Phase 1\n### Tasks\n- [x] Dig\n- [x] Sow\n## Phase 2\n### Checklist\n- [ ] Dig\n- [ ] Sow",
        ],
    );
}

#[test]
fn a_closing_checklist_covers_the_whole_plan() {
    assert_all_give(
        "Dig beds; Sow seeds",
        &[
            "# X\n## Phase 1: Soil\nDeep.\n## Phase 2: Rows\nThin.\n### To-dos\n- [ ] Dig beds\n- [ ] Sow seeds",
            "# X\n## Phase 1: Beds\n## Phase 2: Seeds\n### Checklist\n- [ ] Dig beds\n- [ ] Sow seeds\n## Notes\nNone.",
            "# X\n## Phase 1: Soil\n## Phase 2: Rows\n## Verification\nLook.\n### To-dos\n- [ ] Dig beds\n- [ ] Sow seeds",
            "# X\n## Phase 1\n- [ ] Dig beds\n## Phase 2\n- [ ] Sow seeds\n### To-dos\n- [ ] Dig beds\n- [ ] Sow seeds",
        ],
    );
    assert_all_give(
        "Dig; Sow; Water",
        &[
            "# X\n## Phase 1: Dig\n## Phase 2: Sow\n## Phase 3: Water\n### To-dos\n- [ ] Beds\n- [ ] Seeds",
            "# X\n## Phase 1: Dig\nDeep.\n## Phase 2: Rows\n### Tasks\n- [ ] Sow\n- [ ] Water",
        ],
    );
}

#[test]
fn a_note_names_the_lines_that_were_left_out() {
    let steps = "# X\n## Steps\n1. Dig\n2. Sow\n";
    assert_eq!(left_out(&format!("{steps}## Goal\nGrow.\n## Risks\n- Frost\n## Verification\n1. Look")), "");
    assert_eq!(left_out(&format!("{steps}\nThen water.")), "line 6");
    assert_eq!(
        left_out(&format!("{steps}## Shed\nPaint it.\n## Goal\nGrow.\n## Follow-up\n- Weed")),
        "lines 5-6, 9-10"
    );
    assert_eq!(left_out("# X\n## Step 1: Dig\n## Step 2: Sow\n## Progress\n### Step 1: Dig"), "lines 4-5");
    assert_eq!(left_out("---\ntodos:\n- Dig\n---\n# X\n## Steps\n1. Dig\n2. Sow"), "lines 6-8");
}
