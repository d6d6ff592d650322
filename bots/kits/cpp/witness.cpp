// The kit's witness: a bot that prints all that it is told, for `arena conform`. See docs/kits.md.
#include <cmath>
#include <sstream>

#include "arena.hpp"

using namespace arena;

// A list has commas, a list of lists has slashes, and nothing is nothing.
template <class T>
std::string spelt(const T& value) {
    std::ostringstream text;
    text << value;
    return text.str();
}
template <class T>
std::string spelt(const std::optional<T>& value) {
    return value ? spelt(*value) : "";
}
template <class List>
std::string listed(const List& items, const char* between = ",") {
    std::string text;
    for (const auto& item : items) text += (&item == &items[0] ? "" : between) + spelt(item);
    return text;
}
template <class List>
std::string by_seat(const BySeat<List>& lists) {
    return listed(std::array{listed(lists[0]), listed(lists[1]), listed(lists[2]), listed(lists[3])}, "/");
}

template <class Base>
class Witness : public Base {
public:
    Witness() { std::cout << "KNOWS call=new seat=" << this->seat() << " players=" << listed(this->players()) << '\n'; }

    void take_hand(const Cards& hand) override { testify("take_hand", listed(hand)); }
    Card lead(const Cards& legal) override {
        testify("lead", listed(legal));
        return legal.back();
    }
    Card follow(const Cards& trick, const Cards& legal) override {
        testify("follow", listed(trick) + "/" + listed(legal));
        return legal.back();
    }
    void end_trick(const Trick& trick) override {
        const std::array outcome{trick.leader, trick.winner, trick.points};
        testify("end_trick", listed(trick.cards) + "/" + listed(trick.in_order()) + "/" + listed(outcome));
    }
    void end_round(const BySeat<int>& points, const BySeat<int>& totals) override {
        testify("end_round", listed(points) + "/" + listed(totals));
    }

protected:
    virtual void say_of_its_game() const = 0;

    void testify(const char* call, const std::string& given) const {
        const std::optional<double> seconds = this->time_left();
        std::cout << "KNOWS call=" << call << " given=" << given << " seat=" << this->seat()
                  << " players=" << listed(this->players()) << " hand=" << listed(this->hand())
                  << " played=" << listed(this->played()) << " tricks=" << this->tricks().size()
                  << " points=" << listed(this->points()) << " totals=" << listed(this->totals())
                  << " ms=" << (seconds ? spelt(std::lround(1000 * *seconds)) : "");
        say_of_its_game();
        std::cout << '\n';
    }
};

class Hearts : public Witness<Player> {
public:
    Cards pass_cards(const Cards& hand) override {
        testify("pass_cards", listed(hand));
        return {hand.begin(), hand.begin() + 3};
    }

protected:
    void say_of_its_game() const override {
        std::vector<const char*> switches;
        const Rules& on = rules();
        for (const auto& [name, is_on] : {std::pair{"pass", on.pass},
                                          {"clean-start", on.clean_start},
                                          {"any-club", on.any_club},
                                          {"queen-breaks", on.queen_breaks},
                                          {"free-hearts", on.free_hearts},
                                          {"spare-queen", on.spare_queen},
                                          {"jack", on.jack},
                                          {"no-tricks", on.no_tricks}})
            if (is_on) switches.push_back(name);
        std::cout << " rules=" << listed(switches) << " gave=" << listed(gave()) << " got=" << listed(got())
                  << " gave_to=" << spelt(gave_to()) << " got_from=" << spelt(got_from())
                  << " hearts_broken=" << hearts_broken() << " voids=" << by_seat(voids());
    }
};

class Belote : public Witness<BelotePlayer> {
public:
    Bid bid(const Suits& legal) override {
        testify("bid", listed(legal));
        for (Suit suit : legal)
            if (contains(hand(), Card("J" + spelt(suit)))) return suit;
        return std::nullopt;
    }

protected:
    void say_of_its_game() const override {
        std::vector<std::string> words;
        for (const auto& [seat, bid] : bids()) words.push_back(spelt(seat) + ":" + (bid ? spelt(bid) : "pass"));
        std::vector<int> points;
        for (Card card : hand()) points.push_back(worth(card, trump().value_or(turned().suit())));
        std::cout << " partner=" << partner() << " turned=" << turned() << " turned_holder=" << spelt(turned_holder())
                  << " bids=" << listed(words) << " trump=" << spelt(trump()) << " taker=" << spelt(taker())
                  << " worth=" << listed(points) << " winning=" << (trick().empty() ? "" : spelt(winning_card(trick())))
                  << " lacks=" << by_seat(lacks());
    }
};

int main(int argc, char** argv) {
    const char* game = std::getenv("WITNESS_GAME");
    return game != nullptr && std::string_view(game) == "belote" ? run<Belote>(argc, argv) : run<Hearts>(argc, argv);
}
