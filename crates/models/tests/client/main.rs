//! Feeds an exchange the bytes that servers send. No test opens a socket.
#![cfg(test)]

mod anthropic;
mod errors;
mod fallbacks;
mod published_types;
mod services;
mod settings;
mod streams;
mod support;
mod tools;
