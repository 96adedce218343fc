from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.errors import Refusal
from pytest_pxbench.leaderboard.outside_figures import _date, _value, read_figures

HEADER = "agent,model,metric,value,source,url,date\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "f.csv").write_bytes(text.encode(encoding))
    return read_figures(tmp_path / "f.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        HEADER + ",modèle,swe_bench,93.9,third_party,,2026-03-25",
        "Scores;;\r\n;;\r\nAgent;Model;Metric;Value;Source;URL;Date\r\n;;;;;;\r\n"
        ";modèle;SWE-bench;93,9 %;Third party;;25.03.2026\r\n",
        'Date,Value,Metric,Model,Agent,Source,Url\r"March 25, 2026","93,9",SWE-Bench Verified,modèle,,THIRD-PARTY\r',
        HEADER.replace(",", "\t") + "\tmodèle\tswe bench\t93.9%\tthird_party\t\t3/25/26 0:00",
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, text, encoding):
    (figure,) = read(tmp_path, text, encoding)
    assert list(figure.model_dump().values())[:-1] == [
        "",
        "modèle",
        "swe_bench",
        93.9,
        "third_party",
        "",
        date(2026, 3, 25),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a,m,swe_bench,101,official,,", "out of range"),
        ("a,m,swe_bench,0.939,official,,", "ambiguous. Write 93.9%"),
        ("a,m,swe_bench,nan,official,,", "no number"),
        ("a,m,swe_bench,93,9,official,,2026-01-01", "more cells"),
        ("a,m,swe_bench,9,oficial,,", "Did you mean 'official'"),
        ("a,m,swe_bnch,9,official,,", "Did you mean 'swe_bench'"),
        ("a,m,swe_bench,9,official,,03/04/2026", "date '03/04/2026' is ambiguous"),
        ("A,M,architecture,87,official,,", "86 on line 2, and 87 on line 3"),
        ('a,"m', "Check the quotes"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(Refusal, match=f"line 3: .*{message}"):
        read(tmp_path, f"{HEADER}a,m,architecture,86,official,,\n{line}\n")


@given(st.integers(11, 1000), st.sampled_from(".,"), st.sampled_from(["", "%", " %"]))
def test_values_come_back(tenths, mark, sign):
    assert _value(f"{tenths // 10}{mark}{tenths % 10}{sign}") == tenths / 10


@given(
    st.dates(date(2000, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"]),
)
def test_dates_come_back(day, form):
    assert _date(day.strftime(form)) == day
