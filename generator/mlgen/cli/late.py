"""The flags of a due time and a late policy, which `homework` and `grade` share."""

import click

from mlgen.cli import options

zone_and_policy = options.together(
    click.option("--zone", metavar="NAME", help="The due time's zone, such as Europe/London."),
    click.option("--grace", metavar="TIME", help="Work is on time for this long after: '15 min'."),
    click.option(
        "--late-per-day",
        type=click.FloatRange(0, 1),
        metavar="SHARE",
        help="What each late day, or part of one, takes off: 0.1 for 10%.",
    ),
    click.option(
        "--late-share-of",
        type=options.choice("maximum", "mark"),
        help="What that is a share of. [at first: maximum]",
    ),
    click.option("--cutoff", metavar="TIME", help="Later work does not count: '3 days' or a date."),
    click.option(
        "--missing",
        type=options.choice("zero", "no-mark"),
        help="What those get who hand nothing in. [at first: no-mark]",
    ),
)
