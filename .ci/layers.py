"""Checks that each folder of lib/ uses only those below it in HACKING's layout.

A folder may also use the files of the folders around it, and then uses whatever those do.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

LIB = Path("lib")
FOLDERS = re.compile(r"((?:  ){1,3})(\w+/(?:, \w+/)*)(?:  |$)")
INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')


def read_layout():
    """The folders, from the top down. Indentation says which holds which."""
    section = Path("HACKING").read_text().partition("\nLayout\n-")[2].split("\n---")[0]
    layout, parents = [], [LIB]
    for match in filter(None, map(FOLDERS.match, section.splitlines())):
        del parents[len(match[1]) // 2 :]
        layout += [parents[-1] / name for name in match[2].split(", ")]
        parents.append(layout[-1])
    return layout


def read_includes(sources):
    """For each module, which is a source and its header: the place and file of each include."""
    includes = defaultdict(list)
    for source in sources:
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if match := INCLUDE.match(line):
                found = [(base / match[1]).resolve() for base in (source.parent, LIB)]
                for header in filter(Path.is_file, found):
                    header = header.relative_to(Path.cwd())
                    includes[source.with_suffix("")].append((f"{source}:{number}", header))
    return includes


def find_violations(folder, allowed, includes):
    modules = [module for module in includes if module.parent == folder]
    for module in modules:
        for place, header in includes.get(module, []):
            if header.parent in folder.parents:
                if header.with_suffix("") not in modules:
                    modules.append(header.with_suffix(""))
            elif header.parent not in allowed:
                yield f"{place}: {folder}/ comes to use {header}, which is not below it in HACKING"


def find_faults():
    layout = read_layout()
    sources = sorted(path for path in LIB.rglob("*") if path.suffix in (".c", ".cc", ".h"))
    folders = {source.parent for source in sources}
    includes = read_includes(sources)
    for folder in sorted(folders - set(layout)):
        yield f"HACKING: the layout lacks {folder}/"
    for place, folder in enumerate(layout):
        if not any(source.is_relative_to(folder) for source in sources):
            yield f"HACKING: the layout has {folder}/, which has no sources"
        yield from find_violations(folder, layout[place:], includes)


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or 0)
