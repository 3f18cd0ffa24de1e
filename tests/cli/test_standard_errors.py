import numpy as np
import pytest
import statsmodels.api as sm

DOSES = "dose,died,n|1,no,18|1,yes,2|2,no,12|2,yes,8|3,no,5|3,yes,15"


def test_counted_rows_give_the_binomial_table(command):
    design = sm.add_constant([1.0, 2, 3])
    theirs = sm.GLM([[2, 18], [8, 12], [15, 5]], design, sm.families.Binomial()).fit(tol=1e-14)
    flags = "--label died --counts n"
    assert command.report(DOSES, flags)["standard_errors"] == [pytest.approx(theirs.bse)]
    line = next(line for line in command.text(DOSES, flags).splitlines() if line.startswith("  dose"))
    columns = [theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, *theirs.conf_int().T]
    expected = np.array([*columns, np.exp(theirs.params)])[:, 1]
    assert [float(cell) for cell in line.split()[1:]] == pytest.approx(expected, rel=1e-3)


def test_the_summary_says_why_there_are_none(command):
    assert "No standard errors: the penalty" in command.text(DOSES, "--label died --counts n --l2 0.1")
    assert "standard error" not in command.text(DOSES, "--label died --counts n --model least-squares")
