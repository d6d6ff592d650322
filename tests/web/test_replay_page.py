"""A replay with long names, faults and forfeits, on small screens too."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.web.site import write_site
from tests.games import RandomSeat, seated_game
from tests.named import BELOTE
from tests.web.browsing import DESKTOP, PHONE, as_shown, is_wholly_in_view, press, resize

pytestmark = pytest.mark.slow

NAMES = [f"advanced_programming_group_no_{number:02}" for number in (1, 2, 11, 12)]
MIDDLES = [f"submission_group_{number:02}_final_copy" for number in (1, 2, 11, 12)]


@pytest.fixture(scope="module")
def games():
    def seats(names, answers=()):
        made = [RandomSeat(name, Random(at), answers, mistakes=0.05 * (at == 0)) for at, name in enumerate(names)]
        made[2].leaves_at = 60
        return made

    bidders = [RandomSeat("abcd"[at], Random(at), ["BID"] * (at > 0), mistakes=at == 1) for at in range(4)]
    return [seated_game(seats(NAMES), 1), seated_game(seats(MIDDLES), 2), seated_game(bidders, 3, BELOTE)]


@pytest.fixture(scope="module")
def site(games, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    with Database(folder / "a.db", "write") as database:
        add_games(database, games)
    write_site(folder / "a.db", folder / "site")
    return (folder / "site/index.html").as_uri()


def address(site, game, event):
    return f"{site}#/game/{game.id}/round/{event.round}/trick/{event.trick}/seat/{event.seat}"


@pytest.mark.parametrize("size", [(390, 720), PHONE, (800, 360), DESKTOP], ids=str)
def test_long_names_are_told_apart_and_the_commentary_and_the_buttons_are_in_view(page, site, size):
    resize(page, size)
    for number in (1, 2):
        page.goto(f"{site}#/game/{number}/round/2/card/48")
        expect(page.locator("h1")).to_have_text(f"Game {number}")
        expect(page.locator(".commentary")).to_contain_text(" takes ")
        assert page.locator(".commentary").evaluate("node => node.scrollHeight <= node.clientHeight")
        assert is_wholly_in_view(page.locator(".felt, .commentary, .theatre button, .theatre select"))
        press(page, "End")
        for place in (".seat .who", ".tally th", ".sheet thead th"):
            assert len(set(shown := as_shown(page.locator(place)))) == 4, shown


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=str)
def test_a_fault_hides_no_card_and_each_card_is_credited_to_whoever_chose_it(page, site, games, size):
    game = games[0]
    resize(page, size)
    page.goto(address(site, game, game.faults[0]))
    expect(page.locator(".commentary")).to_have_text(re.compile(f"^The dealer plays the .* for {NAMES[0]}"))
    expect(page.get_by_text("sent 'what'").locator("visible=true").first).to_be_visible()
    covered = """box => [...document.querySelectorAll(".card[data-state=hand], .seat")].filter(node => {
        const [a, b] = [box, node].map(each => each.getBoundingClientRect());
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    }).length"""
    assert page.locator(".callout").evaluate(covered) == 0
    left = next(forfeit for forfeit in game.forfeits if forfeit.seat == 2)
    for place in (left, left._replace(round=left.round + 1)):
        page.goto(address(site, game, place))
        expect(page.locator(".progress")).to_contain_text(f"Round {place.round}")
        expect(page.locator(".commentary")).to_have_text(re.compile(f"^duck plays the .* for {NAMES[2]}"))


def test_a_bid_that_the_dealer_made_is_credited_to_it(page, site):
    page.goto(f"{site}#/game/3/round/1/bid/1")
    expect(page.locator(".commentary")).to_have_text("The dealer passes for a")
    page.locator(".notes button").first.click()
    expect(page.locator(".commentary")).to_have_text("The dealer passes for b")


def test_a_click_on_a_forfeit_chooses_its_seat_and_brings_the_table_into_view(page, site, games):
    resize(page, PHONE)
    page.goto(f"{site}#/game/1")
    expect(page.locator("code")).to_contain_text("--seat 0")
    page.locator(".notes li", has_text="left the game").get_by_role("button").click()
    expect(page.locator("code")).to_have_text("arena rerun game-1.json BOT --seat 2")
    assert is_wholly_in_view(page.locator(".felt"))
    expect(page).to_have_url(re.compile("/card/"))
    page.reload()
    expect(page.locator("code")).to_contain_text("--seat 2")


def test_a_bots_worst_round_opens_on_its_own_seat_which_outlasts_a_reload(page, site, games):
    page.goto(f"{site}#/bot/{NAMES[3]}")
    page.locator(".worst a").first.click()
    for _ in range(2):
        expect(page.locator(".command code")).to_contain_text("--seat 3")
        press(page, "ArrowRight")
        expect(page).to_have_url(re.compile(r"card/\d/seat/3$"))
        page.reload()
    page.get_by_label("Seat to rerun").select_option("1")
    page.reload()
    expect(page.locator(".command code")).to_contain_text("--seat 1")


def test_the_losing_pair_is_second(page, site, games):
    page.goto(f"{site}#/game/3/round/12/score")
    expect(page.locator(".tally .place")).to_have_text(["1st", "2nd"])
    page.goto(f"{site}#/bot/{games[2].players[games[2].places.index(3)]}")
    expect(page.locator(".places li")).to_have_text(["1st0%", "2nd100%"])
