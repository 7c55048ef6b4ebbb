//! The core, driven through its public interface. It is one binary, so that it builds and links once.
#![cfg(test)]

mod amendments;
mod approval;
mod card;
mod cases;
mod desk;
mod diff;
mod evidence;
mod gate;
mod journal;
mod life;
mod limits;
mod memory;
mod model;
mod plans;
mod properties;
mod refusals;
mod routines;
mod schedules;
mod snapshots;
mod year;
