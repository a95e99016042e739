"""From tree-sitter's tree to ours."""

from __future__ import annotations

import re
from functools import lru_cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from .. import limits
from .quoting import document_word
from .rewriting import HERE_DOCUMENT, HERE_STRING, rewrite
from .tree import Block, Case, Function, Literal, Loop, Pipeline, Redirect, Simple, Statement, Unparsed, Word
from .words import Words

_BASH = Language(tree_sitter_bash.language())
_CACHED_CHARACTERS = 8192
# The grammar is shown letters in place of these, and the text of each node is then taken from the real script.
_UNUSUAL = re.compile(r"[^\t\n\r -~]|(?<=\n)\\(?=\w)")
_MISTAKEN_FOR_SYNTAX = re.compile(r"(?<![^\s;&|(])(?:\[|\]|=[=~])(?![^\s;&|)])|(?<=\w)\$(?=[\s;])")
_LEAVES_LOOP = re.compile(r"\b(?:break|exit|return)\b")
_COMMANDS = frozenset(("command", "declaration_command", "unset_command", "variable_assignments"))
_GROUPS = frozenset(
    ("program", "compound_statement", "do_group", "if_statement", "elif_clause", "else_clause", "negated_command")
)


def parse(script: str) -> Statement:
    return _parse_cached(str(script)) if len(script) <= _CACHED_CHARACTERS else _Converter(script, 0).script()


@lru_cache(maxsize=256)
def _parse_cached(script: str) -> Statement:
    return _Converter(script, 0).script()


class _Converter(Words):
    def __init__(self, script: str, depth: int) -> None:
        source, self.documents = rewrite(script)
        operators = sum(map(source.count, "|()<>{"))
        if len(source) > limits.SCRIPT_CHARACTERS or operators > limits.OPERATORS or depth > limits.NESTING:
            raise limits.LimitError("a script that is too long or too deep")
        super().__init__(source + "\n")
        self.depth = depth

    def script(self) -> Statement:
        shown = _UNUSUAL.sub("x", self.source)  # in ASCII, offsets count characters
        root = Parser(_BASH).parse(shown.encode()).root_node
        if root.has_error and (plainer := _MISTAKEN_FOR_SYNTAX.sub(lambda match: "x" * len(match[0]), shown)) != shown:
            retried = Parser(_BASH).parse(plainer.encode()).root_node
            root = root if retried.has_error else retried
        block = self.block(root.children)
        if root.has_error:
            block.body.append(Unparsed(self.text(next((node for node in root.children if node.has_error), root))))
        return block

    def nested(self, script: str) -> Statement:
        return _Converter(script, self.depth + 1).script()

    def block(self, nodes: list[Node]) -> Block:
        body: list[Statement] = []
        for node in nodes:
            if node.type == "&" and body:
                body[-1] = Block([body[-1]], subshell=True, background=True)
            elif node.is_named and node.type != "comment":
                body.append(self.statement(node))
        return Block(body)

    def statement(self, node: Node, redirects: tuple[Node, ...] = ()) -> Statement:
        kind = node.type
        if kind in _COMMANDS:
            return self._simple([*node.children, *redirects])
        if kind in ("variable_assignment", "file_redirect"):
            return self._simple([node, *redirects])
        if kind == "redirected_statement":
            body = node.child_by_field_name("body")
            redirects = (*(child for child in node.named_children if child != body), *redirects)
            return self.statement(body, redirects) if body else self._simple(list(redirects))
        if kind in ("list", "pipeline", "negated_command"):
            # The grammar gives the redirections of the last command to the whole.
            *others, last = _flattened(node)
            parts = [*map(self.statement, others), self.statement(last, redirects)]
            return Pipeline(parts) if kind == "pipeline" else Block(parts)
        compound = self._compound(node)
        return Block([compound], [r for child in redirects for r in self._redirect(child)]) if redirects else compound

    def _compound(self, node: Node) -> Statement:
        kind, field = node.type, node.child_by_field_name
        if kind == "subshell":
            return Block(self.block(node.children).body, subshell=True)
        if kind == "while_statement":
            return Loop(self.block(node.children), waits=not re.search(r"\bread\b", self.text(node)[:40]))
        if kind.endswith("for_statement") and (body := field("body")):
            name = field("variable")
            values = [self.word(value) for value in node.children_by_field_name("value")]
            waits = bool(_LEAVES_LOOP.search(self.text(body)))
            return Loop(self.statement(body), waits, self.text(name) if name else "", values)
        if kind == "case_statement" and (subject := field("value")):
            return Case(self.word(subject), [self._branch(item) for item in node.children if item.type == "case_item"])
        if kind == "function_definition" and (name := field("name")) and (body := field("body")):
            return Function(self.text(name), self.statement(body, tuple(node.children_by_field_name("redirect"))))
        if kind == "test_command" or self.source.startswith("((", node.start_byte):
            return Block([self.substitutions(node), Simple([[Literal("test", True)]])])
        return self.block(node.children) if kind in _GROUPS or kind == "ERROR" else self.substitutions(node)

    def _branch(self, item: Node) -> tuple[list[Word], Statement]:
        patterns = item.children_by_field_name("value")
        start = patterns[-1].end_byte if patterns else 0
        return [*map(self.word, patterns)], self.block([node for node in item.children if node.start_byte >= start])

    def _simple(self, nodes: list[Node]) -> Statement:
        commands = [Simple()]
        subshells: list[Statement] = []
        end = nodes[0].start_byte
        for node in _with_stray_arguments(nodes):
            gap, end = self.source[end : node.start_byte], node.end_byte
            if "\n" in gap:  # after some pipelines, the grammar misses the end of the line
                commands.append(Simple())
            command = commands[-1]
            if gap.strip() == "-":  # before a numbered redirection, the grammar drops it
                command.words.append([Literal("-", True)])
            if node.type == "file_redirect":
                command.redirects += self._redirect(node)
                end = min((child.end_byte for child in node.children_by_field_name("destination")), default=end)
            elif node.type == "subshell":  # as in `time (...)`
                subshells.append(self.statement(node))
            elif node.type == "variable_assignment" and (not command.words or nodes[0].type != "command_name"):
                command.assignments.append(self._assignment(node))
            elif command.words and not gap:
                command.words[-1] += self.word(node)
            elif node.type != "comment" and end > node.start_byte:
                command.words.append(self.word(node))
        return commands[0] if len(commands) == 1 and not subshells else Block([*commands, *subshells])

    def _assignment(self, node: Node) -> tuple[str, list[Word]]:
        name, value = self.text(node).partition("=")[0], node.child_by_field_name("value")
        values = [] if value is None else value.named_children if value.type == "array" else [value]
        return name, [self.word(value) for value in values if value.type != "comment"]

    def _redirect(self, node: Node) -> list[Redirect]:
        descriptor, target = node.child_by_field_name("descriptor"), node.child_by_field_name("destination")
        if target is None:
            return []
        number = self.text(descriptor) if descriptor else ""
        operator = next((child.type for child in node.children if not child.is_named), "")
        if number == HERE_DOCUMENT:
            document = self.documents[int(self.text(target)[1:])]
            body = document.body
            return [Redirect("<<", document_word(body, self.nested) if document.expands else [Literal(body, True)])]
        word = self.word(target)
        if number == HERE_STRING:
            return [Redirect("<<", [*word, Literal("\n", True)])]
        if operator.endswith("&") and re.fullmatch(r"\d+-?|-", self.text(target)):
            return []
        if operator.startswith("<"):
            return [Redirect("<", word)]
        return [Redirect("2>" if number not in ("", "1") else ">>" if ">>" in operator else ">", word)]


def _flattened(node: Node) -> list[Node]:
    """The members of a list or pipeline, which the grammar nests."""
    members, waiting = [], [node]
    while waiting:
        member = waiting.pop()
        if member.type == node.type:
            waiting += member.named_children[::-1]
        elif member.type != "comment":
            members.append(member)
    return members


def _with_stray_arguments(nodes: list[Node]) -> list[Node]:
    """In `a > file b`, the grammar takes `b` for a second file."""
    result = []
    for node in nodes:
        result.append(node)
        if node.type == "file_redirect":
            result += node.children_by_field_name("destination")[1:]
    return result
