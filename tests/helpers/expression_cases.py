"""Typed formulas with their verdicts, which the marker and the practice page must both give."""

from mlgen.expressions.parsing import parsed
from mlgen.expressions.printing import as_text
from mlgen.expressions.records import ExpressionRules, Symbol
from mlgen.model.exercise import Blank, Part, Slip

SYMBOLS = (
    *(Symbol(name, name) for name in ("x", "z", "xbar", "w_1", "a")),
    *(Symbol(name, name, low=0) for name in ("b", "sigma", "theta")),
    *(Symbol(name, name, 0, 1) for name in ("p", "epsilon")),
    Symbol("n", "n", 2, is_whole=True),
    Symbol("y", "y", values=(-1, 1)),
    Symbol("s", "s", means="1/(1 + exp(-z))"),
)


def asking(answer, slip=None, **rules):
    rules = ExpressionRules(SYMBOLS, **rules)
    answer = as_text(parsed(answer, rules.names))
    slips = [Slip("slip", slip, "", "slipped.")] if slip else []
    blank = Blank("expression", "", answer, 0, "", expression=rules)
    return Part("a", "asked", "", 1, answer, 0, slips, [blank], [])


_TABLE = [
    (
        asking("2*x*(1 - x)", slip="2*x*(1 + x)"),
        {
            "right": "2x(1-x) ¦ 2x − 2x² ¦ 2·x×(1−x) ¦ f'(x) = 2x-2x**2 ¦ ২x(১-x) ¦ =2*x*(1-x) ¦ "
            r"'-2x(x-1) ¦ $2x\left(1-x\right)$ ¦ 2x[1-x]. ¦ dy/dx = 2x(1-x) = 2x-2x^{2} ¦ 2𝑥(1-𝑥)",
            "slip": "2x+2x^2",
            "wrong": "x(1-x) ¦ 2x(1-x)+1 ¦ 2x(1-x)+1e-9 ¦ 0 ¦ x^2 ¦ d/dx(x^2-2x^3/3) ¦ "
            r"f'(x) = (x^2)' ¦ \frac{d}{dx} x^2 ¦ ∂L/∂x ¦ diff(x^2, x) ¦ f'(x) ¦ 1-theta",
            "review": "2X(1-X) ¦ 2t(1-t) ¦ 2x(1-x ¦ 2x-2x2 ¦ x or 2x ¦ 2x(1-x) = 0 ¦ #NAME? ¦ "
            "Err:509 ¦ 46024 ¦ 2027-01-02 ¦ f = 2x = 2x(1-x) ¦ 2x\n1-x ¦ 9^9^9^9 ¦ 1/0 ¦ x! ¦ "
            "__import__('os') ¦ x.real ¦ 1½x ¦ 1,000x ¦ " + "(" * 30 + "x" + ")" * 30,
            "unanswered": " ¦ - ¦ idk ¦ ?",
        },
    ),
    (asking("x"), {"right": "x+0 ¦ (x^3)/x^2", "wrong": "|x| ¦ sqrt(x^2) ¦ abs(x) ¦ 1.1x"}),
    (asking("x"), {"review": "sqrt(x)^2 ¦ exp(ln(x)) ¦ " + "x+" * 90 + "x"}),
    (asking("abs(x - 12)"), {"right": "|12-x|", "wrong": "12-x"}),
    (asking("sigma^2/n"), {"right": r"σ²/n ¦ \frac{\sigma^2}{n} ¦ σ^2 n⁻¹", "wrong": "σ²/(n-1)"}),
    (asking("sigma^2/n"), {"review": "Σ²/n ¦ Sigma^2/n ¦ sigma^2/N"}),
    (asking("xbar*w_1"), {"right": r"x̄w1 ¦ x_bar w_1 ¦ \bar{x} w_{1} ¦ w₁\overline x"}),
    (asking("xbar*w_1"), {"review": "0 ¦ xbar w_2 ¦ xbar w", "wrong": "x w1"}),
    (asking("x/2"), {"right": r"½x ¦ 0.5x ¦ 0,5x ¦ (1/2)x ¦ 1/2 x ¦ 1/2*x ¦ \frac12x"}),
    (asking("x/2"), {"review": "1/2x", "wrong": "1/(2x)"}),
    (asking("1/(2*x)"), {"review": "1/2x ¦ 1/2 x ¦ 1/2*x"}),
    (asking("x/3"), {"review": "0.333x", "wrong": "0.3x"}),
    (
        asking("exp(2*x)"),
        {"right": "e^(2x) ¦ e^{2x} ¦ e²ˣ ¦ np.exp(2*x)", "review": "e^2x ¦ e^2 x"},
    ),
    (asking("x^2*b"), {"right": "x^2b ¦ bx²"}),
    (asking("n*b^(n - 1)"), {"review": "nb^n-1", "wrong": "nb^n - 1"}),
    (asking("p^n*(1 - p)^(40 - n)"), {"right": "p^n(1-p)^(40-n)", "wrong": "0 ¦ p^n(1-p)^40"}),
    (
        asking("sqrt(b)"),
        {"right": "√b ¦ b^(1/2) ¦ b^½ ¦ Sqrt(b)", "review": r"b^1/2 ¦ \sqrt[3]{b}"},
    ),
    (asking("sqrt(2*b)"), {"right": "√(2b)", "review": "√2b"}),
    (asking("ln(p)"), {"right": r"log p ¦ lnp ¦ \log(p) ¦ LN(p)", "wrong": "log2(p) ¦ log_10 p"}),
    (asking("ln(p)", has_other_logs=True), {"right": "ln p", "review": "log p"}),
    (asking("log2(p)", has_other_logs=True), {"right": r"log(p)/log(2) ¦ \log_{2} p"}),
    (asking("ln((1 - epsilon)/epsilon)/2"), {"right": "1/2 ln((1-ε)/ε) ¦ ½ln(1/eps-1)"}),
    (asking("ln((1 - epsilon)/epsilon)/2"), {"review": "1/2 ln((1-e)/e) ¦ ln(1-ε)/2ε"}),
    (asking("s"), {"right": "1/(1+exp(-z)) ¦ 1/(1+e^-z) ¦ e^z/(1+e^z) ¦ sigmoid(z)"}),
    (asking("s*(1 - s)", terms=("s",)), {"right": "s-s²", "review": "e^-z/(1+e^-z)^2 ¦ s(z)(1-s)"}),
    (asking("1 - tanh(9*z)^2"), {"right": "1/cosh(9z)^2 ¦ 1-tanh^2(9z)", "wrong": "1-tanh(9z)"}),
    (asking("ln(1 - sigmoid(9*z))"), {"right": "-ln(1+exp(9z))", "wrong": "-9z"}),
    (asking("a*(-1)^n"), {"right": "a y^2(-1)^(n+2)", "wrong": "a ¦ ay"}),
    (asking("n + 2"), {"right": "(n^2-4)/(n-2)", "review": "0/0"}),
    (asking("1 - theta"), {"right": "1-theta ¦ 1-θ ¦ 1-ϑ"}),
    (
        asking("x^2 + 2*x + 1", printed=("(x + 1)^2",)),
        {"right": "1+2x+x²", "wrong": "(x+1)^2 ¦ (1+x)²", "review": "(x+1)(x+1)"},
    ),
]
EXPRESSION_CASES = [
    (part, typed, verdict)
    for part, verdicts in _TABLE
    for verdict, texts in verdicts.items()
    for typed in texts.split(" ¦ ")
]
