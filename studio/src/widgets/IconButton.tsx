import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { keysAsShown } from "../state/shortcuts";

interface Props extends ComponentProps<"button"> {
    icon: LucideIcon;
    label: string;
    keys?: string;
}

export function IconButton({ icon: Icon, label, keys, ...rest }: Props): ReactNode {
    const title = keys ? `${label} (${keysAsShown(keys)})` : label;
    return (
        <button type="button" className="quiet" aria-label={label} title={title} {...rest}>
            <Icon />
        </button>
    );
}
