"""A bot for any game, which moves and then attacks. Usage: python bot.py INVITATION-LINK"""

import sys

from daymarch_client import DaymarchError, Unit, connect, file

game = connect(*sys.argv[1:]).follow()


def order_for(unit: Unit) -> str:
    """Attacks if it can; else marches on an enemy; else on to ground that is not its own."""
    stances = game.factions[game.faction].stances
    enemies = {other.at for other in game.units.values() if stances.get(other.faction) == "war"}
    best, order = -1, f"{unit.id} hold"
    for action in game.list_actions(unit=unit.id).actions:
        is_normal_march = action.kind == "move" and " pace=" not in action.template
        for place in action.places if action.kind == "attack" or is_normal_march else []:
            is_own = place in game.places and game.places[place].owner == game.faction
            score = 3 if action.kind == "attack" else 2 if place in enemies else int(not is_own)
            if score > best:
                best, order = score, action.template.replace("{place}", place)
    # In some games a unit starts a battle only if it has been set to.
    traits = [trait for trigger in game.rules.triggers for trait in trigger.traits if best >= 2]
    return "".join(f"{unit.id} set {trait}\n" for trait in traits) + order


while game.wait_for_go():
    try:
        for question in game.my_questions:
            game.answer_question(question=question.id, answer=question.choices[0])
            print(f"Answered {question.choices[0]}: {question.text}")
        if game.is_my_go:
            orders = sorted(map(order_for, game.my_units), key=lambda order: " attack " in order)
            for verdict in game.submit_orders(file=file("\n".join(orders))).orders:
                print(f"Turn {game.turn}: {verdict.text}", verdict.message)
            game.mark_ready()
    except DaymarchError as error:
        if not error.is_outdated:  # If a deadline has come first, the next wait catches up.
            raise
