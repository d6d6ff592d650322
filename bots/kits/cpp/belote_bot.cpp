// A Belote bot. Improve bid() and choose(), and then try it with: arena match belote_bot.cpp --rules belote
#include "arena.hpp"

using namespace arena;

class Bot : public BelotePlayer {
public:
    // Return one suit of `legal` to take with it as trumps, or std::nullopt to pass.
    //
    // If you take, you get turned(). The bids so far are in bids().
    Bid bid(const Suits& legal) override {
        Cards cards = hand();
        cards.push_back(turned());
        for (Suit suit : legal) {
            int trump_points = 0;
            for (Card card : cards)
                if (card.suit() == suit) trump_points += worth(card, suit);
            if (trump_points >= 34) return suit;
        }
        return std::nullopt;
    }

    // Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
    //
    // A card has a suit(). You can also read trump(), taker(), partner(), hand(), played(), lacks(), points() and
    // totals(). It is safe to print.
    Card choose(const Cards& trick, const Cards& legal) {
        std::optional<Card> dearest_winner;
        for (Card card : legal) {
            Cards with_it = trick;
            with_it.push_back(card);
            if (winning_card(with_it) == card && (!dearest_winner || worth(card) >= worth(*dearest_winner)))
                dearest_winner = card;
        }
        return dearest_winner.value_or(lowest(legal, [this](Card card) { return worth(card); }));
    }

    Card lead(const Cards& legal) override { return choose({}, legal); }
    Card follow(const Cards& trick, const Cards& legal) override { return choose(trick, legal); }
};

int main(int argc, char** argv) { return run<Bot>(argc, argv); }
