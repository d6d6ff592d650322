// Shows the tests what the C++ kit's Round and sample() do. Probe.java prints the same.
#include <chrono>
#include <sstream>

#include "arena.hpp"

using namespace arena;

std::string shown(const Round& round) {
    std::ostringstream text;
    text << round.turn() << ';' << round.legal() << ';' << round.trick() << ';';
    for (int points : round.points()) text << points << ' ';
    return text.str();
}

// With the same random numbers, play_out must choose as an even choice among the legal cards does.
void check_random_play(Round round, int seed) {
    Random one(seed), other(seed);
    const BySeat<int> points = Round(round).play_out(one);
    while (!round.over()) {
        Cards legal = round.legal();
        std::sort(legal.begin(), legal.end());
        round.play(other.choice(legal));
    }
    if (round.points() != points) throw std::invalid_argument("play_out chooses otherwise");
}

// Each line has rules, a round's number, a deal and its actions. The answer has the round before and after each.
void replay_rounds() {
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        std::string rules, word;
        int number = 0;
        words >> rules >> number;
        BySeat<Cards> hands;
        for (int at = 0; at < 52 && words >> word; ++at) hands[at / 13].emplace_back(word);
        try {
            Round round(Rules(rules), hands, number);
            check_random_play(round, hands[0][0].number());
            for (int points : Round(round).play_out()) std::cout << points << ' ';
            for (; words >> word; round.play(Card(word))) std::cout << '|' << shown(round) << ';' << round.duck();
            std::cout << '|' << shown(round) << ";\n";
        } catch (const std::invalid_argument& error) {
            std::cout << "|refused: " << error.what() << '\n';
        }
    }
}

// Rounds a second, dealt and played out at random.
void time_rounds() {
    Random random(1);
    long rounds = 0, points = 0;
    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double> spent{};
    for (; spent.count() < 1; spent = std::chrono::steady_clock::now() - start)
        for (int more = 0; more < 1000; ++more, ++rounds) points += Round::deal(Rules(), random).play_out(random)[0];
    std::cout << static_cast<double>(rounds) / spent.count() << ' ' << static_cast<double>(points) / rounds << '\n';
}

// At each prompt, it prints as many samples as it has seconds. It samples in every other method too.
class Sampler : public Player {
public:
    Sampler() { sample().play_out(); }
    void take_hand(const Cards&) override { sample().play_out(); }
    void end_trick(const Trick&) override { sample().play_out(); }
    void end_round(const BySeat<int>& points, const BySeat<int>&) override {
        if (sample().points() != points) throw std::logic_error("a finished round's sample has another score");
    }
    Card lead(const Cards& legal) override {
        static_assert(std::is_reference_v<decltype(voids())>, "or a loop over voids()[seat] would read freed memory");
        std::ostringstream text;
        for (int drawn = 0; drawn < time_left().value_or(0); ++drawn) {
            const Round world = sample();
            text << shown(world);
            for (int seat = 0; seat < 4; ++seat) text << ';' << world.hand(seat);
            text << '|';
        }
        std::cout << text.str() + '\n';
        return legal[0];
    }
    Card follow(const Cards&, const Cards& legal) override { return lead(legal); }
    Cards pass_cards(const Cards& hand) override {
        lead(hand);
        return Player::pass_cards(hand);
    }
};

int main(int argc, char** argv) {
    if (argc == 1) return run<Sampler>(argc, argv);
    std::string_view(argv[1]) == "time" ? time_rounds() : replay_rounds();
}
