// A Hearts bot on the classroom interface. Improve choose(), and then try it with: arena match bot.cpp
// The arena supplies main() and speaks the protocol. It is safe to write to cout.
#include <algorithm>
#include <deque>
#include <utility>
#include <vector>
using namespace std;

enum suitT {Hearts, Diamonds, Clubs, Spades};
enum valueT {Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace};
typedef pair<suitT, valueT> cardT;
typedef deque<cardT> deckT;

class HeartsPlayer {
    int seat;
    deckT hand;
    bool heartsBroken = false;

    // Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
    cardT choose(const deckT &trick, const deckT &legal) {
        auto lower = [](cardT a, cardT b) { return a.second < b.second; };
        if (!trick.empty() && legal[0].first != trick[0].first)  // we cannot win this trick, so be rid of a high card
            return *max_element(legal.begin(), legal.end(), lower);
        return *min_element(legal.begin(), legal.end(), lower);
    }

    // Choose among the cards that are `allowed`, or among all of them if none is.
    template <class Rule> cardT play(const deckT &trick, Rule allowed) {
        deckT legal;
        copy_if(hand.begin(), hand.end(), back_inserter(legal), allowed);
        cardT card = choose(trick, legal.empty() ? hand : legal);
        hand.erase(remove(hand.begin(), hand.end(), card), hand.end());
        return card;
    }

public:
    explicit HeartsPlayer(int index) : seat(index) {}
    ~HeartsPlayer() {}

    void setHand(const deckT &cards) {
        hand = cards;
        heartsBroken = false;
    }

    cardT chooseFirstCard() {
        if (hand.size() == 13) return play({}, [](cardT card) { return card == cardT(Clubs, Two); });
        return play({}, [this](cardT card) { return heartsBroken || card.first != Hearts; });
    }

    cardT chooseFollowingCard(const deckT &trick) {
        return play(trick, [&](cardT card) { return card.first == trick[0].first; });
    }

    void endTrick(const deckT &played) {  // in seat order
        for (cardT card : played) heartsBroken = heartsBroken || card.first == Hearts;
    }

    void endRound(const vector<int> &scores) {}  // running totals, in seat order
};
