// A Hearts bot. Improve choose(), and then try it with: arena match bot.cpp
// Standard output is for the protocol. Print anything else to std::cerr.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using Card = std::string;  // a rank and a suit, such as "Td"
using Cards = std::vector<Card>;

Cards hand, played;  // what we still hold, and this round's finished tricks

bool lower(const Card &a, const Card &b) {
    const std::string ranks = "23456789TJQKA";
    return ranks.find(a[0]) < ranks.find(b[0]);
}

// Return one card of `legal`. `trick` is in the order played, and is empty when we lead.
Card choose(const Cards &trick, const Cards &legal) {
    if (!trick.empty() && legal[0][1] != trick[0][1])  // we cannot win this trick, so be rid of a high card
        return *std::max_element(legal.begin(), legal.end(), lower);
    return *std::min_element(legal.begin(), legal.end(), lower);
}

// Return one card of `legal` to pass. Under rules such as --rules standard, this is called three times in a row.
Card choose_pass(const Cards &legal) {
    return *std::max_element(legal.begin(), legal.end(), lower);
}

int main(int count, char **arguments) {
    if (count > 1 && std::string(arguments[1]) == "--help") {
        std::cout << "usage: arena match bot.cpp; to play on a server, see arena connect --help\n";
        return 0;
    }
    std::cout << "HELLO cpp-bot answers=PASS" << std::endl;  // std::endl flushes the line
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream in(line);
        std::string verb, word;
        Cards words, legal;
        for (in >> verb; in >> word;) {
            if (word.find('=') == std::string::npos) words.push_back(word);
            if (word.rfind("legal=", 0) == 0)
                for (size_t at = 6; at < word.size(); at += 3) legal.push_back(word.substr(at, 2));
        }
        if (verb == "DEAL" || verb == "HAND") {
            hand = words;
            played.clear();
        } else if (verb == "TRICK") {
            for (const Card &card : words) {
                hand.erase(std::remove(hand.begin(), hand.end(), card), hand.end());
                played.push_back(card);
            }
        } else if (verb == "PASS") {
            std::cout << "PLAY " << words[0] << ' ' << choose_pass(legal) << std::endl;
        } else if (verb == "LEAD" || verb == "FOLLOW") {
            Card card = choose(Cards(words.begin() + 1, words.end()), legal);
            std::cout << "PLAY " << words[0] << ' ' << card << std::endl;
        }
    }
}
