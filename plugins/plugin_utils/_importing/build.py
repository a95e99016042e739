"""A Dockerfile as steps of prepare.yml."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from shlex import quote

from .._model.errors import InputError
from . import dockerfile, images
from .copying import STAGE, Copier
from .dockerfile import Instruction
from .draft import Draft
from .shell import DOWNLOADS, USE_PROXY, Context
from .source import Source, archive

MAX_INSTRUCTIONS = 500

_INHERITED = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
_ONLY_DESCRIBE = ("LABEL", "MAINTAINER", "EXPOSE", "VOLUME", "STOPSIGNAL", "HEALTHCHECK", "ONBUILD")
_HARMLESS_FLAGS = re.compile(r"(link|network|chown|chmod)=.*|mount=(.*,)?type=cache(,.*)?")


class Build:
    """Adds the node and its steps to the draft, and keeps what the image would tell a container."""

    def __init__(
        self, source: Source, draft: Draft, node: str, file: Path, folder: Path, arguments: Mapping[str, str]
    ) -> None:
        self.context = Context()
        self.entrypoint: list[str] = []
        self.command: list[str] = []
        self._draft, self._node, self._given = draft, node, arguments
        self._name = str(file.relative_to(source.folder))
        self._copier = Copier(source, folder)
        self._shell = ["/bin/sh", "-c"]
        self._global: dict[str, str] = {}
        self._arguments: dict[str, str] = {}
        self._steps: list[tuple[str, str]] = []
        self._line = 0
        try:
            image, instructions = self._last_stage(list(dockerfile.parse(source.text(file))))
            images.add_node(draft, node, "docker", image)
            for instruction in instructions:
                self._line = instruction.line
                self._follow(instruction)
        except ValueError as error:
            raise InputError(f"{file}{f', line {self._line}' if self._line else ''}: {error}.") from error
        draft.note_all(f"Left out of {self._name}", (it.verb for it in instructions if it.verb in _ONLY_DESCRIBE))
        fetching = (f"line {it.line}" for it in instructions if it.verb == "RUN" and DOWNLOADS.search(_script(it)))
        draft.note_all(f"{self._name} downloads, which fails unless aftermath_egress allows it", fetching)
        self._add_steps()

    @property
    def _variables(self) -> dict[str, str]:
        return {**_INHERITED, **self._arguments, **self.context.env}

    def _last_stage(self, instructions: list[Instruction]) -> tuple[str, list[Instruction]]:
        """Its base image, and its instructions after those of the stages that it is built on."""
        if len(instructions) > MAX_INSTRUCTIONS:
            raise ValueError(f"it has more than the limit of {MAX_INSTRUCTIONS} instructions")
        stages: dict[str, tuple[str, list[Instruction]]] = {}
        stage: tuple[str, list[Instruction]] | None = None
        for instruction in instructions:
            self._line = instruction.line
            if instruction.verb == "FROM":
                base, *alias = dockerfile.words(instruction.rest, self._global) or [""]
                image, inherited = stages.get(base.lower(), (base, []))
                stage = stages[alias[-1].lower() if alias else ""] = (image, [*inherited, instruction])
            elif stage:
                stage[1].append(instruction)
            elif instruction.verb == "ARG":
                self._global |= self._declared(instruction, self._global)
        if not stage or not stage[0]:
            raise ValueError("no FROM names an image")
        kept = {it.line for it in stage[1]}
        others = (f"line {it.line}" for it in instructions if it.verb == "FROM" and it.line not in kept)
        self._draft.note_all(f"Stages of {self._name} that are not built", others)
        return stage

    def _follow(self, instruction: Instruction) -> None:
        verb, context = instruction.verb, self.context
        for flag, value in instruction.flags if verb in ("RUN", "COPY", "ADD") else ():
            if not _HARMLESS_FLAGS.fullmatch(f"{flag}={value}"):
                self._lacks(f"{verb} --{flag}={value}")
                return
        if verb == "FROM":
            self._arguments = {}
        elif verb == "ARG":
            self._arguments |= self._declared(instruction, self._variables)
        elif verb == "ENV":
            self.context = context.changed(self._assigned(instruction.rest))
        elif verb == "USER":
            self.context = replace(context, user=self._word(instruction.rest))
        elif verb == "WORKDIR":
            self._enter(posixpath.normpath(posixpath.join(context.workdir, self._word(instruction.rest))))
        elif verb == "SHELL":
            self._shell = instruction.listed or self._shell
        elif verb == "CMD":
            self.command = self._program(instruction)
        elif verb == "ENTRYPOINT":
            self.entrypoint = self._program(instruction)
        elif verb == "RUN":
            running = replace(context, env={**self._arguments, **context.env})
            self._step(verb, USE_PROXY + running.script(self._program(instruction)))
        elif verb in ("COPY", "ADD"):
            self._copy(instruction)
        elif verb not in _ONLY_DESCRIBE:
            raise ValueError(f"{verb[:40]} is not an instruction")

    def _declared(self, instruction: Instruction, variables: Mapping[str, str]) -> dict[str, str]:
        declared = {}
        for word in dockerfile.words(instruction.rest, variables):
            name, has_default, default = word.partition("=")
            value = self._given.get(name, default if has_default else self._global.get(name))
            if value is None:
                self._draft.notes.append(f"The argument {name} of {self._name} has no value.")
            else:
                declared[name] = value
        return declared

    def _assigned(self, text: str) -> dict[str, str]:
        name, value, *_ = [*text.split(None, 1), "", ""]
        if "=" not in name and value:
            return {name: self._word(value)}
        pairs = [word.partition("=") for word in dockerfile.words(text, self._variables)]
        if not all(name and sign for name, sign, _ in pairs):
            raise ValueError("ENV takes NAME=VALUE")
        return {name: value for name, _, value in pairs}

    def _word(self, text: str) -> str:
        return "".join(dockerfile.words(text, self._variables, split=False))

    def _program(self, instruction: Instruction) -> list[str]:
        if instruction.listed is not None:
            return instruction.listed
        script = _script(instruction)
        interpreter = script[2:].partition("\n")[0].split() if script.startswith("#!") else None
        if interpreter:
            return ["/bin/sh", "-c", 'text=$1; shift; printf %s "$text" | "$@" /dev/stdin', "sh", script, *interpreter]
        return [*self._shell, script]

    def _enter(self, folder: str) -> None:
        self.context = replace(self.context, workdir=folder)
        owning = "" if self.context.is_root else f"; chown -- {quote(self.context.user)} {quote(folder)}"
        self._step("WORKDIR", f"[ -d {quote(folder)} ] || {{ mkdir -p {quote(folder)}{owning}; }}")

    def _copy(self, instruction: Instruction) -> None:
        listed = [dockerfile.expand(word, self._variables) for word in instruction.listed or ()]
        *names, target = listed or dockerfile.words(instruction.rest, self._variables) or [""]
        if not names:
            raise ValueError(f"{instruction.verb} takes a source and a destination")
        if remote := [name for name in names if re.match(r"\w+://|git@", name)]:
            self._lacks(f"{instruction.verb} {remote[0]}")
            return
        script = self._copier.script(
            [name for name in names if not name.startswith("<<")],
            {
                it.name: it.text if it.is_literal else dockerfile.expand(it.text, self._variables)
                for it in instruction.documents
            },
            posixpath.join(self.context.workdir, target),
            {flag: self._word(value) for flag, value in instruction.flags},
            unpack=instruction.verb == "ADD",
        )
        self._step(instruction.verb, script)

    def _lacks(self, what: str) -> None:
        self._draft.missing.append(f"{self._name}, line {self._line}: {what} is left out. Do the same in prepare.yml.")

    def _step(self, verb: str, script: str) -> None:
        self._steps.append((f"Follow the Dockerfile's {verb} in line {self._line}", script))

    def _add_steps(self) -> None:
        draft, node = self._draft, self._node
        if self._copier.members:
            draft.files[f"files/{node}.tar.gz"] = archive(self._copier.members)
            copy = {"src": f"{node}.tar.gz", "dest": f"{STAGE}/", "mode": "0600"}
            draft.add_task(node, "Bring the files that the Dockerfile copies", {"ansible.builtin.copy": copy})
            self._steps.insert(0, ("Unpack them", f"cd {STAGE}\ntar -xmpzf {node}.tar.gz"))
            self._steps.append(("Remove what was brought", f"rm -rf {STAGE}"))
        for name, script in self._steps:
            draft.add_script(node, name, script)


def _script(instruction: Instruction) -> str:
    documents = instruction.documents
    if len(documents) == 1 and re.fullmatch(r"<<\S+", instruction.rest):
        return documents[0].text
    return instruction.rest + "".join(f"\n{it.text}{it.name}" for it in documents)
