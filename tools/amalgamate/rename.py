"""Gives new names to what would clash once all the sources are one file."""

from collections import defaultdict

from .scan import Role, Token
from .sources import Source

PUBLIC_PREFIXES = ("etho_", "ETHO_")


def own_macros(source: Source) -> list[str]:
    return list(dict.fromkeys(token.text for token in source.names if token.role is Role.MACRO))


class Renamer:
    """A renamed thing gets its file's name in front, which also works for a name that a macro pastes together."""

    def __init__(self, sources: list[Source]) -> None:
        self.sources = sources
        tokens = [token for source in sources for token in source.names]
        self.members = {token.text for token in tokens if token.role is Role.MEMBER}
        self.own_tags = {token.key for token in tokens if token.role is Role.TAG and token.after == "{"}
        self.paste_starts = tuple({token.text for token in tokens if token.after == "##"})
        self.paste_lengths = sorted({len(start) for start in self.paste_starts}, reverse=True)
        self.declarers: dict[str, list[Source]] = defaultdict(list)
        self.users: dict[str, set[Source]] = defaultdict(set)
        for source in sources:
            for key in self.declared_by(source):
                self.declarers[key].append(source)
            for token in source.names:
                self.users[token.text].add(source)

        self.prefixes: dict[Source, dict[str, str]] = {source: {} for source in sources}
        for key in self.declarers:
            self.choose_prefixes(key)

    def declared_by(self, source: Source) -> set[str]:
        """A .c file's macros are left out, as they are undefined where it ends."""
        macros = {name for visible in (source, *source.headers) for name in own_macros(visible)}
        declared = {
            token.key
            for token in source.names
            if (token.role is Role.DECLARATION and token.text not in macros) or token.key in self.own_tags
            if not token.text.startswith(PUBLIC_PREFIXES)
        }
        header_macros = own_macros(source) if source.is_header else []
        return declared | {name for name in header_macros if not name.startswith(PUBLIC_PREFIXES)}

    def things_named(self, key: str) -> list[list[Source]]:
        """Declarations that some file sees together are of one thing."""
        things = [[declarer] for declarer in self.declarers[key]]
        for source in self.sources:
            seen = [thing for thing in things if any(map(source.sees, thing))]
            if len(seen) > 1:
                things = [thing for thing in things if thing not in seen] + [[each for part in seen for each in part]]
        return things

    def could_clash(self, key: str, declarer: Source) -> bool:
        """Whether a name that is declared only once needs a new one all the same."""
        if declarer.is_header:  # Its macros would replace that word in files that never included it.
            return key in own_macros(declarer) and not all(user.sees(declarer) for user in self.users[key])
        # A plain word, such as `link`, may be declared by a system header that only another file includes.
        return key.isalpha() and key.islower() and key not in self.members and not key.startswith(self.paste_starts)

    def choose_prefixes(self, key: str) -> None:
        things = self.things_named(key)
        if len(things) == 1 and not self.could_clash(key, things[0][0]):
            return
        for thing in things:
            path = thing[0].path
            stem = path.name if thing[0].is_header else path.stem
            prefix = "".join(letter if letter.isalnum() else "_" for letter in f"{path.parent.name}_{stem}_")
            for source in self.sources:
                if any(map(source.sees, thing)):
                    self.prefixes[source][key] = prefix

    def prefix_of(self, token: Token, source: Source) -> str:
        prefixes = self.prefixes[source]
        if token.role is Role.MEMBER or token.before == "##":
            return ""
        if token.key in prefixes or any(map(source.sees, self.declarers.get(token.key, ()))):
            return prefixes.get(token.key, "")
        if token.after == "##":  # Pasted here, and declared in full.
            return next((prefix for key, prefix in prefixes.items() if key.startswith(token.text)), "")
        # Written in full here, and perhaps declared by pasting.
        starts = (f"{token.text[:length]}##" for length in self.paste_lengths)
        return next((prefixes[start] for start in starts if start in prefixes and token.role is not Role.TAG), "")

    def text_of(self, source: Source) -> str:
        parts, done = [], 0
        for token in source.names:
            parts += [source.text[done : token.start], self.prefix_of(token, source)]
            done = token.start
        return "".join(parts) + source.text[done:]
