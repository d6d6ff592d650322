// The main program of a classroom HeartsPlayer: it speaks the protocol, and calls the class.
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace arena_classroom {
// Made before any global of the entry, so that all it prints goes to standard error and it can read none of the lines.
struct Wire {
    FILE *in = fdopen(dup(0), "r"), *out = fdopen(dup(1), "w");
    Wire() {
        dup2(2, 1);
        setvbuf(stdout, nullptr, _IONBF, 0);
        fclose(stdin);
    }
    void say(const std::string &line) {
        fprintf(out, "%s\n", line.c_str());
        fflush(out);
    }
} wire;
}

#define main arena_unused_main
#include "arena-entry.hpp"
#undef main

namespace arena_classroom {
const std::string suits = "hdcs", ranks = "23456789TJQKA";

::cardT read_card(const std::string &word) {
    return ::cardT(static_cast<::suitT>(suits.find(word[1])), static_cast<::valueT>(ranks.find(word[0])));
}

std::string spell(::cardT card) {
    size_t suit = static_cast<size_t>(card.first), rank = static_cast<size_t>(card.second);
    return suit < suits.size() && rank < ranks.size() ? std::string{ranks[rank], suits[suit]} : "nothing";
}

::deckT read_cards(const std::vector<std::string> &words, size_t first) {
    ::deckT cards;
    for (size_t at = first; at < words.size(); at++) cards.push_back(read_card(words[at]));
    return cards;
}

std::string lowest(const std::string &legal) {
    std::string best = legal.substr(0, 2);
    for (size_t at = 3; at < legal.size(); at += 3)
        if (ranks.find(legal[at]) < ranks.find(best[0])) best = legal.substr(at, 2);
    return best;
}

// The second form is for the handout that misprinted endRound's parameter as a deckT.
template <class P> auto end_round(P &player, std::vector<int> &totals, int) -> decltype(void(player.endRound(totals))) {
    player.endRound(totals);
}
template <class P> void end_round(P &player, std::vector<int> &, long) {
    ::deckT placeholders(4, read_card("2c"));
    player.endRound(placeholders);
}

void play() {
    std::unique_ptr<::HeartsPlayer> player;
    int seat = 0;
    std::string chosen;
    char line[4200];
    wire.say("HELLO classroom");
    while (fgets(line, sizeof line, wire.in)) {
        std::istringstream in(line);
        std::string verb, word, legal;
        std::vector<std::string> words;
        for (in >> verb; in >> word;) {
            if (word.find('=') == std::string::npos) words.push_back(word);
            if (word.compare(0, 6, "legal=") == 0) legal = word.substr(6);
        }
        if (verb == "GAME" || verb == "END" || verb == "BYE") player.reset();
        if (verb == "BYE") return;
        if (verb == "GAME") seat = std::stoi(words[0]);
        if (verb == "HAND") {
            if (!player) player.reset(new ::HeartsPlayer(seat));
            ::deckT hand = read_cards(words, 0);
            player->setHand(hand);
        } else if (verb == "LEAD" || verb == "FOLLOW") {
            ::deckT trick = read_cards(words, 1);
            if (!player) chosen = lowest(legal);
            else chosen = spell(trick.empty() ? player->chooseFirstCard() : player->chooseFollowingCard(trick));
            wire.say("PLAY " + words[0] + " " + chosen);
        } else if (verb == "TRICK" && player) {
            ::deckT played = read_cards(words, 0);
            if (words[seat] == chosen) {
                player->endTrick(played);
            } else {  // The dealer played another card, so the hand that the object keeps is wrong.
                player.reset();
                fputs("arena: the dealer played for HeartsPlayer; a new one takes over at the next round\n", stderr);
            }
            chosen.clear();
        } else if (verb == "ROUND" && player) {
            std::vector<int> totals;
            for (const std::string &total : words) totals.push_back(std::stoi(total));
            end_round(*player, totals, 0);
        }
    }
}
}

int main(int count, char **arguments) {
    if (count > 1 && std::string(arguments[1]) == "--help") std::puts("usage: arena match bot.cpp");
    else arena_classroom::play();
}
