"""Has a bot play two factions of every built-in game, and checks what came of it.

Usage: play_every_game.py COMMAND..., with the host's DAYMARCH_SERVER and DAYMARCH_TOKEN. The
command is given an invitation link.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from daymarch_client import Client, EventKind, Occupant, Outcome, Settings, Victory, connect, file

TURNS = 3
# Battles of any size are settled by dice, and do not wait for a game master.
SETTINGS = Settings(resolve_when_ready=True, table_above=10**9, victory=Victory(last_turn=TURNS))


def confront(master: Client, faction: str, enemy: str) -> None:
    """Puts an enemy beside one of the faction's units, since most demos begin far from a fight."""
    player, world = master.using(as_faction=faction), master.follow()
    taken = {unit.at for unit in world.units.values()}
    unit, place = next(
        (unit, step.place)
        for unit in player.follow().my_units
        for step in player.get_steps(unit=unit.id).steps
        if not step.reason and step.place not in taken
    )
    troops = " ".join(f"{troop}={count}" for troop, count in unit.troops.items())
    edits = [
        f"add unit 9000 faction {enemy} at {place} troops {troops}",
        f"faction {faction} stance {enemy} war",
        f"faction {enemy} stance {faction} war",
    ]
    master.edit_world(file=file("\n".join(edits)))


def run_bot(link: str) -> str:
    return subprocess.check_output([*sys.argv[1:], link], text=True, timeout=300)


def play(host: Client, game: str) -> int:
    """Returns how many questions the bots answered."""
    created = host.create_campaign(name=f"{game}-{uuid4().hex[:8]}", demo=game, settings=SETTINGS)
    master, players = host.using(campaign=created.name), created.seats[:2]
    for seat in created.seats[2:]:
        master.update_seat(seat=seat.id, occupant=Occupant.NOBODY)
    # Where there is a third faction, it stands still to be attacked.
    confront(master, players[0].faction, created.seats[-1].faction)

    links = [f"{host.settings.server}/#campaign={created.name}&token={s.token}" for s in players]
    with ThreadPoolExecutor() as threads:
        answers = "".join(threads.map(run_bot, links)).count("Answered ")

    ending = master.follow().status.ending
    assert ending is not None and ending.turn == TURNS, f"{game} has not been played out: {ending}"
    # The dice may leave one faction with nothing to do in a turn.
    marchers: set[str] = set()
    for turn in range(1, TURNS + 1):
        reports = [master.get_report(as_faction=seat.faction, turn=turn) for seat in players]
        outcomes = {order.outcome for report in reports for order in report.orders}
        assert Outcome.DONE in outcomes, f"No order was carried out in {game}, turn {turn}"
        paced = [order.text for r in reports for order in r.orders if " pace=" in order.text]
        assert not paced, f"A bot has left the normal pace in {game}: {paced}"
        marchers |= {e.faction for r in reports for e in r.events if e.kind == EventKind.MARCHED}
    assert marchers >= {seat.faction for seat in players}, f"Only {marchers} marched in {game}"
    battles = master.list_battles().battles
    attackers = {fighter.faction for battle in battles for fighter in battle.attackers}
    assert players[0].faction in attackers, f"{players[0].id} has not attacked in {game}"
    print(f"ok: {game}: {TURNS} turns, {len(battles)} battles, {answers} answers")
    return answers


def main() -> None:
    host = connect()
    answers = [play(host, game.id) for game in host.list_games().games]
    assert sum(answers) > 0, "No bot has answered a question"


if __name__ == "__main__":
    main()
