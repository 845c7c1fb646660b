//! A real client. `tools/test` installs it.

use std::process::{Command, Stdio};

use crate::scratch::{BROKEN, Scratch};

const SCRIPT: &str = r#"
local function codes()
    return table.concat(vim.tbl_map(function(it) return it.code or it.user_data.lsp.code end, vim.diagnostic.get(0)), " ")
end
local ok, problem = pcall(function()
    local client = vim.lsp.start_client({ cmd = { os.getenv("SEEDC"), "lsp" }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(0, client)
    vim.wait(60000, function() return codes() ~= "" end)
    io.write("opened: ", codes(), "\n")
    vim.cmd("silent %s/missing/1.0/")
    vim.wait(60000, function() return codes() == "" end)
    io.write("fixed: ", codes(), "\n")
end)
if not ok then io.write(problem) end
vim.cmd("quitall!")
"#;

#[test]
fn neovim_sees_an_error_come_and_go() {
    let folder = Scratch::new(&[("a.frag", BROKEN), ("script.lua", SCRIPT)]);
    let output = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "a.frag", "-c", "luafile script.lua"])
        .current_dir(folder.path(""))
        .env("SEEDC", env!("CARGO_BIN_EXE_seedc"))
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path("state"))))
        .stdin(Stdio::null())
        .output()
        .expect("Neovim is installed");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "opened: E0301\nfixed: \n",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
