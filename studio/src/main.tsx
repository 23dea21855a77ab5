import { createRoot } from "react-dom/client";
import "./app/theme.css";
import "./app/controls.css";
import { App } from "./app/App";

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
