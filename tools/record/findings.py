"""The README's table and figure of findings, from `fsl report --claims`."""

from dataclasses import dataclass

Comparison = dict[str, str]

SEEDS = 3

# The experiment, column and text of each claim.
HEADLINES = [
    ("llc_table3", "strong 1-shot", "LLC beats MAML on augmented supports"),
    ("llc_table3", "strong 1-shot", "Augmentation alone gives MAML under 1.25, and less than LLC"),
    ("llc_table5", "mini 1-shot", "LLC is more consistent than MAML"),
    ("llc_table5", "mini 1-shot", "LLC is more consistent than MAML on centred logits"),
    (
        "llc_table5",
        "mini 1-shot",
        "On centred logits LLC is more consistent than MAML with augmentation",
    ),
    ("mlmt_figure3", "mini 1-shot", "MLMT helps FEAT"),
    ("mlmt_figure3", "mini 1-shot", "MLMT's losses add to what the three episodes give"),
]

STYLE = """set terminal svg size 760,{height} font 'sans,14' background 'white' noenhanced
set encoding utf8
set border 1; set xtics nomirror; set ytics scale 0; set lmargin 36
set yzeroaxis linetype 1 linecolor 'gray50'
set offsets graph 0.05, graph 0.05, 0, 0
set key above right horizontal samplen 2
set multiplot layout {panels},1
"""

PLOT = """$effects << END
{points}
END
set xlabel 'Gain in {metric}, in points'
set ytics ({tics}); set yrange [{last}.6:-0.6]; set xrange [*<0:0<*]
plot $effects using 2:1:3:4 with xerrorbars linewidth 2 pointtype 7 pointsize 0.7 \\
       linecolor '#0072b2' title 'measured at small scale', \\
     $effects using 5:1 with points linewidth 2 pointtype 4 linecolor '#d55e00' title 'published'
"""


@dataclass
class Finding:
    claim: str
    # Empty until all of them have been measured.
    comparisons: list[Comparison]
    has_failed_seeds: bool


def choose(rows: list[Comparison]) -> list[Finding]:
    findings = []
    for key in HEADLINES:
        own = [row for row in rows if (row["experiment"], row["column_label"], row["claim"]) == key]
        if len({(row["scale"], row["variant"], row["data_fingerprints"]) for row in own}) > 1:
            raise SystemExit(f"{key[0]} has results of several protocols. Publish only one.")
        failed = any(row["failed_seeds"] != "0" for row in own)
        findings.append(Finding(key[2], own if all(row["effect"] for row in own) else [], failed))
    return findings


def name(row: Comparison) -> str:
    return f"{row['row_label']} over {row['than']}"


def is_judged(row: Comparison) -> bool:
    """With fewer seeds there is no verdict, and an interval would mislead."""
    return int(row["seeds"]) >= SEEDS


def table(findings: list[Finding]) -> str:
    lines = [["Claim", "Verdict", "Gain of", "Measured (confidence)", "Published"], ["---"] * 5]
    for finding in findings:
        warning = " (some seeds failed)" if finding.has_failed_seeds else ""
        if not finding.comparisons:
            lines.append(
                [finding.claim, f"none{warning}" if warning else "not yet run", "", "", ""]
            )
        for place, row in enumerate(finding.comparisons):
            effect = float(row["effect"])
            measured, verdict = f"{effect:+.2f}", f"none yet: {row['seeds']} of {SEEDS} seeds"
            if is_judged(row):
                half_width, confidence = float(row["high"]) - effect, float(row["confidence"])
                measured += f" ± {half_width:.2f} ({100 * confidence:.3g}%)"
                verdict = row["verdict"]
            published = f"{float(row['published']):+.2f}" if row["published"] else ""
            claim = [finding.claim, verdict + warning] if place == 0 else ["", ""]
            lines.append([*claim, name(row), measured, published])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def quoted(text: str) -> str:
    """As a tic's label, which is also a format."""
    return "'" + text.replace("'", "''").replace("%", "%%") + "'"


def panel(metric: str, rows: list[Comparison]) -> str:
    numbers = ["effect", "low", "high", "published"]
    return PLOT.format(
        points="\n".join(
            " ".join([str(place), *(row[key] or "NaN" for key in numbers)])
            for place, row in enumerate(rows)
        ),
        metric=metric.replace("consistency_centred", "consistency of centred logits"),
        tics=", ".join(f"{quoted(name(row))} {place}" for place, row in enumerate(rows)),
        last=len(rows) - 1,
    )


def figure(findings: list[Finding]) -> str:
    """A gnuplot script, with a panel for each metric."""
    by_metric: dict[str, list[Comparison]] = {}
    for finding in findings:
        for row in filter(is_judged, finding.comparisons):
            by_metric.setdefault(row["metric"], []).append(row)
    panels = [panel(metric, rows) for metric, rows in by_metric.items()]
    count = max(len(panels), 1)
    return STYLE.format(height=220 * count, panels=count) + "".join(panels) + "unset multiplot\n"
