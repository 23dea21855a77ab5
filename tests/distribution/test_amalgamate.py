"""The generator of etho.c, on small libraries whose files use the same names for different things."""

import sys

import pytest

from .conftest import ROOT

# In each, etho_a() gives 1 and etho_b() gives 2.
CLASHES = {
    "functions_and_tables": {
        "a.c": "static const int n[] = {1}; static int get_one(void) { return n[0]; }\n"
        "int etho_a(void) { return get_one(); }",
        "b.c": "static int get_one(int x) { return x; } static int (*const n)(int) = get_one;\n"
        "int etho_b(void) { return n(2); }",
    },
    "types_tags_and_enums": {
        "a.c": "enum { NONE, SOME }; typedef struct pair { int x; } pair;\nint etho_a(void) { return (pair){SOME}.x; }",
        "b.c": "typedef enum { SOME = 2, NONE } pair; struct pair { pair y; };\n"
        "int etho_b(void) { return (struct pair){SOME}.y; }",
    },
    "a_member_named_like_a_function": {
        "box.h": "typedef struct box { int before, size; } box;",
        "a.c": '#include <stddef.h>\n#include "box.h"\n'
        "static int size(void) { return offsetof(box, size) / sizeof(int); }\nint etho_a(void) { return size(); }",
        "b.c": '#include "box.h"\nstatic int size(box *b) { return b->size; }\n'
        "int etho_b(void) { return size(&(box){.size = 2}); }",
    },
    "macros": {
        "a.h": "#define LIMIT 1",
        "a.c": '#include "a.h"\n#define LOCAL LIMIT\nint etho_a(void) { return LOCAL; }',
        "b.c": "int etho_b(void) { enum { LIMIT = 1, LOCAL = 1 }; return LIMIT + LOCAL; }",
    },
    "headers_that_never_meet": {
        "a.h": "typedef int cell; static inline cell first_cell(void) { return 1; }",
        "b.h": "typedef struct { int v; } cell; static inline cell first_cell(void) { return (cell){2}; }",
        "a.c": '#include "a.h"\nint etho_a(void) { cell c = first_cell(); return c; }',
        "b.c": '#include "b.h"\nint etho_b(void) { cell c = first_cell(); return c.v; }',
    },
    "a_file_included_twice_that_pastes_names": {
        "body.inc": "typedef int type_I;\n#define MAKE(name, t) static type_##t get_##name(void) { return VALUE; }\n"
        "MAKE(it, I)\n#define CALL(name) get_##name()\nint ENTRY(void) { return CALL(it) & get_it(); }\n",
        "a.c": '#define ENTRY etho_a\n#define VALUE 1\n#include "body.inc"',
        "b.c": '#define ENTRY etho_b\n#define VALUE 2\n#include "body.inc"',
    },
    "system_names_and_strings": {
        "a.c": 'static int link(void) { return sizeof "link" == 5; }\nint etho_a(void) { return link(); }',
        "b.c": "#include <unistd.h>\nint etho_b(void) { return STDERR_FILENO; }",
    },
}


@pytest.mark.parametrize("files", CLASHES.values(), ids=CLASHES)
def test_clashes_are_resolved(project, files):
    tree = {f"src/{name}": text for name, text in files.items()} | {
        "include/etho/etho.h": "int etho_a(void); int etho_b(void);",
        "LICENSE": "",
        "host.c": '#include "etho.h"\nint main(void) { return !(etho_a() == 1 && etho_b() == 2); }',
    }
    for name, text in tree.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(text + "\n")
    project.run(sys.executable, "-m", "tools.amalgamate", ".", ".", PYTHONPATH=ROOT)
    project.run("cc", "-Wall", "-Werror", "host.c", "etho.c", "-o", "host")
    project.run("./host")
