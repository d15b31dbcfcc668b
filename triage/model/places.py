"""One text that names a repository on its site, so that it and its mirror are two.

GitHub's and imported ones have no host, as in the first release: `owner/name`. Any other is
`codeberg.org/owner/name`.
"""


def key_of(host: str, name: str) -> str:
    return f"{host}/{name}".lower() if host else name.lower()


def host_and_name(key: str) -> tuple[str, str]:
    parts = key.lower().split("/")
    return "/".join(parts[:-2]), "/".join(parts[-2:])
