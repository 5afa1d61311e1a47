"""The same six cases, as real programs and people save them."""

import numpy as np
import pytest

from latent_core.io import read_table

NAN = np.nan
CASES = [(3, 12.5, -0.25), (5, 14.25, 1.5), (2, 9.75, 0.5), (4, 11.5, -1.75), (1, 16.25, 2.25),
         (4, 10.5, 0.75)]  # fmt: skip
ABC = ("a", "b", "c")


def lines(pattern, comma=False):
    """A line for each case. `i` counts from 0, `n` from 1, and `who` is a name."""
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    text = "".join(
        pattern.format(a=a, b=b, c=c, i=i, n=i + 1, who=names[i]) + "\n"
        for i, (a, b, c) in enumerate(CASES)
    )
    return text.replace(".", ",") if comma else text


def qualtrics(**columns):
    ids = (f'"{{""ImportId"":""{name}""}}"' for name in columns)
    return "".join(",".join(row) + "\n" for row in (columns, columns.values(), ids))


EXPORTS = {
    "Qualtrics": qualtrics(
        StartDate="Start Date", Status="Response Type", IPAddress="IP Address", Progress="Progress",
        **{"Duration (in seconds)": "Duration (in seconds)"}, Finished="Finished",
        ResponseId="Response ID", RecipientEmail="Recipient Email",
        LocationLatitude="Location Latitude", LocationLongitude="Location Longitude",
        UserLanguage="User Language", a='"How calm, today?"', b="How long?", c="How warm?",
    ) + lines("2024-03-0{n} 10:00:00,0,192.0.2.{n},100,2{a}{i},1,R_{who},,5{b},{c},EN,{a},{b},{c}"),
    "Qualtrics, ids only": qualtrics(a="Calm?", b="Long?", c="Warm?") + lines("{a},{b},{c}"),
    "Google Forms": '"Timestamp","Username","a","b","c","Anything else?"\n'
    + lines('"2024/03/0{n} 9:1{i}:07 AM GMT+1","{who}@example.org","{a}","{b}","{c}",""'),
    "Google Sheets": "Timestamp,a,b,c\n" + lines("3/{n}/2024 9:1{i}:07,{a},{b},{c}"),
    "Microsoft Forms": "Id;Start time;Completion time;Email;Name;a;b;c\n"
    + lines("{n};3/{n}/24 9:10:07;3/{n}/24 9:12:07;anonymous;;{a};{b};{c}", comma=True),
    "SurveyMonkey": "Respondent ID,Collector ID,Start Date,Rate these,,\n,,,a,b,c\n"
    + lines("11840{a}{i},4301,03/0{n}/2024 10:00:00 AM,{a},{b},{c}"),
    "REDCap": "record_id,redcap_event_name,a,b,c\n" + lines("10{a}{i},week_1_arm_1,{a},{b},{c}"),
    "SPSS": "\ufeffid;a;b;c;note\n" + lines("{n};{a};{b};{c}; ", comma=True).replace("-0,", "-,"),
    "jamovi": '"ID","a","b","c"\r\n' + lines('"{n}","{a}",{b},{c}\r'),
    "Stata": "name\ta\tb\tc\n" + lines('"{who}"\t{a}\t{b}\t{c}').replace("-0.", "-."),
    "SAS": "Obs    a      b        c\n\n" + lines(" {n}     {a}    {b:5.2f}    {c:5.2f}"),
    "Excel with sep=": "sep=;\r\na;b;c\r\n" + lines("{a};{b};{c}\r", comma=True),
    "Excel with sep=, and a mark": '\ufeff"sep=,"\r\na,b,c\r\n' + lines("{a},{b},{c}\r"),
    "Excel's used range": "a,b,c,,,\n" + lines("{a},{b},{c},,,") + ",,,,,\n" * 30,
    "Excel's text guard": "a,b,c\n" + lines('="{a}",="{b}",="{c}"'),
    "Excel pivot table": "Row Labels,a,b,c\n" + lines("{who},{a},{b},{c}")
    + "(blank),,,\nGrand Total,19,74.75,3\n",
    "R write.table": '"a" "b" "c" "who"\n' + lines('"{n}" {a} {b} {c} "{who} Lee"'),
    "R write.csv2": '"";"a";"b";"c"\n' + lines('"{n}";{a};{b};{c}', comma=True),
    "R console": "    a     b     c\n" + lines("{who:3} {a} {b:5.2f} {c:5.2f}"),
    "R tibble": "# A tibble: 6 × 3\n      a     b     c\n  <int> <dbl> <dbl>\n"
    + lines("{n}     {a} {b:5} {c:5}"),
    "pandas, saved twice": ",Unnamed: 0,a,b,c\n" + lines("{i},{i},{a},{b},{c}"),
    "pandas, printed": "   a      b     c\n" + lines("{i}  {a}  {b:5.2f} {c:5.2f}")
    + "\n[6 rows x 3 columns]\n",
    "numpy": "# a,b,c\n" + lines("{a:.18e},{b:.18e},{c:.18e}"),
    "Fortran": "  a  b  c\n" + lines("  {a:.4E}  {b:.4E} {c: .4E}").replace("E", "D"),
    "spectrometer": "Data from run7.txt Node\n\nDate: Fri Mar 01 10:00:00 CET 2024\n"
    "Integration Time (sec): 1,000000E-1\nNumber of Pixels in Spectrum: 6\n"
    ">>>>>Begin Spectral Data<<<<<\na\tb\tc\n" + lines("{a}\t{b}\t{c}", comma=True)
    + ">>>>>End Spectral Data<<<<<\n",
    "spectrometer, settings below": "TITLE,run 7\nNPOINTS,6\nXYDATA\na,b,c,\n"
    + lines("{a},{b},{c},") + "\n[Comments]\nScan speed,400\nBand width,2.0\nAccumulations,3\n",
    "percent and currency": "a,b,c\n" + lines("{a}%,£{b},{c} €"),
    "currency codes": "a;b;c\n" + lines("CHF {a};R$ {b};{c} zł", comma=True),
    "accounts": "a,b,c\n" + lines(" ${a}.00 , $ {b} , ${c} ")
    .replace("$-0.25 ", "$(0.25)").replace("$-1.75", "($1.75)"),
    "brackets": "a;b;c\n" + lines("{a};{b};{c}", comma=True)
    .replace("-0,25", "(0,25)").replace("-1,75", "(1,75)"),
    "minus behind": "a;b;c\n" + lines("{a};{b};{c}", comma=True)
    .replace("-0,25", "0,25-").replace("-1,75", "1,75-"),
    "trailing separators": "a;b;c;\n" + lines("{a};{b};{c};"),
    "trailing separator above only": "a\tb\tc\t\n" + lines("{a}\t{b}\t{c}"),
}  # fmt: skip


@pytest.mark.parametrize("text", EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_the_clean_table(text):
    table = read_table(text.encode(), "export")
    assert table.columns == ABC
    np.testing.assert_array_equal(table.values, CASES)


@pytest.mark.parametrize(
    "hole",
    ["#N/A", "#DIV/0!", "#ZAHL!", "#VALEUR!", "#¡DIV/0!", "#SPILL!", "#Н/Д", "Err:502", ".a", " ",
     "NaN%", "$-", " $ -   ", "<NA>"],
)  # fmt: skip
def test_a_programs_own_mark_for_no_value_is_missing(hole):
    text = "a,b,c\n" + lines("{a},{b},{c}").replace("9.75", hole)
    table = read_table(text.encode(), "export")
    np.testing.assert_array_equal(table.values, np.where(np.equal(CASES, 9.75), NAN, CASES))


def test_repeated_and_empty_names_lose_no_column():
    table = read_table(("who,,score,score\n" + lines("{who},{a},{b},{c}")).encode(), "export")
    assert table.columns == ("Column 2", "score", "score (2)")
    np.testing.assert_array_equal(table.values, CASES)
