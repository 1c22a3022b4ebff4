"""A student who guesses, and the follow-through points that a script earns."""


def constant_script(exercise, constant, dice):
    """One number in every box and entry, and a guess at every decision."""

    def filled(answer):
        return [*map(filled, answer)] if isinstance(answer, list) else constant

    return {
        part.name: [
            dice.choice(blank.options).value if blank.options else filled(blank.answer)
            for blank in part.blanks
        ]
        for part in exercise.parts
    }


def followed_points(marks):
    return sum(
        part.max_points * blank.credit / len(part.blanks)
        for part in marks
        for blank in part.blanks
        if blank.verdict == "follow-through"
    )
