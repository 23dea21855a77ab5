import { createRoot } from "react-dom/client";
import "./app/theme.css";
import "./app/controls.css";
import { App } from "./app/App";
import { listenToKeys } from "./app/keyboard";
import { start } from "./app/start";

listenToKeys();
void start();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
