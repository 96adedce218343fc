from pytest_pxbench.judging.panel import plan_judges


def test_judges_with_long_names_that_begin_alike_file_separate_cases():
    profile = "bedrock/converse/arn:aws:bedrock:us-east-1:000000000000:application-inference-profile/"
    assert len({judge.label for judge in plan_judges([profile + "a", profile + "b"])}) == 2
