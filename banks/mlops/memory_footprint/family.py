from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    ceil,
    floor,
    in_any_order,
    num,
)

MEMORY_SIZES = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)


class Given(Givens, frozen=True):
    rows: PositiveCount
    columns: PositiveCount
    chunk_rows: PositiveCount
    memory_gb: Fraction = Fraction(16)

    def validate(self) -> None:
        self.need("chunk_rows", self.chunk_rows <= self.rows, "be at most 'rows'")
        self.need_positive("memory_gb")


def draw(random: Draw) -> Given:
    millions, widths, chunk_thousands = {
        "trips": (range(30, 200, 5), range(12, 41), (750, 800, 1200, 1500, 3000, 4000, 6000)),
        "embeddings": (range(2, 21), (128, 200, 256, 300, 384, 512, 768), (60, 75, 150, 300, 350)),
        "sensors": (range(10, 80), range(40, 130, 5), (300, 450, 600, 750, 800, 1500)),
    }[random.story]
    rows, columns = 10**6 * random.choice(millions), random.choice(widths)
    chunk = 1000 * random.choice(chunk_thousands)
    random.require(rows % chunk > 0, "the last chunk is full")
    # The memory is near the table's size, so that each verdict occurs, but never a close call.
    size = Fraction(8 * rows * columns, 10**9)
    near = [gb for gb in MEMORY_SIZES if size / 4 < gb < 2 * size]
    clear = [gb for gb in near if min(abs(gb / size - 1), abs(2 * gb / size - 1)) > 0.1]
    return Given(rows, columns, chunk, Fraction(random.choice(clear)))


def solve(g: Given, work: Work) -> None:
    rows, columns = work.let("n", g.rows), work.let("d", g.columns)
    chunk, memory = work.let("m", g.chunk_rows), work.let("M", g.memory_gb)

    def unit(thousands: int) -> Num:
        return num(1024) ** thousands if work.slip("binary-units") else num(10) ** (3 * thousands)

    bits_per_byte = 1 if work.slip("bits-as-bytes") else 8
    bits = (64, 32)
    sizes = [num(each) / bits_per_byte for each in bits]
    double, single = work.steps("value_bytes", "b_#", sizes, at=bits)
    values = work.step("values", "N", rows * columns)
    wide = work.step("float64_gb", "S_{64}", values * double / unit(3))
    narrow = work.step("float32_gb", "S_{32}", values * single / unit(3))
    work.ask("sizes", wide, narrow, points=2)

    fits = [work.compare("fits", size, "<=", memory) for size in (wide, narrow)]
    options = ["both", "float32-only", "neither"]
    work.ask("fit", work.decide("verdict", options[2 - sum(map(bool, fits))], options), points=1)

    chunk_values = chunk if work.slip("one-column") else chunk * columns
    chunk_size = work.step("chunk_float64_mb", "C", chunk_values * double / unit(2))
    whole = floor if work.slip("last-chunk-dropped") else ceil
    work.ask("chunks", chunk_size, work.step("chunks", "k", whole(rows / chunk)), points=2)

    most = work.step(
        "most_million_rows", "R", in_any_order(memory * unit(3) / (columns * single * num(10) ** 6))
    )
    work.ask("most_rows", most, points=1)

    work.check("from_chunks", "S_{64}", rows / chunk * chunk_size / 1000, equals=wide)
