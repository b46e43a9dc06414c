"""From steps to verdicts.

`judge` picks the check for each link: `comparisons`, `arrows` or `orders`. A comparison of atoms
goes to `search`, which tries the named `rules`, and then to `context`. One of plain numbers that
has no proof goes to `refutation`, and `caution` decides whether a counterexample shows a mistake.
A link that is still unchecked goes to `argument`, which tries the document's other lines.
Questions to the prover pass through a `Bench`, which knows the facts in force.
"""
