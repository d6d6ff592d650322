"""Public names for entrants whose own are private."""

import hmac
from collections.abc import Container
from itertools import count

from arena.people.names import name_for
from arena.people.student import Student

_LOOKS = """agile airy alpine arctic autumnal balmy beige bold bouncy brave breezy brisk bronze calm candid cheery
civic clever cloudy coastal cobalt cosmic cosy crimson crisp curious dainty dapper daring deft dewy dreamy dusky eager
early earthy elder epic fabled fancy fearless festive fiery fleet floral fluffy foggy frosty gallant gentle giddy
gilded glad glossy golden grand hardy hearty heroic hidden honest humble icy idle inland jaunty jolly jovial keen
kindly leafy lively lofty loyal lucid lunar maroon mellow mighty minty modest mossy nimble ochre orange patient placid
plucky polar proud purple quick quiet radiant rapid regal rosy rustic serene shiny silent silken sleek snowy solar
spry starry steady sturdy swift tawny tidal tidy tranquil tropic upbeat urban valiant velvet vivid warm wary wavy
windy wintry witty woolly zesty"""
_CREATURES = """alpaca anchovy antelope auk avocet axolotl badger barbet beaver beetle bison bittern bobcat bonito
bunting bustard camel caribou catfish chamois cheetah chipmunk cicada condor cormorant coyote cricket cuckoo curlew
dingo dipper dolphin dormouse dugong dunlin egret eider eland elk emu ermine falcon ferret firefly flamingo fulmar
gannet gazelle gecko gerbil gibbon giraffe godwit gopher grebe grouse guppy halibut hamster hedgehog heron hoopoe ibex
ibis iguana impala jackdaw jaguar kestrel kiwi koala lapwing lemming lemur linnet llama lobster lynx macaw magpie
mallard manatee marmot meerkat minnow mongoose moose narwhal newt nuthatch ocelot octopus okapi oriole oryx osprey
ostrich otter owl panda panther parrot pelican penguin petrel pika plover puffin puma quail quokka rabbit raccoon
reindeer sardine seal shrike siskin sparrow squid stork tapir tern toucan walrus wombat zebra"""
_PLAIN_TRIES = 8


def alias_for(secret: bytes, key: str, taken: Container[str]) -> str:
    """Such as mossy-heron. Without the secret it cannot be worked out from the key. `taken` is in lower case."""
    looks, creatures = _LOOKS.split(), _CREATURES.split()
    for attempt in count():
        number = int.from_bytes(hmac.digest(secret, f"{attempt} {key!a}".encode(), "sha256"))
        number, look = divmod(number, len(looks))
        number, creature = divmod(number, len(creatures))
        alias = f"{looks[look]}-{creatures[creature]}" + f"-{2 + number % 98}" * (attempt >= _PLAIN_TRIES)
        if alias not in taken:
            break
    return alias


def real_name(students: list[Student], alias: str, taken: Container[str]) -> str:
    """For a class that has agreed to it. The alias stays where all that is known is a login, a number or an address."""
    names = [each.team or each.first("name", "typed") for each in students]
    if not all(names) or any("@" in name or not any(map(str.isalpha, name)) for name in names):
        return alias
    name = name_for(" and ".join(dict.fromkeys(names)))
    apart = f"{name[:20].rstrip('-')}-{alias.split('-')[-1]}"
    return next((each for each in (name, apart) if each.lower() not in taken), alias)


def is_alias(name: str) -> bool:
    """Whether `alias_for` might have given it."""
    look, creature, *_ = [*name.split("-"), ""]
    return look in _LOOKS.split() and creature in _CREATURES.split()
