"""Random requirements as a workflow writes them, and the manual's rule for them, with no code from the product."""

import itertools


def random_requirement(rng, kinds, depth=3):
    """A list for `requires`. A kind may appear in several groups."""
    members = rng.sample(kinds, rng.randint(1, min(3, len(kinds))))
    for n in range(len(members)):
        if depth and rng.random() < 0.15 * (depth + 1):
            inner = random_requirement(rng, kinds, depth - 1)
            forms = [{"any_of": inner}, {"all_of": inner}, {"at_least": rng.randint(1, len(inner)), "of": inner}]
            members[n] = rng.choices(forms, [3, 1, 2])[0]
    # The loader refuses a member that would count twice, and a group of one reads like its member.
    return list({frozenset(kinds_in([member])): member for member in members}.values())


def _parts(group):
    members = group.get("any_of") or group.get("all_of") or group["of"]
    return members, 1 if "any_of" in group else group.get("at_least", len(members))


def kinds_in(members):
    return [kind for each in members for kind in ([each] if isinstance(each, str) else kinds_in(_parts(each)[0]))]


def ways_to_meet(member):
    """Every set of kinds that is enough for a member."""
    if isinstance(member, str):
        return {frozenset([member])}
    members, needed = _parts(member)
    choices = itertools.combinations([ways_to_meet(each) for each in members], needed)
    return {frozenset().union(*ways) for chosen in choices for ways in itertools.product(*chosen)}


def is_met(members, met, not_applicable=frozenset()):
    """What does not apply is excused only where no alternative encloses it."""
    for member in members:
        if isinstance(member, str):
            holds = member in met or member in not_applicable
        elif "all_of" in member:
            holds = is_met(member["all_of"], met, not_applicable)
        else:
            holds = any(way <= met for way in ways_to_meet(member))
        if not holds:
            return False
    return True
