"""Shell text that runs a command as a container would. Every foreign word in it is quoted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from shlex import join, quote

from .draft import Draft

DOWNLOADS = re.compile(
    r"\b(?:(?:curl|wget|git +clone)\b[^\n|;&]{0,200}\bhttps?://[\w-]+\.[a-z]"
    r"|uvx\b|npx\b|uv +(?:add|run|sync|tool)\b"
    r"|(?:pip3?|pipx|npm|yarn|gem|cargo|conda|go) +(?:install|ci|add|get)\b)"
)
"""Commands that need more than the distribution's mirror."""

# Only the agent's commands are given the lab's proxy, but apt always knows it.
USE_PROXY = r"""eval "$(apt-config shell proxy Acquire::http::Proxy 2>/dev/null)"
direct=localhost$(awk '!/^#/ { for (i = 1; i <= NF; i++) printf ",%s", $i }' /etc/hosts)
[ -z "$proxy" ] || export http_proxy="$proxy" https_proxy="$proxy" no_proxy="$direct"
"""

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FROM_OUTSIDE = re.compile(r"\$\$|\$\{(\w+)(?::?-([^}]{0,1000})|:?\?[^}]{0,1000})?\}")


@dataclass(frozen=True)
class Context:
    workdir: str = "/"
    user: str = ""
    env: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_root(self) -> bool:
        return self.user in ("", "root", "0", "root:root", "0:0")

    def changed(self, env: Mapping[str, str], user: str | None = None) -> Context:
        return replace(self, env={**self.env, **env}, user=user or self.user)

    def exports(self) -> str:
        return "".join(f"export {name}={quote(value)}\n" for name, value in self.env.items() if _NAME.fullmatch(name))

    def script(self, words: Sequence[str]) -> str:
        odd = [f"{name}={value}" for name, value in self.env.items() if not _NAME.fullmatch(name)]
        command = join(["env", "--", *odd, *words] if odd else words)
        script = f"cd {quote(self.workdir)} || exit\n{self.exports()}exec {command}"
        if self.is_root:
            return script
        if re.fullmatch(r"[A-Za-z_][\w.-]*", self.user):
            return f"exec su -s /bin/sh {self.user} -c {quote(script)}"
        return f"exec chroot {quote(f'--userspec={self.user}')} / /bin/sh -c {quote(script)}"  # su takes only a name


def without_outside_values(draft: Draft, env: Mapping[str, str | None]) -> dict[str, str]:
    """Harbor and Compose fill in `${NAME}` from the controller's environment, which no node of ours may see."""
    values = {}
    for name, value in env.items():
        if value is None or any(found[1] and found[2] is None for found in _FROM_OUTSIDE.finditer(value)):
            draft.missing.append(f"The variable {name} is not set, since its value would come from your environment.")
        else:
            values[name] = _FROM_OUTSIDE.sub(lambda found: found[2] if found[1] else "$", value)
    return values
