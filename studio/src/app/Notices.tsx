import { X } from "lucide-react";
import type { ReactNode } from "react";
import { dismiss, useNotices } from "../state/notices";
import { IconButton } from "../widgets/IconButton";

export function Notices(): ReactNode {
    const { notices } = useNotices();
    return (
        <div className="app-notices" aria-live="polite">
            {notices.map((notice) => (
                <div key={notice.text} className="row" data-tone={notice.tone}>
                    <span className="grow">{notice.text}</span>
                    <IconButton icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
                </div>
            ))}
        </div>
    );
}
