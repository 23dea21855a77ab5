// Starts `etho lsp` when the first Etho file opens.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = function () {
    const settings = workspace.getConfiguration("etho");
    const plugins = settings.get("plugins", []).flatMap((path) => ["--plugin", path]);
    const server = { command: settings.get("command", "etho"), args: ["lsp", ...plugins] };
    client = new LanguageClient("etho", "Etho", server, {
        documentSelector: [{ language: "etho" }],
        synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.etho") },
    });
    return client.start();
};

exports.deactivate = () => client?.stop();
