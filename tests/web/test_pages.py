"""The pages, in Chromium."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from arena.core.cards import spell
from arena.core.registry import PLAIN
from arena.results.records.export import to_line
from arena.results.records.replay import replayed
from arena.results.store.database import Database
from arena.results.store.games import add_games
from arena.web.site import write_site
from tests.games import RandomSeat, seated_game
from tests.support import arena, exported
from tests.web.browsing import cards, expect_totals, press
from tests.web.viewing import MARKUP, api, play_cards


@pytest.mark.slow
def test_a_live_game_from_the_empty_front_page_to_its_result(serve, page):
    server = serve("--move-ms", 0, "--fill-after", "inf", "--seed", "live", web=True)
    page.goto(server.url)
    expect(page.locator(".welcome code").last).to_have_text(f"arena connect BOT {server.address}")
    server.connect("patient")
    expect(page.locator(".lobby li")).to_have_text(["patient"])

    alice = server.connect("alice against=duck,fox,random games=1")
    page.locator(".tile").press("Enter")
    expect(page.locator(".badge")).to_have_text("Live")
    expect(page.locator(".seat .who")).to_have_text(["alice", "duck", "fox", "random"])
    press(page, *"++++")
    play_cards(alice, 2)
    alice.send(f"PLAY {alice.prompt().split()[1]} {MARKUP}")
    alice.prompt()
    expect(page.locator(".notes li")).to_contain_text("alice: an illegal card")
    played = api(server.url, "games/1")["rounds"][0]["plays"]
    expect(page.get_by_role("slider")).to_have_value(str(len(played)))
    assert sorted(cards(page, "trick", "winning", "taken")) == sorted(played)
    assert set(cards(page, "hand")) == {""}

    alice.send("QUIT")
    expect(page.get_by_role("link", name="Replay with open hands")).to_be_visible()
    expect(page.locator(".chip.warning")).to_have_text("Forfeit")
    press(page, "End")
    expect_totals(page, api(server.url, "games/1")["scores"])


@pytest.mark.slow
def test_the_page_follows_a_game_whose_rules_it_has_never_seen(page, whist, tmp_path):
    game = seated_game([RandomSeat(name, Random(2), ["BID"]) for name in "abcd"], 2, whist)
    with Database(tmp_path / "a.db", "write") as database:
        add_games(database, [game])
    write_site(tmp_path / "a.db", tmp_path / "site")
    page.goto(f"{(tmp_path / 'site/index.html').as_uri()}#/game/2")
    rounds = replayed(game).rounds
    assert not rounds[0].plays
    expect(page.locator(".progress")).to_contain_text("No tricks")
    totals = [0, 0, 0, 0]
    for state in rounds:
        if state.plays:
            press(page, "ArrowDown")
            expect(page.locator(".progress")).to_contain_text("Trick 1 of 8")
            expect(page.locator(".seat.takes .who")).to_have_text(game.players[next(state.tricks()).winner])
        press(page, "PageDown")
        expect_totals(page, totals := [total + points for total, points in zip(totals, state.points(), strict=True)])
    expect(page.locator(".tally tr.first th")).to_have_text(["a", "c"] if totals[0] > totals[1] else ["b", "d"])


@pytest.mark.slow
def test_a_replay_steps_to_the_stored_score(page, contest_url, contest_games):
    game = next(game for game in contest_games if game.faults and any(PLAIN.feats_in(r, 1) for r in game.rounds))
    first = game.rounds[0]
    page.goto(f"{contest_url}#/game/{game.id}")
    expect(page.locator(".seat .who")).to_have_text(game.players)
    assert set(cards(page, "hand")[:13]) == set(spell(first.deal[:13]))
    expect(page.locator(".notes li").first).to_contain_text(f"sent '{MARKUP}'")

    press(page, "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowDown")
    trick, _, winner, _ = list(replayed(game).rounds[0].tricks())[1]
    assert (cards(page, "trick", "winning"), cards(page, "winning")) == (list(trick), [trick[winner]])
    expect(page).to_have_url(re.compile(rf"#/game/{game.id}/round/1/card/8$"))
    page.reload()
    expect(page.locator(".seat.takes .who")).to_have_text(game.players[winner])

    totals = [0, 0, 0, 0]
    for record in game.rounds[:-1]:
        press(page, "PageDown")
        totals = [total + points for total, points in zip(totals, record.points, strict=True)]
        expect_totals(page, totals)
    page.get_by_role("slider").fill(str(54 * len(game.rounds) - 3))
    press(page, "+", "+", "+", " ")
    expect(page.locator(".tally h2")).to_have_text(f"{game.players[game.places.index(1)]} wins")
    expect_totals(page, game.scores)

    number, moon = next(
        (at, seat) for at, record in enumerate(game.rounds, 1) for seat, _ in PLAIN.feats_in(record, at)
    )
    page.goto(f"{contest_url}#/game/{game.id}/round/{number}/score")
    expect(page.locator(".tally.moon tr", has_text="moon")).to_contain_text(game.players[moon])
    expect(page.locator(".sign.lit")).to_have_text(["Hearts broken", "Queen played"])

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").press("Enter")
    assert Path(download.value.path()).read_text() == to_line(game) + "\n"
    page.get_by_label("Seat to rerun").select_option("2")
    expect(page.locator("code")).to_have_text(f"arena rerun {download.value.suggested_filename} BOT --seat 2")


@pytest.mark.slow
def test_cards_fly_unless_motion_is_to_be_reduced(page, contest_url):
    flying = """() => {
        document.querySelector("[aria-label='Next card']").click();
        return document.getAnimations().some((animation) => animation.transitionProperty === "transform");
    }"""
    page.goto(f"{contest_url}#/game/1/round/1/card/1")
    expect(page.get_by_role("img", name="2 of clubs")).to_be_visible()
    assert not page.evaluate(flying)
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(flying)


@pytest.mark.slow
def test_the_final_runs_to_its_podium_and_spoils_nothing(page, contest_url, contest_games):
    final = contest_games[20:]
    page.goto(f"{contest_url}#/final")
    expect(page.locator(".title-card h1")).to_have_text("<i>final</i>")
    press(page, " ")
    expect(page.locator(".scoreboard small")).to_have_text(["to play"] * 4)
    press(page, " ")
    expect(page.locator(".final.paused")).to_be_visible()
    press(page, "PageDown")
    expect_totals(page, final[0].rounds[0].points)
    asked = [url.removeprefix(contest_url) for url in page.asked]
    assert {path for path in asked if path.startswith(("api/final", "api/games"))} == {
        "api/final?after=0",
        f"api/games/{final[0].id}",
    }

    for number, game in enumerate(final, 1):
        expect(page.locator(".play header p")).to_have_text(f"Game {number} of 4")
        expect(page.locator(".seat .who")).to_have_text(game.players)
        if number == 2:
            expect(page.locator(".scoreboard .leader .name")).to_have_text(final[0].players[final[0].places.index(1)])
        press(page, "n")
        expect_totals(page, game.scores)
        press(page, *("n" if number < len(final) else "++++ "))  # the last is left to go on by itself
    names = [row["name"] for row in api(contest_url, "standings")["standings"]]
    expect(page.locator(".podium header")).to_have_text(f"Card Shark{names[0]}")
    expect(page.locator(".step .name")).to_have_text(names[:3])


@pytest.mark.slow
def test_the_static_site_opens_from_disk_on_a_phone(page, contest, contest_url, contest_games, tmp_path):
    done = arena("watch", "--db", contest, "--out", tmp_path / "site")
    assert done.stdout == f"wrote {tmp_path / 'site' / 'index.html'}, with 24 games\n"
    names = [row["name"] for row in api(contest_url, "standings")["standings"]]
    page.set_viewport_size({"width": 360, "height": 700})

    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.goto((tmp_path / "site" / "index.html").as_uri())
    expect(page.locator(".game-row")).to_have_count(10)
    assert fits()
    page.get_by_role("link", name="Standings").press("Enter")
    expect(page.locator(".series text")).to_have_text(names)
    expect(page.locator(".interval")).to_have_count(5)
    expect(page.locator(".rivals tbody th")).to_have_text(names)
    assert fits()
    page.locator(".standings").get_by_role("link", name="Clumsy").press("Enter")
    expect(page.locator(".notes li").first).to_contain_text(MARKUP)
    assert fits()
    page.locator(".notes a").first.press("Enter")
    expect(page.locator(".callout")).to_contain_text(re.compile(r"Clumsy: (sent|made a third)"))
    press(page, "End")
    expect_totals(page, [game for game in contest_games if game.faults][-1].scores)
    assert fits()
    page.get_by_role("link", name="Final").press("Enter")
    page.get_by_role("button", name="Deal").press("Enter")
    page.get_by_role("button", name="Podium").press("Enter")
    expect(page.locator(".podium h1")).to_have_text(names[0])


@pytest.mark.slow
def test_a_site_shows_the_pass_and_each_rule_sets_standings(page, tmp_path):
    for rules, bot in {"plain": "random", "standard,jack": "fox"}.items():
        arena("match", bot, "--rules", rules, "--games", 1, "--db", tmp_path / "a.db")
    game = exported(tmp_path / "a.db")[1]
    hands, passes = game["rounds"][0]["hands"], game["rounds"][0]["passes"]
    write_site(tmp_path / "a.db", tmp_path / "site")
    site = (tmp_path / "site/index.html").as_uri()

    def south(state):
        nodes = page.locator(f".card[data-state={state}]")
        places = nodes.evaluate_all(
            "nodes => nodes.map(node => [node.dataset.card, node.style.getPropertyValue('--y')])"
        )
        return {card for card, y in places if float(y) > 61}

    page.goto(f"{site}#/game/2")
    expect(page.locator(".progress")).to_contain_text("Passing to the leftstandard, jack")
    expect(page.locator(".rules li")).to_have_count(3)
    assert set(hands[0]) <= south("hand")
    press(page, "ArrowRight")
    expect(page).to_have_url(re.compile("/round/1/pass/1$"))
    page.reload()
    expect(page.locator(".commentary")).to_have_text("Each passes three cards to the left")
    assert (south("passed"), len(cards(page, "passed"))) == (set(passes[0]), 12)
    press(page, "ArrowRight")
    assert set(cards(page, "received")[:3]) == set(passes[3])
    press(page, "ArrowDown")
    assert set(cards(page, "trick", "winning")) == set(game["rounds"][0]["plays"][:4])
    press(page, "End")
    expect_totals(page, game["scores"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert json.loads(download.value.path().read_text()) == game

    page.goto(f"{site}#/standings")
    expect(page.locator(".standings").get_by_role("link", name="random")).to_be_visible()
    page.get_by_role("link", name="standard,jack").click()
    expect(page.locator(".standings").get_by_role("link", name="fox")).to_be_visible()
    expect(page.locator(".switch [aria-current]")).to_have_text("standard,jack")
    expect(page.locator(".title p")).to_contain_text("The jack of diamonds")


@pytest.mark.slow
def test_a_live_pass_is_face_down(serve, page):
    server = serve("--move-ms", 0, web=True)
    alice = server.connect("alice against=duck rules=standard answers=PASS")
    play_cards(alice, 2)
    page.goto(f"{server.url}#/table/1")
    expect(page.locator(".progress")).to_contain_text("Passing to the left")
    press(page, " ", "End")
    assert cards(page, "hand") == [""] * 52
    play_cards(alice, 1)
    expect(page.get_by_role("slider")).not_to_have_attribute("max", "0")
    press(page, "ArrowRight")
    assert cards(page, "passed") == [""] * 12
    press(page, "ArrowRight")
    assert cards(page, "hand") == [""] * 52


@pytest.mark.slow
def test_a_belote_replay_shows_the_bidding_the_contract_and_each_outcome(page, tmp_path):
    arena("match", "fox", "duck", "--rules", "belote", "--games", 2, "--seed", "pages", "--db", tmp_path / "a.db")
    write_site(tmp_path / "a.db", tmp_path / "site")
    game, site = exported(tmp_path / "a.db")[0], (tmp_path / "site/index.html").as_uri()
    page.goto(f"{site}#/game/1")
    seen = set()
    for number, record in enumerate(game["rounds"], 1):
        expect(page.locator(".progress")).to_contain_text(f"Round {number}Bidding")
        assert cards(page, "turned") == [record["turned"]]
        assert sorted(cards(page, "hand")) == sorted(card for hand in record["dealt"] for card in hand)
        press(page, *["ArrowRight"] * len(record["bids"]))
        assert page.locator(".chip.passes").count() == record["bids"].count("pass")
        press(page, "ArrowRight")
        assert sorted(cards(page, "hand", "received")) == sorted(record["plays"]) and not cards(page, "turned")
        if record["plays"]:
            expect(page.locator(f".seat[data-seat='{record['taker']}'] .taker.suit-{record['trump']}")).to_be_visible()
            expect(page.locator(f".sign-{record['trump']}")).to_contain_text("Trumps")
        press(page, "PageDown", *["ArrowLeft"] * (number < 12))
        assert page.get_by_text("Belote", exact=True).count() == (sum(record["points"][:2]) in (182, 272))
        seen |= {page.locator(".tally h2").inner_text().split(" by ")[0], sum(record["points"][:2])}
        press(page, "ArrowRight")
    assert seen >= {"Contract made", "Contract failed", "Nobody took, and nobody scores", 182}
    expect_totals(page, game["scores"])
    expect(page.locator(".sheet thead th")).to_have_text(["fox", "duck"])
    page.goto(f"{site}#/standings")
    expect(page.locator(".standings thead")).to_contain_text("TakenMadeCapots")
    page.goto(f"{site}#/bot/fox")
    expect(page.locator(".figures")).to_contain_text("Games2Gap a round")
    page.goto(f"{site}#/final")
    expect(page.locator(".title-card")).to_contain_text("2 games of Belote")
    press(page, "n", "p")
    expect(page.locator(".podium h1")).to_have_text(re.compile("fox|duck"))


@pytest.mark.slow
def test_a_live_belote_table_shows_the_turned_card_and_the_bids_but_no_hand(serve, page):
    server = serve("--move-ms", 0, "--seed", "manual", web=True)
    alice = server.connect("alice against=duck,fox,duck rules=belote answers=BID")
    alice.prompt()
    page.goto(f"{server.url}#/table/1")
    expect(page.locator(".card.turned")).to_have_attribute("data-card", "9s")
    assert cards(page, "hand") == [""] * 20
    alice.send("PLAY 1 s")
    alice.prompt()
    press(page, *"++++")
    expect(page.locator(".seat[data-seat='0'] .taker")).to_be_visible()
    expect(page.locator(".card[data-state=hand]")).to_have_count(32)
    assert set(re.findall(r'"([7-9TJQKA][cdhs])"', json.dumps(api(server.url, "games/1")))) == {"9s"}
    alice.send("QUIT")
    expect(page.get_by_role("link", name="Replay with open hands")).to_be_visible()
    press(page, "End")
    expect(page.locator(".tally h2")).to_have_text("duck & duck:2 win")
