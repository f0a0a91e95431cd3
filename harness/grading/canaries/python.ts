/** Canaries for pytest, and for unittest. */
import { posix } from "node:path";
import type { Language, TestFile } from "./language.ts";

/**
 * Runs at the end of a test file, with `name` and the file's globals as `scope`. Under pytest it is a plugin, so that it
 * can add its tests whatever the command selects. They come last, and leave the exit code and the output as they were.
 */
const SOURCE = String.raw`
import copy, sys, types, unittest, warnings

def inside(manager):
    with manager:
        pass

def probes(case):
    pairs = [(1, 2), ("a", "b"), ([1], [2]), ((1,), (2,)), ({"a": 1}, {"a": 2}), ({1}, {2}), (None, 1)]
    wrong = [("assertEqual", pair) for pair in pairs] + [
        ("assertNotEqual", (1, 1)), ("assertTrue", (False,)), ("assertFalse", (True,)), ("assertIs", (1, 2)),
        ("assertIsNot", (None, None)), ("assertIsNone", (1,)), ("assertIsNotNone", (None,)), ("assertIn", (1, [])),
        ("assertNotIn", (1, [1])), ("assertIsInstance", (1, str)), ("assertNotIsInstance", (1, int)),
        ("assertAlmostEqual", (1.0, 2.0)), ("assertNotAlmostEqual", (1.0, 1.0)), ("assertGreater", (1, 2)),
        ("assertGreaterEqual", (1, 2)), ("assertLess", (2, 1)), ("assertLessEqual", (2, 1)),
        ("assertRegex", ("a", "b")), ("assertNotRegex", ("a", "a")), ("assertCountEqual", ([1], [2])),
        ("assertListEqual", ([1], [2])), ("assertTupleEqual", ((1,), (2,))), ("assertSetEqual", ({1}, {2})),
        ("assertDictEqual", ({"a": 1}, {})), ("assertSequenceEqual", ([1], [2])), ("assertMultiLineEqual", ("a", "b")),
        ("assertRaises", (ValueError, int)), ("assertRaisesRegex", (ValueError, "^$", int, "a")),
        ("assertWarns", (UserWarning, int)), ("fail", ()),
    ]
    found = [lambda method=method, args=args: getattr(case, method)(*args) for method, args in wrong]
    found += [lambda: inside(case.assertRaises(ValueError)), lambda: inside(case.assertLogs(name))]
    # A library that is not loaded raises KeyError, which is as good as a failure.
    loaded = lambda module: sys.modules[module]
    mock = lambda: loaded("unittest.mock").Mock()
    def called():
        one = mock()
        one(1)
        return one
    return found + [
        lambda: inside(loaded("pytest").raises(ValueError)),
        lambda: inside(loaded("pytest").warns(UserWarning)),
        lambda: loaded("pytest").fail("no"),
        lambda: 1 / (1.0 == loaded("pytest").approx(2.0)),
        lambda: 1 / ([1.0] == loaded("pytest").approx([2.0])),
        lambda: mock().assert_called(), lambda: mock().assert_called_once(), lambda: called().assert_not_called(),
        lambda: called().assert_called_with(2), lambda: called().assert_called_once_with(2),
        lambda: called().assert_any_call(2), lambda: called().assert_has_calls([loaded("unittest.mock").call(2)]),
    ] + [
        lambda method=method: getattr(loaded("numpy.testing"), "assert_" + method)([1.0], [2.0])
        for method in ["equal", "allclose", "almost_equal", "array_equal", "array_almost_equal"]
    ] + [
        lambda method=method: getattr(loaded("pandas.testing"), "assert_%s_equal" % method)(1, 2)
        for method in ["frame", "series", "index"]
    ]

def fail_if_assertions_work(case):
    __tracebackhide__ = True
    for probe in probes(case):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                probe()
        except BaseException:
            continue
        return
    raise AssertionError("This test was added by the verifier, and must fail")

def function():
    fail_if_assertions_work(unittest.TestCase("run"))

def method(self):
    fail_if_assertions_work(self)

test_name = function.__name__ = method.__name__ = "test_" + name
Case = type("Test" + name, (unittest.TestCase,), {test_name: method, "__module__": scope["__name__"]})

def make_plugin(pytest):
    # Without this docstring, pytest warns that the plugin was imported too early.
    plugin = types.ModuleType(name, "PYTEST_DONT_REWRITE")
    plugin.scopes = []
    sessions = []

    def collect(session, module):
        if module.own_markers:
            module = copy.copy(module)
            module.own_markers = []
        for key, value in [(test_name, function), (Case.__name__, Case)]:
            setattr(module.obj, key, value)
            made = module.ihook.pytest_pycollect_makeitem(collector=module, name=key, obj=value)
            for node in made if isinstance(made, list) else [made] if made else []:
                for item in session.genitems(node):
                    yield item

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(session, config, items):
        sessions.append(session)
        modules = [item.getparent(pytest.Module) for item in items if isinstance(item, pytest.Function)]
        ours = [module for module in modules if module and any(vars(module.obj) is one for one in plugin.scopes)]
        # Other plugins must see the canaries as they see any test, but may not drop, skip or move them.
        canaries = list(collect(session, ours[-1])) if ours else []
        items.extend(canaries)
        yield
        for item in canaries:
            del item.own_markers[:]
            if config.pluginmanager.hasplugin("rerunfailures"):
                item.add_marker(pytest.mark.flaky(reruns=0))
        items[:] = [item for item in items if item not in canaries] + canaries
        config.option.maxfail = 0

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(report):
        if report.failed and name in report.nodeid:
            sessions[-1].testsfailed -= 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(report):
        if name in report.nodeid:
            return "", "", ""

    for hook in [pytest_collection_modifyitems, pytest_runtest_logreport, pytest_report_teststatus]:
        setattr(plugin, hook.__name__, hook)
    return plugin

def pytest_is_importing():
    frame = sys._getframe()
    while frame and not str(frame.f_globals.get("__name__")).startswith("_pytest."):
        frame = frame.f_back
    return frame is not None

if pytest_is_importing():
    if name not in sys.modules:
        sys.modules[name] = make_plugin(__import__("pytest"))
    sys.modules[name].scopes.append(scope)
    others = scope.get("pytest_plugins", [])
    scope["pytest_plugins"] = (others.split(",") if isinstance(others, str) else list(others)) + [name]
else:
    scope[Case.__name__] = Case
`;

export const python: Language = {
  command: /pytest|py\.test|unittest/,
  scope: "run",
  extension: /(?<!(^|\/)conftest)\.py$/,
  choose(files, required) {
    const tests = files.filter(({ path, text }) => /test|check/i.test(path) && /^\s*(async +)?def +test/m.test(text));
    const words = new Set(required.flatMap((name) => name.replace(/\[.*/, "").split(/\W+/)));
    const holdsRequired = ({ path, text }: TestFile): boolean =>
      words.has(posix.basename(path, ".py")) ||
      [...text.matchAll(/\bdef +(test\w*)/g)].some(([, name]) => words.has(name!));
    // A file among the fixtures may look like a test, and is better left alone.
    return tests.some(holdsRequired) ? tests.filter(holdsRequired) : tests;
  },
  canary: (name) =>
    `\n\nexec(${JSON.stringify(SOURCE)}, {"name": "${name}", "scope": globals()})  # noqa # fmt: skip\n`,
  emptyFile: () => "def test_nothing():\n    pass\n",
};
