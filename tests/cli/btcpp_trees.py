"""Builds XML for the tests of BehaviorTree.CPP trees."""


def document(body, more="", version='BTCPP_format="4"'):
    main = f'<BehaviorTree ID="Main">\n{body}\n</BehaviorTree>'
    return f'<root {version} main_tree_to_execute="Main">\n{main}\n{more}</root>'


def tree(name, body):
    return f'<BehaviorTree ID="{name}">{body}</BehaviorTree>'


def script(code):
    return f'<Script code="{code}"/>'


def holds(code):
    return f'<ScriptCondition code="{code}"/>'


def sequence(*children):
    return f"<Sequence>{''.join(children)}</Sequence>"


def trace(etho, xml, ticks=1, *options, **leaves):
    scripts = [f"--leaf={name}={letters}" for name, letters in leaves.items()]
    result = etho("mock", etho.write("t.xml", xml), f"--ticks={ticks}", *scripts, *options)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def succeeds(etho, xml, *options):
    return trace(etho, xml, 1, *options)[0].endswith("=> SUCCESS")
