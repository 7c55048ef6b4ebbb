//! The core, driven through its public interface. It is one binary, so that it builds and links once.
#![cfg(test)]

mod amendments;
mod approval;
mod between_runs;
mod calendars;
mod card;
mod cases;
mod changes;
mod checkpoints;
mod commands;
mod controls;
mod desk;
mod diff;
mod effects;
mod evidence;
mod gate;
mod importing;
mod journal;
mod life;
mod limits;
mod memory;
mod model;
mod outcomes;
mod plans;
mod properties;
mod refusals;
mod reopening;
mod routines;
mod rows;
mod schedules;
mod secrets;
mod shop;
mod snapshots;
mod table;
mod unnamed_records;
mod year;
