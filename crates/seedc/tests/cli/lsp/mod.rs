//! Speaks the Language Server Protocol to `seedc lsp`.

mod client;
mod diagnostics;
mod navigation;
mod neovim;
mod session;
mod typing;
