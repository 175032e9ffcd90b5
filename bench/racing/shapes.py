"""What the packing race packs. Each argument is a case as packing/main.c takes it."""

from dataclasses import dataclass, replace

MEAN_TARGET = 2.0
FLOOR_TARGET = 0.95


@dataclass(frozen=True)
class Shape:
    title: str
    argument: str
    neighbours: tuple[str, ...] = ()
    in_means: bool = True

    @property
    def name(self) -> str:
        return f"pack {self.title} {self.argument}"


def shape(title: str, kind: str, *sizes: str, in_means: bool = True) -> Shape:
    """The first size is the shape's own, and the rest are its neighbours."""
    argument, *neighbours = (f"{kind}:{size}" for size in sizes)
    return Shape(title, argument, tuple(neighbours), in_means)


def extra(title: str, kind: str, *sizes: str) -> Shape:
    return shape(title, kind, *sizes, in_means=False)


BYTES, FLOATS, DOUBLES = "region:byte", "region:float", "region:double"

SHAPES = (
    shape("sendrecv", FLOATS, "1:4x10:3x2", "1:3x11:3x3", "1:5x13:4x2"),
    shape("thin-halo", FLOATS, "3:1400x22", "2:1201x19", "5:1607x27"),
    shape("wide-halo", FLOATS, "23:220x31", "19:187x29", "29:251x37"),
    shape("lattice-face", FLOATS, "144:32x1152", "120:27x961", "168:37x1351"),
    shape("five-fields", DOUBLES, "5:102x530", "4:83x431", "7:127x651"),
    shape("x-face", DOUBLES, "1:64x4356:64x66", "1:53x3025:53x55", "1:75x5929:75x77"),
    shape("y-face", DOUBLES, "64:64x4356", "53:53x3025", "75:75x5929"),
    shape("particles", FLOATS, "3:4096x7", "3:3331x6", "3:5003x10"),
    shape("every-second", FLOATS, "1:8192x2", "1:6661x3", "1:10007x2"),
    shape("channel", BYTES, "1:65536x3", "1:50021x4", "1:80021x2"),
    shape(
        "transpose", DOUBLES, "1:512x1:512x512", "1:431x1:457x431", "1:600x1:563x600"
    ),
    shape("indexed", "indexed:float", "3000:60000", "2411:41000", "3701:83000"),
    extra("contiguous", "contiguous:double", "512", "375", "625"),
    extra("contiguous", "contiguous:double", "8192", "6253", "10003"),
    extra("contiguous", "contiguous:double", "131072", "100003", "162503"),
    extra("swapped", "swapped:float", "4096", "3331", "5003"),
    extra("swapped", "swapped:double", "4096", "3331", "5003"),
    extra("singles", "singles:double", "1000", "811", "1201"),
    extra("structs", "structs", "1000", "811", "1201"),
    extra("sections", "sections:float", "3:1000", "1:811", "5:1201"),
)


def with_neighbours() -> list[Shape]:
    return [
        replace(each, argument=argument)
        for each in SHAPES
        for argument in (each.argument, *each.neighbours)
    ]
