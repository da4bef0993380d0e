import pytest

from jolt_assets import InputError
from jolt_assets._base.lengths import parse_length


@pytest.mark.parametrize(("value", "metres"), [("2%", 0.1), (" 2.5 % ", 0.125), ("0.05", 0.05), (0.05, 0.05), (2, 2)])
def test_a_percentage_is_of_the_diagonal_and_a_number_is_metres(value, metres):
    assert parse_length(value, "--tolerance").metres(5) == pytest.approx(metres)


@pytest.mark.parametrize("value", ["", "%", "2cm", "0,5", "2%%", "nan", "inf", "0", "0%", "-1", "101%", True, None])
def test_anything_else_is_refused_by_the_name_of_its_flag(value):
    with pytest.raises(InputError, match="--opening must be") as raised:
        parse_length(value, "--opening")
    assert raised.value.code == "bad-option"
