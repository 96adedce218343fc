import pytest

from pytest_pxbench.cli import main


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--pxbench-agnet=x"], "Did you mean '--pxbench-agent'?"),
        (["--pxbnech-agent", "x"], "Did you mean '--pxbench-agent'?"),
        (["--pxbench-agent=nop", "--pxbench-epoch=2"], "Did you mean '--pxbench-epochs'?"),
        (["--pxbench-agent=nop", "-o", "pxbench_failunder=1"], "Did you mean 'pxbench_fail_under'?"),
        (["--benchmark-only"], "unrecognized arguments: --benchmark-only"),
    ],
)
def test_a_mistyped_option_or_ini_key_is_refused_with_the_right_one(project, arguments, advice):
    outcome = project.run(*arguments)
    assert (outcome.status, advice in outcome.output) == (4, True), outcome.output


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["reprot"], "Did you mean 'report'?"),
        (["report", "x", "--jsno"], "There is no option --jsno. Did you mean '--json'?"),
        (["run"], "Runs start with: pytest"),
    ],
)
def test_a_mistyped_command_is_refused_with_the_right_one(capsys, words, advice):
    assert main(words) == 4
    assert advice in capsys.readouterr().err
