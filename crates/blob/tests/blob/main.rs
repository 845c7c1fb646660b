//! The crate as a program that links it sees it.

mod damage;
mod deltas;
mod fixtures;
mod keys;
mod layouts;
mod samples;
mod shards;
mod variants;
