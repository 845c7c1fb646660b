// Starts `seedc lsp`, which does all the work.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("seedance");
  const server = { command: settings.get("path"), args: ["lsp"] };
  client = new LanguageClient("seedance", "Seedance", server, {
    documentSelector: [{ language: "glsl" }, { pattern: "**/Seedance.toml" }],
    initializationOptions: { pipeline: settings.get("pipeline"), variant: settings.get("variant") },
    synchronize: { configurationSection: "seedance" },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
