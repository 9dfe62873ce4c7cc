from click.testing import CliRunner

from memock.cli import main

PRINT_MODULES = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"


def test_the_help_gives_each_commands_own_summary():
    listed = " ".join(CliRunner().invoke(main, ["--help"]).stdout.split())
    names = main.list_commands(None)
    assert names == ["check", "proxy", "run", "serve", "validate"]
    for name in names:
        assert f"{name} {main.get_command(None, name).help.splitlines()[0]}" in listed


def test_help_waits_for_no_library_that_it_does_not_need(run):
    for args, unwanted in [(["--help"], "flask"), (["check", "--help"], "schemathesis")]:
        loaded = run("memock", *args, prelude=PRINT_MODULES, is_fresh=True).stdout.split()
        assert ("memock.cli" in loaded, unwanted in loaded) == (True, False)


def test_a_mistyped_command_gets_a_suggestion(run):
    assert "Did you mean 'check'?" in run("memock", "chek").stderr
