import random


def damaged(whole, count):
    """Yield seeded copies of some bytes, cut short or with a few changed, mostly near the ends."""
    chance = random.Random(0)
    for _ in range(count):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(1, len(whole))])])
        for _ in range(chance.randrange(4)):
            places = range(len(data))
            near = chance.choice([places, places[:40], places[:400], places[-200:]])
            data[chance.choice(near)] = chance.choice([chance.randrange(256), *b'",\n\r\09-'])
        yield bytes(data)
