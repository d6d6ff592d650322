// A Belote bot. Improve bid() and choose(), and then try it with: arena match bot.cpp --rules belote
// Standard output is for the protocol. Print anything else to std::cerr.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using Card = std::string;  // a rank and a suit, such as "Td"
using Cards = std::vector<Card>;

Cards hand, played;  // what we still hold, and this round's finished tricks
Card turned;         // the card that the taker gets
char trump;          // this round's trump suit

int strength(const Card &card, char trump) {
    return std::string(card[1] == trump ? "78QKTA9J" : "789JQKTA").find(card[0]);
}

int worth(const Card &card, char trump) {
    const int of_trumps[] = {0, 0, 3, 4, 10, 11, 14, 20}, of_others[] = {0, 0, 0, 2, 3, 4, 10, 11};
    const int at = std::max(strength(card, trump), 0);
    return card[1] == trump ? of_trumps[at] : of_others[at];
}

bool beats(const Card &card, const Card &other) {
    return card[1] == other[1] ? strength(card, trump) > strength(other, trump) : card[1] == trump;
}

// Return one word of `legal`: "pass", or a suit such as "h" to take with it as trumps.
std::string bid(const std::vector<std::string> &legal) {
    Cards cards = hand;
    cards.push_back(turned);
    for (const std::string &suit : legal) {
        int points = 0;
        for (const Card &card : cards)
            if (card[1] == suit[0]) points += worth(card, suit[0]);
        if (points >= 34) return suit;
    }
    return "pass";
}

// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
Card choose(const Cards &trick, Cards legal) {
    Card best;
    for (const Card &card : trick)
        if (best.empty() || beats(card, best)) best = card;
    std::stable_sort(legal.begin(), legal.end(), [](auto &a, auto &b) { return worth(a, trump) < worth(b, trump); });
    for (auto card = legal.rbegin(); card != legal.rend(); ++card)
        if (best.empty() || beats(*card, best)) return *card;
    return legal[0];
}

int main(int count, char **arguments) {
    if (count > 1 && std::string(arguments[1]) == "--help") {
        std::cout << "usage: arena match bot.cpp --rules belote; to play on a server, see arena connect --help\n";
        return 0;
    }
    std::cout << "HELLO cpp-bot rules=belote answers=BID" << std::endl;  // std::endl flushes the line
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream in(line);
        std::string verb, word;
        Cards words, legal;
        for (in >> verb; in >> word;) {
            if (word.find('=') == std::string::npos) words.push_back(word);
            if (word.rfind("turned=", 0) == 0) turned = word.substr(7);
            if (word.rfind("trump=", 0) == 0) trump = word[6];
            if (word.rfind("legal=", 0) == 0) {
                std::istringstream list(word.substr(6));
                for (std::string item; std::getline(list, item, ',');) legal.push_back(item);
            }
        }
        if (verb == "DEAL" || verb == "HAND") {
            hand = words;
            played.clear();
        } else if (verb == "TRICK") {
            for (const Card &card : words) {
                hand.erase(std::remove(hand.begin(), hand.end(), card), hand.end());
                played.push_back(card);
            }
        } else if (verb == "BID") {
            std::cout << "PLAY " << words[0] << ' ' << bid(legal) << std::endl;
        } else if (verb == "LEAD" || verb == "FOLLOW") {
            Card card = choose(Cards(words.begin() + 1, words.end()), legal);
            std::cout << "PLAY " << words[0] << ' ' << card << std::endl;
        }
    }
}
