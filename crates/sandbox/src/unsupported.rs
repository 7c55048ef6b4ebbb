//! The same interface on a system that has no sandbox.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::{Finished, Options, Permission, Unavailable};

pub enum Sandbox {}

impl Sandbox {
    pub fn open(_options: Options) -> Result<Self, Unavailable> {
        Err(unavailable())
    }

    pub fn open_untried(_options: Options) -> Result<Self, Unavailable> {
        Err(unavailable())
    }

    pub fn caller_folder(&self) -> PathBuf {
        match *self {}
    }

    pub fn drop_in_background(self) {
        match self {}
    }

    pub fn run(
        &self,
        _line: &str,
        _permission: &Permission,
        _on_output: &mut dyn FnMut(&str),
        _should_stop: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        match *self {}
    }
}

pub fn caller_folder(_options: &Options, _name: &str) -> Result<PathBuf> {
    Err(unavailable().into())
}

pub fn forget_layer(_options: &Options, _name: &str) -> Result<()> {
    Ok(())
}

pub fn forward(_arguments: &[OsString]) -> Result<ExitCode> {
    Err(unavailable().into())
}

fn unavailable() -> Unavailable {
    Unavailable::new("commands can be confined only on Linux", None)
}
