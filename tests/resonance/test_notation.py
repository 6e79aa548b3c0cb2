import pytest

from vclass.core.errors import UsageError
from vclass.resonance.arguments.notation import parse_argument, resolve_argument
from vclass.resonance.arguments.planets import AXES_AU


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("m12", "2λ − λ_Mars − ϖ_Mars"),
        ("5J-2S-2", "5*lambda_J - 2*lambda_Saturn - 2*lambda - varpi"),
        ("4J-2S-1+0+0-1", "4J-2S-1"),
        ("z2", "2*(varpi - varpi_Saturn) + Omega - Omega_Saturn"),
        ("M + omega + Omega - lambda_Earth", "lambda - lambda_Earth"),
        ("Kozai", "omega"),
        ("4N-7+0+1+0+2", "4*lambda_N - 7*lambda + varpi + 2*Omega"),
        ("3[Kepler-36 c]-2", "3*lambda_[Kepler-36 c] - 2*lambda - varpi"),
    ],
)
def test_two_ways_to_write_one_argument(text, same):
    argument = parse_argument(text)
    assert argument == parse_argument(same)
    assert parse_argument(argument.name) == argument


@pytest.mark.parametrize(
    ("text", "a_au", "name"),
    [
        ("3:2", 3.97, "3J-2"),
        ("2:3", 3.97, "3J-2"),
        ("3:2", 39.4, "2N-3"),
        ("3:2N", 39.4, "2N-3"),
        ("3/2 Neptune", 39.4, "2N-3"),
        ("M1:2", 2.42, "1M-2"),
        ("1:1", 5.2, "1J-1"),
        ("1:-1", 5.14, "1J-1+0+2+0-2"),
    ],
)
def test_planet_and_direction_follow_from_the_semi_major_axis(text, a_au, name):
    assert resolve_argument(text, a_au, AXES_AU).name == name


def test_planets_may_have_any_name():
    axes_au = {"Kepler-36 b": 0.1, "Kepler-36 c": 0.2}
    assert resolve_argument("2:1c", 0.126, axes_au).name == "2[Kepler-36 c]-1"
    with pytest.raises(ValueError, match="needs d, but the planets are: Kepler-36 b, Kepler-36 c"):
        resolve_argument("2d-1", 0.126, axes_au)


@pytest.mark.parametrize(
    "text",
    ["__import__('os').getcwd()", "2*", "(lambda", "lambda lambda", "lambda-lambda", "(" * 500, "3:0", "3J-2J-1"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(UsageError, match="Cannot read the argument"):
        parse_argument(text)


def test_the_dalembert_rule_is_checked():
    assert "add up to 1" in parse_argument("2*lambda - lambda_Mars").dalembert_fault
    assert "odd" in parse_argument("2*lambda - lambda_Mars - Omega").dalembert_fault
    assert not any(parse_argument(text).dalembert_fault for text in ("m12", "z1", "4J-2S-1"))
