"""The dependence graph is enough to find what varies, and what runs under it."""

from pathlib import Path

from shader_tools import ROOT


def test_following_dependences_finds_the_labelled_samples(cli):
    rules = Path(__file__).with_name("samples_by_dependence.dl")
    ran = cli("test", rules, ROOT / "tests" / "examples" / "shaders", "-j", 1)
    assert ran.status == 0, ran.out + ran.err
