// A Hearts bot. Improve choose(), and then try it with: arena match hearts_bot.cpp
#include "arena.hpp"

using namespace arena;

class Bot : public Player {
public:
    // Return one card of `legal`. `trick` is in the order played, and is empty when you lead.
    //
    // A card has rank() (2 to 14), suit() and points(). You can also read hand(), played(), voids(), hearts_broken(),
    // points() and totals(). It is safe to print.
    Card choose(const Cards& trick, const Cards& legal) {
        if (!trick.empty() && legal[0].suit() != trick[0].suit())
            return highest(legal);  // we cannot win this trick, so be rid of a high card
        return lowest(legal);
    }

    // Return three cards of `hand` to pass, under rules such as --rules standard. See also rules().
    Cards pass_cards(const Cards& hand) override {
        Cards cards = hand;
        std::sort(cards.begin(), cards.end());
        return {cards.end() - 3, cards.end()};
    }

    Card lead(const Cards& legal) override { return choose({}, legal); }
    Card follow(const Cards& trick, const Cards& legal) override { return choose(trick, legal); }
};

int main(int argc, char** argv) { return run<Bot>(argc, argv); }
