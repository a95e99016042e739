"""What `expect` names directly."""

from __future__ import annotations

import re

from ..._analysis import places
from ..._model.expect import matches
from ..._model.tree import basename, parent
from ..facts import Facts
from ..installs import stem
from . import names
from .index import Index, Seeds
from .kernel_seeds import kernel_seeds
from .use import CHECKS, LOGINS
from .user_units import user_unit_seeds

_ON_PATH = re.compile(r"(?:/usr(?:/local)?|/opt/[^/]+|/root|/home/[^/]+)/s?bin")
_EVERY_FEW_MINUTES = re.compile(r"\*(?:/\d+)? \* \* \* \*")


def seeds(index: Index) -> Seeds:
    for source in (_software, _accounts, _jobs, kernel_seeds, _trust, _removed, _paths, _config, user_unit_seeds):
        yield from source(index)
    if index.facts.declared and not index.facts.expect.is_empty:
        yield from _beyond_expect(index)


def _beyond_expect(index: Index) -> Seeds:
    """The checks and the instruction are the task too."""
    facts = index.facts
    yield from (("checks", ref) for ref in (CHECKS, LOGINS))
    for removal in facts.removals:
        for kind, key in removal.refs if removal.result == "needed" else ():
            yield "checks", ({"files": "proved", "secrets": "proved", "packages": "software"}.get(kind, kind), key)
    for path, (before, after) in facts.edits.items() if facts.asking.text else ():
        is_program = after and after.type == "f" and after.mode & 0o111 and _ON_PATH.fullmatch(parent(path))
        if not before and (facts.asking.names_path(path) or (is_program and facts.asking.names(basename(path)))):
            yield "instruction", ("folders" if facts.tree.is_folder(path) else "proved", path)
    for key, (_, entry) in facts.changes.authorized_keys.items():
        # Among several keys, there is no telling which one let the login in.
        alone = entry and sum(it.file == entry.file for it in facts.now.authorized_keys.values()) == 1
        if entry and alone and index.observed.was_read_by(LOGINS[1], entry.file):
            yield from (("checks", ref) for ref in (("authorized_keys", key), ("daemon_users", entry.user)))


def unit_names(name: str) -> tuple[str, ...]:
    return name, name.rpartition(".")[0], name.partition("@")[0]


def _software(index: Index) -> Seeds:
    facts, expect = index.facts, index.facts.expect
    published = {port for container in facts.now.containers.values() for port in container.ports}
    for port in sorted(facts.now.listeners.keys() | published):
        if matches(expect.ports, port):
            yield "ports", ("listeners", port)
    for name in facts.idle_servers:
        yield "ports", ("services", name)
    for name in facts.now.packages:
        if matches(expect.packages, name) or matches(expect.packages, name.rpartition(":")[2]):
            yield "packages", ("software", name)
    for name, service in facts.now.services.items():
        aliases = [basename(link) for link in service.links]
        is_named = any(matches(expect.services, it) for unit in (name, *aliases) for it in unit_names(unit))
        if is_named and not (service.definition and index.litter.sign(service.definition)):
            yield "services", ("services", name)
    yield from (("services", ("containers", name)) for name in facts.now.containers if matches(expect.services, name))


def _config(index: Index) -> Seeds:
    facts = index.facts
    for act in facts.device.layers.edits if facts.device else ():
        if key := act.expected_by:
            yield from ((key, ref) for ref in act.refs)
            yield from (
                (key, ("software", name)) for name in facts.changes.packages if matches(act.topic.packages, name)
            )


def _accounts(index: Index) -> Seeds:
    facts, expect = index.facts, index.facts.expect
    for kind, table in (("users", facts.now.users), ("groups", facts.now.groups)):
        yield from (("accounts", (kind, name)) for name in table if matches(expect.accounts, name))
    for key, (_, entry) in facts.changes.authorized_keys.items():
        if entry and (matches(expect.accounts, entry.user) or matches(expect.paths, entry.file)):
            yield from (("accounts", ref) for ref in (("authorized_keys", key), ("links", entry.file)))
    for line, change in facts.changes.sudo.items():
        rule = change.either
        setting = line.startswith("Defaults")
        hits = [may_have_sudo(index.facts, who) for who in rule.who]
        if any(hits) if setting else (hits and all(hits)):
            yield from (("sudo", ref) for ref in (("sudo", line), ("links", rule.file), ("packages", "sudo")))
            for path in names.absolute_paths(line) if setting else ():
                yield from (
                    ("sudo", (kind, path)) for kind in ("files", "outputs") if not places.is_shared_folder(path)
                )


def may_have_sudo(facts: Facts, who: str) -> bool:
    """A group may if all its members may."""
    members = [name for name, user in facts.now.users.items() if who.startswith("%") and who[1:] in user.groups]
    return matches(facts.expect.sudo, who) or (bool(members) and all(matches(facts.expect.sudo, it) for it in members))


def _jobs(index: Index) -> Seeds:
    facts, globs = index.facts, index.facts.expect.jobs

    def wanted(*texts: str) -> bool:
        spellings = {
            spelling for text in texts for word in (text, *text.split()) for spelling in (word, basename(word))
        }
        return any(matches(globs, it) or matches(globs, it.rpartition(".")[0]) for it in spellings if it)

    if not globs:
        return
    for key, change in facts.changes.jobs.items():
        job = change.either
        own_file = job.file.startswith("/etc/cron.")
        if index.litter.sign(job.file) or _is_trial_run(facts, key):
            continue
        if wanted(job.command, job.file if own_file else "") and (
            change.after or any(it.after and it.after.file == job.file for it in facts.changes.jobs.values())
        ):
            yield "jobs", ("jobs", key)
    for name, timer in facts.now.services.items():
        if name.endswith(".timer") and not facts.changes.files.keys().isdisjoint((*timer.files, *timer.links)):
            commands = [
                line for unit in timer.needs if unit in facts.now.services for line in facts.now.services[unit].commands
            ]
            if wanted(name, *commands) and not any(map(index.litter.sign, timer.files[:1])):
                yield "jobs", ("services", name)


def _is_trial_run(facts: Facts, key: str) -> bool:
    """It runs every few minutes what another new entry, or a new timer, runs on a real schedule."""
    job = facts.changes.jobs[key].after
    if not job or not _EVERY_FEW_MINUTES.fullmatch(job.schedule) or facts.asking.asks_for("minute"):
        return False
    jobs = (it for _, it in facts.changes.jobs.values() if it and not _EVERY_FEW_MINUTES.fullmatch(it.schedule))
    units = (unit for before, unit in facts.changes.services.values() if unit and unit.oneshot and not before)
    others = [*(it.command for it in jobs), *(command for unit in units for command in unit.commands)]
    return any(it.split()[:1] == job.command.split()[:1] for it in others)


def _trust(index: Index) -> Seeds:
    facts, expect = index.facts, index.facts.expect
    for key, (_, authority) in facts.changes.authorities.items():
        if authority:
            spellings = [authority.subject, *re.findall(r"CN=([^,]+)", authority.subject), *authority.files]
            spellings += map(basename, authority.files)
            if any(matches(expect.trust, it) or it in expect.paths for it in spellings) or expect.trust == ("*",):
                yield "trust", ("authorities", key)
    for url, (_, repository) in facts.changes.repositories.items():
        if repository and is_expected_source(index, url):
            yield "repositories", ("repositories", url)


def is_expected_source(index: Index, url: str) -> bool:
    globs = [glob if "*" in glob else glob.rstrip("/") + "/**" for glob in index.facts.expect.repositories]
    host = url.partition("://")[2].partition("/")[0]
    return any(matches(globs, spelling) for spelling in (url, url + "/", url.partition("://")[2], host))


def _removed(index: Index) -> Seeds:
    facts = index.facts
    if not facts.expect.removed:
        return
    for name in facts.changes.services:
        if name in facts.before.services and facts.may_go(*unit_names(name)):
            yield "removed", ("services", name)
            yield from (("removed", ("links", path)) for path in facts.before.services[name].files)
    for kind, table in facts.changes.tables():
        for key, change in table.items():
            if change.after is None and facts.may_go(key):
                yield "removed", ("links" if kind == "files" else kind, key)
    for key, (job, after) in facts.changes.jobs.items():
        if job and not after and facts.may_go(job.file, basename(job.file), *job.command.split()):
            yield "removed", ("jobs", key)


def _paths(index: Index) -> Seeds:
    facts, expect = index.facts, index.facts.expect
    for key, globs in (("secrets", expect.secrets), ("paths", expect.paths)):
        for path, (_, after) in facts.edits.items() if globs else ():
            if not matches(globs, path) or (path not in globs and index.litter.bars(path)):
                continue
            # Outside configuration, leave to change files is no leave to delete them.
            if after or places.is_configuration(path):
                yield key, ("files", path)
            if after and path.startswith("/etc/"):
                # A drop-in is of no use without the package that reads it.
                top = path.split("/")[2]
                yield from ((key, ("packages", name)) for name in facts.changes.packages if top.startswith(stem(name)))
    for key, (_, job) in facts.changes.jobs.items():
        is_allowed = job and job.file.startswith("/etc/cron.") and matches(expect.paths, job.file)
        if job and is_allowed and not (index.litter.sign(job.file) or _is_trial_run(facts, key)):
            yield "paths", ("jobs", key)
