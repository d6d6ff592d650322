"""Nothing is lost at the table: over a reload, a closed tab, a dead connection or a missed turn."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.proxy import Proxy
from tests.support import Server, arena, exported, meanwhile, until
from tests.web.browsing import (
    DESKTOP,
    PHONE,
    Mouse,
    allow_failed_requests,
    button,
    cards,
    is_wholly_in_view,
    next_question,
    press,
)
from tests.web.people import (
    FASTEST,
    SERVERS_CLOCK,
    another_tab,
    hurry_to_the_end,
    join,
    play_together,
    play_until,
    script_friend,
    sit,
    two_friends,
)
from tests.web.viewing import api

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]


def silent_proxy(server):
    proxy = Proxy(urlsplit(server.url).port, split=0, delay=0, cut=0)
    proxy.url = f"http://{proxy.address}/"
    return proxy


def test_a_reload_keeps_the_picked_cards_and_the_score_card(serve, page):
    person, seat = Mouse(page), sit(page, serve("--seed", "manual", web=True))
    for card in seat["to_pick"][:2]:
        person.card(card)
    page.reload()
    picked = page.locator(".hand [aria-pressed=true]")
    expect(picked).to_have_count(2)
    assert picked.evaluate_all("nodes => nodes.map(node => node.dataset.card)") == seat["to_pick"][:2]
    person.card(seat["to_pick"][2])
    person.button("Pass them")
    page.wait_for_selector("[data-offer=legal]")
    seat = play_until(person, lambda seat: "Next round" in seat["buttons"])
    page.reload()
    assert next_question(page) == seat
    person.answer(seat)
    page.reload()
    assert next_question(page)["to_pick"] and not picked.count()


def test_three_cards_that_are_picked_are_passed_before_the_time_runs_out(serve, page):
    page.add_init_script(SERVERS_CLOCK)
    server = serve("--move-ms", 10_000, "--bank-ms", 0, web=True)
    picked = sit(page, server)["to_pick"][-3:]
    for card in picked:
        Mouse(page).card(card)
    page.wait_for_selector("[data-offer=legal]")
    assert not set(picked) & set(cards(page, "hand", "received")) and api(server.url, "games/1")["notes"] == []


QUESTIONS = {
    "PASS": ("standard", lambda seat: seat["to_pick"]),
    "BID": ("belote", lambda seat: seat["status"].startswith("Your bid")),
    "LEAD": ("plain", lambda seat: seat["status"] == "Your lead."),
    "FOLLOW": ("plain", lambda seat: seat["status"].startswith("Your turn")),
}


@pytest.mark.parametrize("verb", QUESTIONS)
def test_an_answer_on_a_connection_that_has_died_silently_gets_through(serve, page, verb):
    server, (rules, is_asked), person = serve("--seed", "manual", web=True), QUESTIONS[verb], Mouse(page)
    with silent_proxy(server) as proxy:
        sit(page, proxy, rules)
        seat = play_until(person, is_asked)
        before = api(server.url, "games/1")
        proxy.go_silent()
        person.answer(seat)
        assert api(server.url, "games/1") == before
        assert next_question(page) != seat
        assert "resumed" in server.log and api(server.url, "games/1")["notes"] == []
        allow_failed_requests(page)


def test_a_deal_a_prompt_and_another_game_all_get_past_a_dead_connection(serve, page):
    server = serve("--seed", "manual", web=True)
    with silent_proxy(server) as proxy:
        join(page, f"{proxy.url}#/play/plain/table/t", "Ann")
        ben = script_friend(server, "Ben", "t", "plain")
        expect(page.locator(".members .name")).to_have_count(2)
        proxy.go_silent()
        button(page, "Deal").click()
        page.wait_for_selector(".hand .card")
        prompt = ben.prompt()
        proxy.go_silent()
        ben.send(f"PLAY 1 {prompt.partition('legal=')[2][:2]}")
        playing = meanwhile(ben.play_to, "END")
        play_together([page], lambda seat: "Trick 3" in seat["progress"] and seat["legal"])
        hurry_to_the_end(server, page)
        playing.result()
        ben.send("AGAIN")
        expect(page.locator(".company")).to_contain_text("Ready to play again: Ben. Waiting for you.")
        proxy.go_silent()
        button(page, "Play again").click()
        expect(page.locator("h1")).to_have_text("Game 2")
        assert exported(server.db)[0]["faults"] == [] and server.log.count("Ann resumed") >= 5
        allow_failed_requests(page)


def test_a_friend_who_closes_the_tab_has_a_stand_in_and_then_their_seat_again(serve, browser, page):
    server = serve("--seed", "friends", web=True)
    link = f"{server.url}#/play/standard/table/t"
    with two_friends(browser, link, PHONE, ("Sam", "Sam")) as (host, guest):
        expect(host.locator(".members .name")).to_have_text(["Sam", "Sam (2)"])
        button(host, "Deal").click()
        dealt = next_question(guest)["to_pick"]
        second = another_tab(guest)
        second.goto(link)
        expect(button(second, "Return as Sam")).to_be_visible()
        second.close()
        guest.close()
        page.goto(link)
        button(page, "Sit down").click()
        expect(page.get_by_role("alert").last).to_contain_text("open the link in the browser where you took it")

        Mouse(host).answer(next_question(host))
        expect(host.locator(".status")).to_have_text("Waiting for Sam (2) to pass.")
        expect(host.locator(".company p")).to_have_text("Sam (2) is away.")
        assert is_wholly_in_view(host.locator(".company"))
        guest = another_tab(guest)
        guest.goto(link)
        assert next_question(guest)["to_pick"] == dealt
        guest.close()
        button(host, "Let a bot play for Sam (2)").click()
        expect(host.locator(".company p")).to_have_text("A house bot plays for Sam (2) until they return.")
        play_together([host], lambda seat: "Trick 4" in seat["progress"] and seat["legal"])
        assert re.search(r"fox plays the .* for Sam \(2\)", host.get_by_role("log").text_content())
        guest = another_tab(guest)
        guest.goto(link)
        expect(guest.locator("header .badge")).to_have_text("You are Sam (2)")
        press(guest, *FASTEST)
        play_together([host, guest], lambda seat: "Round 2" in seat["progress"])
        hurry_to_the_end(server, host, guest)
        (game,) = exported(server.db)
        assert (game["faults"], game["forfeits"], [each["by"] for each in game["covers"]]) == ([], [], ["fox", None])

        button(guest, "Play again").click()
        expect(host.locator(".company p")).to_have_text("Ready to play again: Sam (2). Waiting for you.")
        expect(guest.locator(".company p")).to_have_text("Ready to play again: you. Waiting for Sam.")
        assert is_wholly_in_view(guest.locator(".company, .turn button:visible")) and button(guest, "Ready").count()
        button(host, "Play again").click()
        for each in (host, guest):
            expect(each.locator("h1")).to_have_text("Game 2")
        page.goto(f"{server.url}#/game/1/round/1/trick/2/seat/1")
        expect(page.locator(".commentary")).to_have_text(re.compile(r"^fox plays the .* for Sam \(2\)"))


def test_a_host_who_looks_at_another_page_keeps_the_table(serve, browser):
    server = serve(web=True)
    with two_friends(browser, f"{server.url}#/play/belote/table/t", DESKTOP, ("Zoé", "Мария")) as (host, guest):
        host.get_by_role("link", name="Standings").click()
        expect(guest.locator(".members li")).to_have_text(["Zoéaway", "Марияyou, host", "Empty", "Empty"])
        host.get_by_role("link", name="Return to your game").click()
        expect(guest.locator(".members li")).to_have_text(["Zoéhost", "Марияyou", "Empty", "Empty"])
        button(host, "Deal").click()
        expect(guest.locator(".seat .who")).to_have_text(["you", "fox:2", "Zoé", "fox"])
        guest.get_by_role("link", name="Tables").click()
        expect(guest.locator(".tile")).to_contain_text("Zoé & Мария")


def test_a_missed_pass_is_one_timeout_and_a_slow_friend_takes_their_seat_back(serve, browser):
    server = serve("--move-ms", 20_000, "--bank-ms", 0, web=True)
    with two_friends(browser, f"{server.url}#/play/standard/table/t", PHONE, script=SERVERS_CLOCK) as (host, guest):
        button(host, "Deal").click()
        Mouse(host).answer(next_question(host))
        expect(host.locator(".status")).to_have_text("Waiting for Ben to pass.")
        expect(guest.locator(".notes li")).to_have_count(1)
        expect(guest.locator(".recap")).to_contain_text("Your time ran out")
        play_together([host], lambda seat: seat["status"].endswith("Waiting for Ben."))
        button(host, "Let a bot play for Ben").click()
        expect(guest.locator(".status")).to_have_text("A house bot is playing for you.")
        button(guest, "Take my seat back").click()
        expect(host.locator(".company p")).to_be_empty()
        play_together([host, guest], lambda seat: "Trick 4" in seat["progress"])
        assert [(note["kind"], note["trick"]) for note in api(server.url, "games/1")["notes"]] == [("fault", 0)]


def test_a_game_that_ended_while_one_was_away_is_shown_even_if_the_seat_is_forgotten(page, tmp_path):
    with Server(tmp_path, web=True) as server:
        ann = script_friend(server, "Ann", "t", "plain")
        join(page, link := f"{server.url}#/play/plain/table/t", "Ben")
        ann.send("FILL duck")
        page.wait_for_selector(".hand .card")
        page.goto("about:blank")
        until(lambda: "Ben dropped" in server.log)
        ann.send("COVER 1")
        if ann.said("LEAD", "FOLLOW"):
            ann.send(f"PLAY 1 {ann.said('LEAD', 'FOLLOW')[0].partition('legal=')[2][:2]}")
        ann.play_to("END")
    with Server(tmp_path, "--web-port", urlsplit(server.url).port, web=True) as server:
        page.goto(link)
        expect(page.locator("h1")).to_have_text("Your game is over")
        expect(page.locator(".notice p")).to_contain_text(f"Ben {exported(server.db)[0]['scores'][1]}")
        page.get_by_role("link", name="See the result").click()
        expect(page.locator(".tally .place")).to_have_count(4)
        allow_failed_requests(page)


@pytest.mark.parametrize("guests", [[], ["--guests"]], ids=str)
def test_with_a_roster_no_name_is_suggested_that_would_be_refused_and_a_refusal_says_why(serve, page, guests):
    server = serve(*guests, web=True)
    token = re.search(r"arena_\w+", arena("roster", "add", "red", "--db", server.db).stdout)[0]
    until(lambda: api(server.url, "arena")["roster"])
    page.goto(f"{server.url}#/play" + "/plain/against/fox" * (not guests))
    name = page.get_by_label("Your name")
    expect(name).to_have_value(re.compile(r"guest-\d+") if guests else "")
    page.get_by_label("Your token").fill(token)
    expect(name).to_have_value("")
    refusals = [
        ("fox", token, "house bot"),
        ("blue", token, "is for the name red"),
        ("red", "x", "mistyped or revoked"),
    ]
    for typed, secret, cause in refusals + [("red", "", "red is on this server's roster")] * len(guests):
        name.fill(typed)
        page.get_by_label("Your token").fill(secret)
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text(cause)
    page.get_by_label("Your token").fill(f" {token} ")
    press(page, "Enter")
    expect(page.locator("header .badge")).to_have_text("You are red")
    assert not any(token in text for text in [*page.asked, page.url, page.evaluate("JSON.stringify(localStorage)")])
