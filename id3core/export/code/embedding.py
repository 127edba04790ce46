"""The source of some of this package's definitions, with all that they need and nothing else."""

import ast
import inspect
import symtable
from collections.abc import Iterable, Sequence
from functools import cache
from types import ModuleType
from typing import NamedTuple

Import = tuple[str, str]  # a module of the standard library, and the name that is taken from it or ""


class Definition(NamedTuple):
    """One top-level statement."""

    defines: set[str]
    uses: set[str]
    source: str  # with the comments above it
    is_block: bool  # a function or a class


def embedded(modules: Sequence[ModuleType], wanted: Iterable[str]) -> tuple[set[Import], str]:
    """The imports and the code that define the `wanted` names. A module must come after those that it imports."""
    definitions = [definition for module in modules for definition in _definitions(module)]
    needed = set(wanted)
    while more := {name for one in definitions if one.defines & needed for name in one.uses} - needed:
        needed |= more
    imports = {(at, name) for module in modules for at, name in _imports(module) if (name or at) in needed}
    return imports, _spaced([one for one in definitions if one.defines & needed])


def import_lines(imports: set[Import]) -> str:
    lines = [f"import {module}" for module, name in sorted(imports) if not name]
    for module in sorted({module for module, name in imports if name}):
        names = sorted(name for at, name in imports if at == module and name)
        lines.append(f"from {module} import {', '.join(names)}")
    return "\n".join(lines)


def _spaced(definitions: list[Definition]) -> str:
    text, after_block = "", False
    for one in definitions:
        text += ("\n\n" if text and (one.is_block or after_block) else "") + one.source + "\n"
        after_block = one.is_block
    return text


@cache
def _parsed(module: ModuleType) -> tuple[list[str], list[ast.stmt]]:
    source = inspect.getsource(module)
    return source.split("\n"), ast.parse(source).body


def _imports(module: ModuleType) -> set[Import]:
    found: set[Import] = set()
    for statement in _parsed(module)[1]:
        if isinstance(statement, ast.Import):
            found |= {(alias.name, "") for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom) and not str(statement.module).startswith("id3core"):
            found |= {(str(statement.module), alias.name) for alias in statement.names}
    return found


@cache
def _definitions(module: ModuleType) -> list[Definition]:
    lines, statements = _parsed(module)
    definitions, start = [], 0
    for statement in statements:
        source = "\n".join(lines[start : statement.end_lineno]).strip("\n")
        start = statement.end_lineno or start
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions.append(Definition({statement.name}, _globals_used(source), source, True))
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            names = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
            definitions.append(Definition(names, _globals_used(source), source, False))
    return definitions


def _globals_used(source: str) -> set[str]:
    used, scopes = set(), [symtable.symtable(source, "definition", "exec")]
    while scopes:
        scope = scopes.pop()
        used |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()}
        scopes += scope.get_children()
    return used
